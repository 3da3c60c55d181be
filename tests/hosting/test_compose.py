"""What can be checked of deploy/compose.yaml without a Docker engine."""

import ipaddress
import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path, PurePosixPath

import pytest

from pyramid_solitaire.cli.embedded import conda
from pyramid_solitaire.cli.embedded.programs import POSTGRES_MAJOR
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
    replicas = {name: service for name, service in services.items() if name.startswith("app")}
    assert services["proxy"]["environment"]["REPLICAS"].split() == [f"{n}:8000" for n in replicas]
    address = services["proxy"]["networks"]["front"]["ipv4_address"]
    assert [r["environment"]["PYRAMID_TRUSTED_PROXIES"] for r in replicas.values()] == [address] * 2
    (network,) = config["networks"]["front"]["ipam"]["config"]
    assert ipaddress.ip_address(address) in ipaddress.ip_network(network["subnet"])
    assert ipaddress.ip_address(address) not in ipaddress.ip_network(network["ip_range"])


def test_visitors_reach_the_proxy_over_ipv6_and_it_reaches_the_replicas_over_ipv4(config):
    def has_ipv6(service):
        names = config["services"][service]["networks"]
        return {name: config["networks"][name].get("enable_ipv6", False) for name in names}

    assert has_ipv6("proxy") == {"edge": True, "front": False}
    assert has_ipv6("app1") == has_ipv6("app2") == {"front": False, "stores": False}
    edge = config["networks"]["edge"]
    assert not edge.get("internal")
    (pool,) = edge["ipam"]["config"]
    assert ipaddress.ip_network(pool["subnet"]).subnet_of(ipaddress.ip_network("fd00::/8"))


def test_a_machine_without_ipv6_can_turn_it_off(tmp_path):
    done = compose_config(tmp_path, POSTGRES_PASSWORD="password", IPV6="false")
    assert json.loads(done.stdout)["networks"]["edge"]["enable_ipv6"] is False


def test_the_image_keeps_its_stores_and_their_programs_in_a_volume():
    image = (DEPLOY / "Dockerfile").read_text().rpartition("\nFROM ")[2]
    before, volume = re.search(r"(.*)^VOLUME (\S+)$", image, re.DOTALL | re.MULTILINE).groups()
    assert f"-o pyramid -g pyramid {volume}" in before
    folders = re.findall(r"PYRAMID_(?:DATA|CACHE)_DIR=(\S+)", image)
    assert [PurePosixPath(folder).is_relative_to(volume) for folder in folders] == [True, True]


def test_the_replicas_variables_are_real_settings(config):
    environment = config["services"]["app1"]["environment"]
    given = {
        name.removeprefix("PYRAMID_").lower(): value
        for name, value in environment.items()
        if name.startswith("PYRAMID_")
    }
    assert Settings(**given).public_url == "https://pyramid.example"
    assert config["services"]["postgres"]["image"].startswith(f"postgres:{POSTGRES_MAJOR}-")


def test_every_log_is_rotated_and_postgres_logs_no_rows(config):
    assert {service["logging"]["driver"] for service in config["services"].values()} == {"local"}
    assert "log_error_verbosity=terse" in config["services"]["postgres"]["command"]


def test_the_backup_service_takes_one_a_day_however_often_it_restarts(
    config, database_url, tmp_path
):
    def run_until_it_sleeps():
        command = service["entrypoint"] + service["command"]
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, timeout=60)
        assert (done.returncode, done.stderr) == (-signal.SIGTERM, b"")
        return sorted((tmp_path / "backups").iterdir())

    service = config["services"]["backup"]
    (volume,) = service["volumes"]
    assert f"WORKDIR {volume['target']}\n" in (DEPLOY / "Dockerfile").read_text()
    (tmp_path / "sleep").write_text("#!/bin/sh\nkill $PPID\n")
    (tmp_path / "sleep").chmod(0o700)
    path = f"{tmp_path}:{Path(sys.executable).parent}:{os.defpath}"
    env = {"PATH": path, "PYRAMID_DATABASE_URL": database_url}

    (first,) = run_until_it_sleeps()
    assert run_until_it_sleeps() == [first]
    os.utime(first, (time.time() - 24.1 * 3600,) * 2)
    assert len(run_until_it_sleeps()) == 2
