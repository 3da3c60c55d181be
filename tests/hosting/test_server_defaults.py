"""Hosts set time limits and other defaults for a whole database. None may end our work."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import text

from pyramid_solitaire.cli.main import main
from pyramid_solitaire.infra.postgres.connections import connect
from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.infra.postgres.migrations import _MIGRATION_LOCK
from tests.hosting.client import operate
from tests.support.serve import wait_until
from tests.support.stores import sql

LIMIT_S = 1
LIMITS = [
    "statement_timeout",
    "lock_timeout",
    "transaction_timeout",
    "idle_in_transaction_session_timeout",
    "idle_session_timeout",
]
MIGRATIONS = f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})"
WAITING = """
    SELECT count(*) FROM pg_locks JOIN pg_database ON database = pg_database.oid
    WHERE datname = current_database() AND NOT granted
"""


def make_strict(url):
    """Returns the limits that this version of Postgres has."""
    rows = sql(url, "SELECT name FROM pg_settings WHERE name = ANY($1)", LIMITS)
    limits = {row[0]: f"{LIMIT_S}s" for row in rows}
    settings = limits | {"default_transaction_isolation": "serializable"}
    ((name,),) = sql(url, "SELECT current_database()")
    changes = "".join(f"ALTER DATABASE {name} SET {k} = '{v}';" for k, v in settings.items())
    sql(url, f"DO $$ BEGIN {changes} END $$")
    return list(limits)


def held_up(url, lock, *commands):
    """Runs the commands, which `lock` keeps waiting for longer than the limit."""

    def run(command):
        main([*map(str, command), "--database-url", url], standalone_mode=False)

    with ThreadPoolExecutor() as threads, asyncio.Runner() as runner:
        holder = runner.run(connect(url))
        try:
            make_strict(url)
            runner.run(holder.execute(f"BEGIN; {lock}"))
            running = [threads.submit(run, command) for command in commands]
            wait_until(
                lambda: runner.run(holder.fetchval(WAITING)) == sum(not r.done() for r in running)
            )
            time.sleep(LIMIT_S * 1.2)
        finally:
            runner.run(holder.close())
        for command in running:
            command.result()


def test_a_backup_and_the_operators_commands_outlast_the_limits(database_url, tmp_path, capsys):
    held_up(
        database_url, "LOCK players", ["backup", tmp_path / "file"], ["leaderboards", "rebuild"]
    )
    assert sorted(capsys.readouterr().out.splitlines()) == [
        "Backed up 0 players, 0 games, 0 races.",
        "Rebuilt the leaderboards: 0 entries.",
    ]


def test_a_restore_outlasts_the_limits(database_url, empty_url, tmp_path, capsys):
    operate("backup", tmp_path / "file", database_url=database_url)
    held_up(empty_url, MIGRATIONS, ["restore", tmp_path / "file"])
    assert capsys.readouterr().out.startswith("Restored 0 players")


def test_migrations_outlast_the_limits_and_the_second_sees_the_firsts_work(empty_url, capsys):
    held_up(empty_url, MIGRATIONS, ["migrate"], ["migrate"])
    assert capsys.readouterr().out == "The schema is up to date.\n" * 2


def test_a_worker_has_no_limits_but_its_own(database_url):
    limits = make_strict(database_url)

    async def run():
        async with Database(database_url, 2, deadline_s=60) as database:
            names = ["transaction_isolation", *limits]
            return [await database.value(text(f"SHOW {name}")) for name in names]

    isolation, *in_force = asyncio.run(run())
    assert isolation == "read committed"
    assert f"{LIMIT_S}s" not in in_force
