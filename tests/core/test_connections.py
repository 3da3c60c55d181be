"""Transactions, the pool, and the connection that is reserved for moves."""

import asyncio

import pytest
from sqlalchemy import text

from pyramid_solitaire.infra.postgres.connections import connect
from pyramid_solitaire.infra.postgres.database import Database
from tests.support.guest import running_race
from tests.support.stage import WHOLE_POOL, staged
from tests.support.stores import sql

WORKERS_CONNECTIONS = """
    FROM pg_stat_activity
    WHERE datname = current_database() AND starts_with(application_name, 'pyramid-solitaire')
"""


def on_database(url, use):
    async def run():
        async with Database(url, 2, deadline_s=60) as database:
            return await use(database)

    return asyncio.run(run())


def test_a_transaction_is_all_or_nothing_and_leaves_its_connection_as_it_found_it(database_url):
    add, told = text("INSERT INTO installation VALUES (:key)"), []

    async def fail_halfway(database):
        async with database.transaction() as tx:
            await tx.execute(add, {"key": "lost"})
            tx.after_commit(lambda: told.append("lost"))
            raise KeyError

    async def use(database):
        with pytest.raises(KeyError):
            await fail_halfway(database)
        async with database.snapshot() as snapshot:
            assert await snapshot.value(text("SHOW transaction_isolation")) == "repeatable read"
            assert await snapshot.value(text("SHOW transaction_read_only")) == "on"
        async with database.transaction() as tx:
            await tx.execute(add, {"key": "kept"})
            tx.after_commit(lambda: told.append("kept"))
        await database.execute(add, {"key": "alone"})

    on_database(database_url, use)
    stored = {row[0] for row in sql(database_url, "SELECT cache_key FROM installation")}
    assert (stored & {"lost", "kept", "alone"}, told) == ({"kept", "alone"}, ["kept"])


def test_callers_get_a_connection_in_the_order_they_asked_even_past_one_that_gave_up(database_url):
    served = []

    async def ask_twice(database, name):
        for _ in range(2):
            async with database.transaction():
                served.append(name)

    async def use(database):
        async with database.transaction():
            callers = [asyncio.create_task(ask_twice(database, name)) for name in "abcd"]
            await asyncio.sleep(0)
        callers[0].cancel()
        await asyncio.wait(callers)

    on_database(database_url, use)
    assert "".join(served) == "bcdbcd"


def test_a_move_is_committed_while_every_other_connection_is_taken():
    with staged(database_connections=2) as stage:
        guest, worker = stage.guest(), stage.workers[0]
        game = guest.deal(seed="1")

        async def move_beside_a_transaction():
            async with worker.services.database.transaction() as tx:
                await worker.services.referee.move(guest.id, game["id"], "draw", 0)
                return await tx.value(text("SELECT version FROM games"))

        assert worker.run(move_beside_a_transaction()) == 1


def test_the_fewest_connections_allowed_are_enough_and_are_never_exceeded():
    with staged(database_connections=2) as stage:
        host, rival = stage.guests(2)
        for kind in ("ranked", "daily"):
            host.win(host.deal(kind=kind))
        race = running_race(host, rival)
        host.win(host.race_game(race))
        rival.race(race, "leave")
        for guest, status in ((host, 201), (rival, 200)):
            guest.race(race, "rematch", status)
        assert len(host.get("/me/export")["races"]) == 2
        host.delete("/me")
        assert stage.sql(f"SELECT count(*) {WORKERS_CONNECTIONS}")[0][0] == 2


def test_connections_that_postgres_has_closed_are_replaced_unnoticed(database_url):
    async def use(database):
        first = await database.value(text("SELECT pg_backend_pid()"))
        other = await connect(database_url)
        # With a timeout, this returns only once the session has ended.
        assert await other.fetchval("SELECT pg_terminate_backend($1, 60000)", first)
        await other.close()
        return first, await database.value(text("SELECT pg_backend_pid()"))

    first, second = on_database(database_url, use)
    assert first != second


def test_a_move_changes_no_game_that_has_the_same_place_in_another_partition():
    with staged(**WHOLE_POOL) as stage:
        stage.sql("""DO $$ BEGIN
            ALTER TABLE games RENAME TO unused;
            CREATE TABLE games (LIKE unused INCLUDING DEFAULTS) PARTITION BY LIST (passes);
            CREATE TABLE one_pass PARTITION OF games FOR VALUES IN ('1');
            CREATE TABLE more_passes PARTITION OF games DEFAULT;
        END $$""")
        guest = stage.guest()
        moved, other = (guest.deal(seed="1", passes=passes) for passes in "13")
        assert len(stage.sql("SELECT DISTINCT ctid::text FROM games")) == 1
        guest.move(moved, "draw")
        assert guest.game(other) == other
