"""Real PgBouncer in front of Postgres, in each of its modes."""

import asyncio
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import asyncpg
import pytest

from pyramid_solitaire.cli.embedded.postgres import ROLE, EmbeddedPostgres
from pyramid_solitaire.infra.postgres import pooler_check
from pyramid_solitaire.infra.postgres.migrations import migrate
from tests.hosting.client import Guest, Load, connected_as, operate
from tests.hosting.proxy import free_port
from tests.support.serve import Serve, wait_until
from tests.support.stores import sql

pytestmark = pytest.mark.installs

NOBODY = 65534
REFUSAL = "it is a pooler in transaction or statement mode"


@pytest.fixture(scope="module")
def postgres_port(tmp_path_factory):
    """PgBouncer will not run as root, and so could not reach the shared Postgres's socket."""
    port = free_port()
    options = {"fsync": "off", "listen_addresses": "127.0.0.1", "port": str(port)}
    with EmbeddedPostgres(tmp_path_factory.mktemp("pooled") / "postgres", options):
        yield port


@contextmanager
def pgbouncer(postgres_port, database="postgres", **settings):
    """Gives the URL to connect to."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    assert program, "Install PgBouncer: `apt install pgbouncer` or `brew install pgbouncer`."
    port = free_port()
    settings |= {"listen_addr": "127.0.0.1", "listen_port": port}
    settings |= {"unix_socket_dir": "", "auth_type": "any"}
    lines = ["[databases]", f"{database} = host=127.0.0.1 port={postgres_port} user={ROLE}"]
    lines += ["[pgbouncer]", *(f"{name} = {value}" for name, value in settings.items())]
    user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
    with (
        tempfile.NamedTemporaryFile("w", suffix=".ini", dir="/tmp") as configuration,
        subprocess.Popen(
            [program, _written(configuration, lines)], stderr=subprocess.DEVNULL, cwd="/", **user
        ) as process,
    ):

        def listens():
            assert process.poll() is None
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        try:
            wait_until(listens)
            yield f"postgres://{ROLE}@127.0.0.1:{port}/{database}?pgbouncer=true&connection_limit=1"
        finally:
            process.kill()


def _written(file, lines):
    print(*lines, sep="\n", file=file, flush=True)
    Path(file.name).chmod(0o644)
    return file.name


def at_once(url, statement, clients):
    """What each client got. They overlap, so the pooler opens a session for each."""

    async def ask():
        connection = await asyncpg.connect(url.partition("?")[0], statement_cache_size=0)
        try:
            return await connection.fetchval(f"{statement}, pg_sleep(0.2)")
        finally:
            await connection.close()

    async def run():
        return await asyncio.gather(*(ask() for _ in range(clients)))

    return asyncio.run(run())


def test_in_session_mode_people_play_and_the_operator_works(postgres_port, redis_url, tmp_path):
    with (
        pgbouncer(postgres_port, pool_mode="session") as url,
        Serve(database_url=url, redis_url=redis_url, deal_stock=0, rate_limits="off") as service,
    ):
        assert Guest(service.url, "Ada").win()["status"] == "won"
        with Load(service.url) as load:
            wait_until(lambda: load.faults or load.fewest_moves >= 20)
            backup = operate("backup", tmp_path / "file", database_url=url)
        assert load.faults == []
        assert backup.output == "Backed up 4 players, 4 games, 0 races.\n"
        assert "\tAda\n" in operate("players", "find", "Ada", database_url=url).output


@pytest.mark.parametrize("adds_host", [0, 1])
def test_a_worker_behind_it_holds_a_migration_back_only_until_it_stops(postgres_port, adds_host):
    sql(f"postgres://{ROLE}@127.0.0.1:{postgres_port}/postgres", f"CREATE DATABASE old{adds_host}")
    options = {"pool_mode": "session", "application_name_add_host": adds_host}
    with pgbouncer(postgres_port, f"old{adds_host}", **options) as url:
        migrate(url, "0007")
        with connected_as(url.partition("?")[0], "pyramid-solitaire 2"):
            assert "Stop every replica" in operate("migrate", database_url=url).output
        assert operate("migrate", database_url=url).exit_code == 0


def test_in_session_mode_a_command_needs_only_one_session(postgres_port, monkeypatch):
    monkeypatch.setattr(pooler_check, "_SECOND_SESSION_TIMEOUT_S", 0.2)
    with pgbouncer(postgres_port, pool_mode="session", default_pool_size=1) as url:
        assert operate("migrate", database_url=url).output == "The schema is up to date.\n"


def test_in_transaction_mode_serve_refuses_to_start(postgres_port, redis_url):
    with (
        pgbouncer(postgres_port, pool_mode="transaction") as url,
        closing(Serve(database_url=url, redis_url=redis_url).launch()) as service,
    ):
        assert service.process.wait(90) == 1
    assert REFUSAL in service.log
    assert "pool_mode = session" in service.log
    assert "Traceback" not in service.log


@pytest.mark.parametrize("sessions", [1, 2, 3])
@pytest.mark.parametrize(
    "settings",
    [
        {"pool_mode": "transaction"},
        {"pool_mode": "transaction", "server_round_robin": 1},
        {"pool_mode": "transaction", "server_reset_query_always": 1},
        {"pool_mode": "statement"},
    ],
    ids=str,
)
def test_however_sessions_are_shared_it_is_found_and_they_are_left_unharmed(
    postgres_port, settings, sessions, tmp_path
):
    left = """
        SELECT (SELECT count(*) FROM pg_prepared_statements)
            + (SELECT count(*) FROM pg_settings WHERE source = 'session' AND name LIKE '%timeout')
    """
    with pgbouncer(postgres_port, default_pool_size=sessions, **settings) as url:
        at_once(url, "SELECT 1", sessions)
        for command in (["migrate"], ["backup", tmp_path / "file"], ["players", "find", "Ada"]):
            result = operate(*command, database_url=url)
            assert (result.exit_code, REFUSAL in result.output) == (1, True)
        assert at_once(url, left, sessions) == [0] * sessions
