"""A migration never runs under the workers of another release."""

import asyncio
import uuid
from contextlib import ExitStack, closing

import pytest

from pyramid_solitaire.infra.postgres import migrations
from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.moderation.operator import open_operator
from tests.hosting.client import connected_as, operate
from tests.support.serve import Serve, wait_until
from tests.support.stage import staged
from tests.support.stores import empty_database, sql

RELEASE_1_0, RELEASE_1_1 = "pyramid-solitaire", "pyramid-solitaire 2"
REFUSAL = "a worker of another release is connected"


def revision(url):
    return sql(url, "SELECT version_num FROM alembic_version")[0][0]


@pytest.fixture
def outdated_url(empty_url):
    migrations.migrate(empty_url, "0001")
    return empty_url


@pytest.fixture
def no_waiting(monkeypatch):
    monkeypatch.setattr(migrations, "_DISCONNECT_WAIT_S", 0)


@pytest.mark.parametrize("worker", [RELEASE_1_0, RELEASE_1_1])
def test_migrate_changes_nothing_under_an_idle_old_worker(outdated_url, worker, no_waiting):
    with connected_as(outdated_url, worker):
        refused = operate("migrate", database_url=outdated_url)
        [(pid,)] = sql(
            outdated_url,
            "SELECT pid FROM pg_stat_activity"
            " WHERE datname = current_database() AND application_name = $1",
            worker,
        )
    assert refused.exit_code == 1
    assert REFUSAL in refused.output
    assert "Stop every replica" in refused.output
    assert str(pid) in refused.output
    assert revision(outdated_url) == "0001"


def test_migrate_goes_ahead_once_the_old_worker_has_stopped(outdated_url):
    with connected_as(outdated_url, RELEASE_1_1):
        pass
    assert operate("migrate", database_url=outdated_url).exit_code == 0
    assert revision(outdated_url) != "0001"


def test_serve_refuses_in_the_same_way(outdated_url, redis_url):
    service = Serve(database_url=outdated_url, redis_url=redis_url)
    with connected_as(outdated_url, RELEASE_1_1), closing(service.launch()):
        assert service.process.wait(90) == 1
    assert REFUSAL in service.log
    assert "Traceback" not in service.log
    assert revision(outdated_url) == "0001"


def test_new_replicas_take_turns_and_none_minds_another_of_its_release(outdated_url, no_waiting):
    waiting = """
        SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'
    """

    async def start_together():
        async with Database(outdated_url, 2, deadline_s=60) as worker:
            await worker.check()
            async with migrations.migrating(outdated_url):
                replicas = asyncio.gather(
                    *(asyncio.to_thread(migrations.migrate, outdated_url) for _ in range(2))
                )
                await asyncio.to_thread(wait_until, lambda: len(sql(outdated_url, waiting)) == 2)
            await replicas

    asyncio.run(start_together())
    assert revision(outdated_url) != "0001"


def test_the_next_release_refuses_under_this_one(next_release, no_waiting):
    with staged() as stage:
        assert REFUSAL in operate("migrate", database_url=stage.database_url).output
        assert stage.guest("Ada").get("/me")["name"] == "Ada"


def test_an_operators_command_is_no_worker(database_url, next_release):
    async def migrate_during_a_command():
        async with open_operator(database_url) as operator:
            await operator.find("Ada")
            await asyncio.to_thread(migrations.migrate, database_url)

    asyncio.run(migrate_during_a_command())
    assert revision(database_url) == "later"


def test_other_programs_and_other_databases_workers_are_not_in_the_way(outdated_url):
    with ExitStack() as stack:
        for name in ("psql", "pg_dump", "pyramid-solitaire-backup", ""):
            stack.enter_context(connected_as(outdated_url, name))
        stack.enter_context(connected_as(stack.enter_context(empty_database()), RELEASE_1_1))
        assert operate("migrate", database_url=outdated_url).exit_code == 0
    assert revision(outdated_url) != "0001"


def test_a_migration_is_not_taken_for_a_worker_whatever_its_url_calls_it(outdated_url):
    url = f"{outdated_url}{'&' if '?' in outdated_url else '?'}application_name={RELEASE_1_0}"
    migrations.migrate(url)
    assert revision(outdated_url) != "0001"


def test_with_no_migration_pending_nothing_is_refused(database_url):
    with connected_as(database_url, RELEASE_1_1):
        assert operate("migrate", database_url=database_url).exit_code == 0


def test_a_role_with_no_privileges_sees_another_roles_worker(outdated_url, no_waiting):
    role = f"migrator_{uuid.uuid4().hex}"
    sql(outdated_url, f"CREATE ROLE {role}")
    try:
        sql(outdated_url, f"GRANT SELECT ON alembic_version TO {role}")
        url = f"{outdated_url}{'&' if '?' in outdated_url else '?'}role={role}"
        with connected_as(outdated_url, RELEASE_1_1):
            assert REFUSAL in operate("migrate", database_url=url).output
    finally:
        sql(outdated_url, f"DROP OWNED BY {role}")
        sql(outdated_url, f"DROP ROLE {role}")
