"""How the pool tells an outage from a slow, clashing or faulty statement."""

import asyncio
import traceback
from contextlib import ExitStack, asynccontextmanager, suppress

import asyncpg
import psutil
import pytest
from sqlalchemy import text
from structlog.testing import capture_logs

from pyramid_solitaire.cli.embedded.postgres import ROLE, EmbeddedPostgres
from pyramid_solitaire.infra.postgres.connections import connect
from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.wire.errors import UnavailableError
from tests.faults.cluster import frozen
from tests.support.stores import sql

ONE = text("SELECT 1")
PID = text("SELECT pg_backend_pid()")
PID_ONCE_LOCKED = "SELECT pg_backend_pid(), pg_advisory_xact_lock(7)"
SECRET = "a-secret-seed"


@pytest.fixture(scope="module")
def postgres(tmp_path_factory):
    options = {"fsync": "off", "deadlock_timeout": "50ms"}
    with EmbeddedPostgres(tmp_path_factory.mktemp("stores") / "postgres", options) as postgres:
        sql(postgres.url, "CREATE TABLE deals (seed text, passes int NOT NULL)")
        yield postgres


def test_once_postgres_has_been_silent_for_a_deadline_no_call_waits_for_it(postgres):
    async def run():
        async with Database(postgres.url, 2, deadline_s=0.5) as database:
            with frozen(postgres):
                with pytest.raises(UnavailableError):
                    await database.value(ONE)
                with pytest.raises(UnavailableError):
                    database.value(ONE).send(None)  # A call that waited would yield instead.
            async with asyncio.timeout(60):
                while True:
                    await asyncio.sleep(0.02)
                    with suppress(UnavailableError):
                        return await database.value(ONE)

    assert asyncio.run(run()) == 1


@asynccontextmanager
async def lock_held_elsewhere(url):
    other = await connect(url)
    try:
        await other.execute("SELECT pg_advisory_lock(7)")
        yield
    finally:
        await other.close()


def events(logs):
    return [log["event"] for log in logs]


def test_one_slow_statement_does_not_turn_the_others_away_or_cost_a_connection(postgres):
    async def run():
        async with Database(postgres.url, 3, deadline_s=1) as database:
            slow = asyncio.create_task(database.value(text("SELECT pg_sleep(60)")))
            pids = set()
            while not slow.done():
                pids.add(await database.value(PID))
                await asyncio.wait([slow], timeout=0.05)
            assert "too busy" in str(slow.exception())
            return pids | {await database.value(PID) for _ in range(4)}

    with capture_logs() as logs:
        assert len(asyncio.run(run())) == 2
    assert events(logs) == ["store refused a call"]


def test_a_lock_held_past_the_deadline_is_waited_for_even_by_every_connection(postgres):
    async def run():
        async with Database(postgres.url, 3, deadline_s=1.5) as database:
            async with lock_held_elsewhere(postgres.url):
                calls = asyncio.gather(*(database.value(text(PID_ONCE_LOCKED)) for _ in range(6)))
                await asyncio.sleep(2)
            return set(await calls)

    with capture_logs() as logs:
        assert len(asyncio.run(run())) == 2
    assert logs == []


def test_at_its_connection_limit_calls_queue_on_the_connections_that_are_open(postgres):
    sql(postgres.url, "CREATE ROLE modest LOGIN CONNECTION LIMIT 2")
    url = postgres.url.replace(f"//{ROLE}@", "//modest@")
    slowly = text("SELECT pg_backend_pid(), pg_sleep(0.01) WHERE current_user = 'modest'")

    async def run():
        async with Database(url, 16, deadline_s=60) as database:
            pids = set(await asyncio.gather(*(database.value(slowly) for _ in range(60))))
            async with database.reserved() as connection:
                return pids, await connection.fetchval("SELECT pg_backend_pid()")

    with capture_logs() as logs:
        pids, of_moves = asyncio.run(run())
    assert len(pids) <= 2
    assert None not in pids
    assert of_moves in pids or len(pids) == 1
    assert events(logs) == ["store refused a call"]
    assert "too many connections" in logs[0]["cause"]


def test_a_deadlock_answers_503_and_is_logged_as_a_fault_not_as_an_outage(postgres):
    lock = text("SELECT pg_advisory_xact_lock(:key)")

    async def cross(database, both_hold_one, first, second):
        async with database.transaction() as tx:
            await tx.rows(lock, key=first)
            await both_hold_one.wait()
            await tx.rows(lock, key=second)

    async def run():
        async with Database(postgres.url, 3, deadline_s=60) as database:
            barrier = asyncio.Barrier(2)
            crossing = cross(database, barrier, 1, 2), cross(database, barrier, 2, 1)
            return await asyncio.gather(*crossing, return_exceptions=True)

    with capture_logs() as logs:
        outcomes = asyncio.run(run())
    assert {type(outcome) for outcome in outcomes} == {type(None), UnavailableError}
    assert [(log["log_level"], log["event"]) for log in logs] == [
        ("error", "transaction rolled back")
    ]


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("INSERT INTO deals VALUES (:seed, NULL)", "violates not-null constraint"),
        ("INSERT INTO deals VALUES ('', :seed)", "invalid input for query argument $1"),
        ("SELECT CAST(CAST(:seed AS text) AS int)", "invalid input syntax for type integer"),
    ],
)
def test_a_failed_statement_names_its_cause_but_quotes_no_value(postgres, statement, cause):
    async def run():
        async with Database(postgres.url, 2, deadline_s=60) as database:
            await database.rows(text(statement), seed=SECRET)

    with pytest.raises(asyncpg.PostgresError) as raised:
        asyncio.run(run())
    logged = "".join(traceback.format_exception(raised.value))
    assert cause in logged
    assert SECRET not in logged


def test_options_that_hosts_add_for_other_drivers_are_passed_over(postgres):
    async def run():
        url = f"{postgres.url}&channel_binding=require&connect_timeout=10&keepalives_idle=30"
        async with Database(url, 2, deadline_s=60) as database:
            return await database.value(text("SHOW plan_cache_mode"))

    assert asyncio.run(run()) == "force_generic_plan"


def test_one_silent_connection_is_enough_to_give_up_the_idle_ones(postgres):
    whoever = "SELECT pg_backend_pid(), pg_sleep(0.1)"

    async def run():
        async with Database(postgres.url, 9, deadline_s=1) as database:
            pids = set(await asyncio.gather(*(database.value(text(whoever)) for _ in range(8))))
            with ExitStack() as thaw:
                for backend in map(psutil.Process, pids):
                    backend.suspend()
                    thaw.callback(backend.resume)
                with pytest.raises(UnavailableError):
                    await database.value(ONE)
                while True:
                    await asyncio.sleep(0.02)
                    with suppress(UnavailableError):
                        return await database.value(text(whoever)) in pids

    assert asyncio.run(run()) is False
