"""What can be checked of deploy/compose.yaml without a Docker engine."""

import ipaddress
import json
import subprocess

import pytest

from pyramid_solitaire.embedded import conda
from pyramid_solitaire.embedded.programs import POSTGRES_MAJOR
from pyramid_solitaire.settings import Settings
from tests.hosting.proxy import DEPLOY

pytestmark = pytest.mark.installs


def compose_config(home, **variables):
    program = conda.install("docker-compose", 5) / "docker-compose"
    command = [program, "--env-file", "/dev/null", "config", "--format", "json"]
    env = {"HOME": str(home), **variables}
    return subprocess.run(command, cwd=DEPLOY, env=env, capture_output=True, text=True)


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    home = tmp_path_factory.mktemp("compose")
    done = compose_config(home, DOMAIN="pyramid.example", POSTGRES_PASSWORD="p@ss/word")
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


def test_compose_asks_for_a_password_rather_than_making_one_up(tmp_path):
    assert "set POSTGRES_PASSWORD in deploy/.env" in compose_config(tmp_path).stderr


def test_only_the_proxy_is_published(config):
    assert [name for name, service in config["services"].items() if "ports" in service] == ["proxy"]


def test_the_proxy_knows_each_replica_and_each_replica_trusts_only_the_proxy(config):
    services = config["services"]
    replicas = {name: service for name, service in services.items() if "build" in service}
    assert services["proxy"]["environment"]["REPLICAS"].split() == [f"{n}:8000" for n in replicas]
    address = services["proxy"]["networks"]["front"]["ipv4_address"]
    assert [r["environment"]["PYRAMID_TRUSTED_PROXIES"] for r in replicas.values()] == [address] * 2
    (network,) = config["networks"]["front"]["ipam"]["config"]
    assert ipaddress.ip_address(address) in ipaddress.ip_network(network["subnet"])
    assert ipaddress.ip_address(address) not in ipaddress.ip_network(network["ip_range"])


def test_the_replicas_variables_are_real_settings(config):
    environment = config["services"]["app1"]["environment"]
    given = {
        name.removeprefix("PYRAMID_").lower(): value
        for name, value in environment.items()
        if name.startswith("PYRAMID_")
    }
    assert Settings(**given).public_url == "https://pyramid.example"
    assert config["services"]["postgres"]["image"].startswith(f"postgres:{POSTGRES_MAJOR}-")
