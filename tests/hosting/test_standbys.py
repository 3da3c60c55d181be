"""A Postgres URL with several hosts, and a commit that its standby has not got."""

import asyncio
import socket
import subprocess
from contextlib import ExitStack

import asyncpg
import pytest

from pyramid_solitaire.cli.embedded.postgres import EmbeddedPostgres
from pyramid_solitaire.infra.postgres.migrations import migrate
from pyramid_solitaire.infra.postgres.primary import connect_to_primary
from pyramid_solitaire.infra.postgres.url import url_of_each_host
from tests.hosting.proxy import free_port
from tests.support.serve import wait_until
from tests.support.stage import SetClock, Stage
from tests.support.stores import sql


class Pair:
    """A primary and its synchronous standby, on loopback."""

    def __init__(self, stack, folder, template):
        self.first, self.second = ports = [free_port(), free_port()]
        self.primary, self.standby = (
            EmbeddedPostgres(
                folder / str(port), {"listen_addresses": "127.0.0.1", "port": port, "fsync": "off"}
            )
            for port in ports
        )
        for server in (self.primary, self.standby):
            subprocess.run(["cp", "-a", template, server.folder], check=True)
        (self.standby.folder / "standby.signal").touch()
        with (self.standby.folder / "postgresql.auto.conf").open("a") as settings:
            settings.write("synchronous_standby_names = ''\n")
            settings.write(f"primary_conninfo = '{url_of(self.first)}'\n")
        stack.enter_context(self.primary)
        self.standby._is_ready = lambda: answers(self.second)
        stack.enter_context(self.standby)


def url_of(*ports, user="pyramid"):
    return f"postgresql://{user}@{','.join(f'127.0.0.1:{port}' for port in ports)}/postgres"


def answers(port):
    try:
        return sql(url_of(port), "SELECT 1")
    except (OSError, asyncpg.CannotConnectNowError):
        return False


def port_reached(url):
    async def ask():
        connection = await connect_to_primary(url, timeout=30)
        try:
            return await connection.fetchval("SELECT inet_server_port()")
        finally:
            await connection.close()

    return asyncio.run(ask())


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    """A migrated data folder, whose commits wait for a standby."""
    folder = tmp_path_factory.mktemp("template") / "postgres"
    with EmbeddedPostgres(folder, {"fsync": "off"}) as postgres:
        migrate(postgres.url)
        sql(postgres.url, "ALTER SYSTEM SET synchronous_standby_names = '*'")
    return folder


@pytest.fixture
def pair(tmp_path, template):
    with ExitStack() as stack:
        yield Pair(stack, tmp_path, template)


@pytest.fixture
def silent():
    """The port of a host that is lost: it neither answers nor refuses."""
    with socket.create_server(("127.0.0.1", 0), backlog=1000) as server:
        yield server.getsockname()[1]


def guest_at(stack, url, redis_url):
    settings = {"redis_url": redis_url, "rate_limits": False, "deal_stock": 0}
    return Stage(stack, url, SetClock(), settings).guest()


def sent_move(guest, game):
    form = {"move": "draw", "version": game["version"]}
    return guest.request("POST", f"/games/{game['id']}/moves", json=form)


def test_the_primary_is_found_past_any_other_host_and_each_is_named_if_none_is(pair, silent):
    closed = free_port()
    assert port_reached(url_of(silent, closed, pair.second, pair.first)) == pair.first
    hosts = f"host=127.0.0.1,127.0.0.1,127.0.0.1&port={silent},{pair.second},{pair.first}"
    assert (
        port_reached(f"postgres://pyramid@/postgres?{hosts}&targetServerType=primary") == pair.first
    )
    with pytest.raises(ConnectionError, match=f"{closed}: .*; .*{pair.second}: it is a standby"):
        port_reached(url_of(closed, pair.second))
    with pytest.raises(asyncpg.InvalidAuthorizationSpecificationError, match="stranger"):
        port_reached(url_of(closed, pair.first, user="stranger"))


def test_a_game_goes_on_at_the_promoted_standby(pair, silent, redis_url):
    with ExitStack() as stack:
        guest = guest_at(stack, url_of(silent, pair.first, pair.second), redis_url)
        game = guest.move(guest.deal(seed="1"), "draw")
        pair.primary.kill()
        assert sent_move(guest, game).status_code == 503
        sql(url_of(pair.second), "SELECT pg_promote()")
        wait_until(lambda: sent_move(guest, game).is_success)
        assert guest.game(game)["version"] == 2


def test_no_resend_is_acknowledged_while_the_standby_lacks_the_commit(pair, redis_url):
    """Cancelling a commit's wait would show it to readers, and a failover would then lose it."""
    with ExitStack() as stack:
        guest = guest_at(stack, url_of(pair.first, pair.second), redis_url)
        game = guest.deal(seed="1")
        pair.standby.kill()
        assert sent_move(guest, game).status_code == 503
        assert sent_move(guest, game).status_code == 503
        assert sql(url_of(pair.first), "SELECT version FROM games")[0][0] == 0
        pair.standby.start()
        wait_until(lambda: sent_move(guest, game).is_success)


@pytest.mark.parametrize(
    ("url", "hosts"),
    [
        ("postgres://u:p@ss@a,b:6432/d?sslmode=require", ["a", "b:6432"]),
        ("postgres://u@a:1, b/d", ["a:1", "b"]),
        ("postgres://u@[::1]:1,[::2]:2/d", ["[::1]:1", "[::2]:2"]),
        ("postgres://u@/d?host=a,b&port=6432", ["a:6432", "b:6432"]),
        ("postgres:///d?host=/run/postgresql", ["/run/postgresql"]),
        ("postgres:///d", [""]),
    ],
)
def test_hosts_are_listed_as_in_libpq(url, hosts):
    assert list(url_of_each_host(url)) == hosts
