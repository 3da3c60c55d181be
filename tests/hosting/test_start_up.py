"""What `serve` says when it starts, and when it cannot."""

import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from pyramid_solitaire.cli.stores import hide_password
from pyramid_solitaire.infra.lan import pick_lan_address
from pyramid_solitaire.settings import Settings
from tests.hosting.client import Guest, operate
from tests.support.serve import Serve, wait_until
from tests.support.stores import sql

WSL_LOOPBACK = [("lo", "127.0.0.1"), ("lo", "10.255.255.254")]


@pytest.fixture
def closed_port():
    """Ours, so nothing else can answer on it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def failure_of(**settings):
    with closing(Serve(**settings).launch()) as service:
        assert service.process.wait(90) == 1
    assert "Traceback" not in service.log
    return service.log


@pytest.mark.parametrize(
    ("flags", "variables", "complaint"),
    [
        (["--port", "70000"], {}, "--port: Input should be less than or equal to 65535"),
        ([], {"workers": "two"}, "PYRAMID_WORKERS: Input should be a valid integer"),
        ([], {"rate_limits": "maybe"}, "PYRAMID_RATE_LIMITS: Input should be a valid boolean"),
        ([], {"database_url": "mysql://a:hunter2@db/x"}, "PYRAMID_DATABASE_URL: should start"),
        ([], {"redis_url": "redis://:hunter2/x@cache"}, "PYRAMID_REDIS_URL: has a bad host"),
        ([], {"redis_url": "redis+sentinel://:a@127.0.0.1:1/hunter2@127.0.0.1/b"}, "has a login"),
        (
            [],
            {"database_url": "postgres://a@127.0.0.1:1/b,postgres://a:hunter2@127.0.0.1:2/b"},
            "PYRAMID_DATABASE_URL: has a login after its host",
        ),
        (["--public-url", "pyramid.example"], {}, "--public-url: should start with https://"),
        (["--public-url", "https://example.org/?game"], {}, "a host and at most a path"),
        (["--public-url", "https://example.org/a/../b"], {}, "a host and at most a path"),
        (["--public-url", 'https://example.org/"a:b'], {}, "a path has letters, digits and"),
        ([], {"trusted_proxies": "10.0.0.2, caddy"}, "'caddy' is not an address"),
        (["--workers", "0"], {"databse_url": "x"}, "Did you mean PYRAMID_DATABASE_URL?"),
    ],
)
def test_a_bad_setting_is_named(flags, variables, complaint, tmp_path):
    (tmp_path / "file").touch()  # Should the setting pass, `serve` still goes nowhere.
    result = operate("serve", *flags, data_dir=tmp_path / "file", **variables)
    assert result.exit_code == 2
    assert complaint in result.output
    assert "hunter2" not in result.output


def test_a_busy_port_is_named_before_any_store_starts(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert f"Port {port} is in use" in failure_of(port=port, data_dir=tmp_path)
    assert not (tmp_path / "postgres").exists()


def test_a_data_folder_that_is_a_file_is_named(tmp_path):
    (tmp_path / "file").touch()
    assert "it is not a folder" in failure_of(data_dir=tmp_path / "file")


def test_an_unreachable_postgres_is_named_without_its_password(closed_port, redis_url):
    url = f"postgres://me:hunter2@127.0.0.1:{closed_port}/games?sslmode=require"
    log = failure_of(database_url=url, redis_url=redis_url)
    assert f"Cannot use Postgres at postgres://me:***@127.0.0.1:{closed_port}/games" in log
    assert "hunter2" not in log


def test_a_database_of_a_later_release_is_refused(database_url):
    sql(database_url, "UPDATE alembic_version SET version_num = 'future'")
    for command in (["migrate"], ["leaderboards", "rebuild"]):
        result = operate(*command, database_url=database_url, redis_url="unix:///nonexistent")
        assert result.exit_code == 1
        assert "at schema future" in result.output


def test_without_redis_it_warns_and_serves_and_a_public_url_is_shown(closed_port, database_url):
    stores = {"database_url": database_url, "redis_url": f"redis://127.0.0.1:{closed_port}"}
    with Serve("--public-url", "https://pyramid.example", deal_stock=0, **stores) as service:
        assert Guest(service.url).win()["status"] == "won"
        assert "Redis does not answer" in service.log
        wait_until(lambda: "https://pyramid.example" in service.log)
        assert not service.data_dir.exists()


@pytest.mark.parametrize(
    ("interfaces", "picked"),
    [
        ([("lo", "127.0.0.1")], None),
        ([("docker0", "172.17.0.1"), ("wlan0", "192.168.1.7")], "192.168.1.7"),
        ([("eth0", "169.254.3.4"), ("utun3", "10.8.0.2"), ("en0", "10.0.0.9")], "10.0.0.9"),
        ([("wg0", "10.8.0.2"), ("podman0", "10.88.0.1"), ("eth0", "192.168.1.7")], "192.168.1.7"),
        ([*WSL_LOOPBACK, ("eth0", "192.168.1.7")], "192.168.1.7"),
        (WSL_LOOPBACK, None),
    ],
)
def test_the_lan_address_is_one_that_a_phone_could_reach(interfaces, picked):
    assert pick_lan_address(interfaces) == picked


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me:hunter2@db/games",
        "postgresql://me:a@hunter2@db/games",
        "postgresql:///games?host=/run&password=hunter2&user=me",
        "rediss://:hunter2@cache:6380/0",
    ],
)
def test_a_url_is_shown_without_its_password(url):
    assert hide_password(url).count("***") == 1
    assert "hunter2" not in hide_password(url)


def test_help_loads_neither_the_server_nor_a_store():
    command = [sys.executable, "-X", "importtime", "-m", "pyramid_solitaire", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"litestar", "sqlalchemy", "asyncpg", "redis", "uvicorn", "rattler"}
    assert "leaderboards" in done.stdout


def test_the_hosting_guide_lists_every_setting():
    guide = (Path(__file__).parents[2] / "docs/hosting.md").read_text()
    assert [
        name for name in Settings.model_fields if f"`PYRAMID_{name.upper()}`" not in guide
    ] == []


def test_a_file_that_cannot_be_a_page_stops_the_start_by_name(tmp_path):
    (tmp_path / "file").touch()  # Should the pages pass, `serve` still goes nowhere.
    (tmp_path / "Docs.md").write_text("Ours")
    result = operate("serve", "--pages-dir", str(tmp_path), data_dir=tmp_path / "file")
    assert "Docs.md would be /docs, which the service uses; rename it" in result.stderr
