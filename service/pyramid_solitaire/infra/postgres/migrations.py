"""Brings a database's schema up to date."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection as SyncConnection
from sqlalchemy import NullPool, func, select, text
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from pyramid_solitaire.infra.postgres.application_names import ANY_WORKER, worker_name
from pyramid_solitaire.infra.postgres.connections import connect
from pyramid_solitaire.infra.postgres.primary import DriverConnection
from pyramid_solitaire.infra.postgres.revisions import MIGRATIONS, MigrationRefusedError

_MIGRATION_LOCK = 0x707972616D6964  # "pyramid"
_DISCONNECT_WAIT_S = 2
"""Postgres goes on listing a connection for a moment after its worker has stopped."""

_OTHER_RELEASES_CONNECTIONS = text("""
    SELECT pid FROM pg_stat_activity
    WHERE datname = current_database()
        AND application_name ~ :any_worker AND NOT starts_with(application_name, :our_worker)
    ORDER BY pid
""").bindparams(any_worker=ANY_WORKER)


class NewerSchemaError(MigrationRefusedError):
    """The database was last migrated by a later release."""


def alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def migrate(database_url: str, revision: str = "head") -> str | None:
    """Runs in one transaction. Replicas that start together take turns.

    Returns a sentence for the operator if an existing schema was changed.
    """
    return asyncio.run(_migrate(database_url, revision))


async def invalidate_caches(connection: DriverConnection) -> None:
    """Gives a restored or copied database a new Redis key prefix, so no stale key is read."""
    await connection.execute("DELETE FROM installation")
    await connection.execute("INSERT INTO installation VALUES (left(gen_random_uuid()::text, 8))")
    await connection.execute("UPDATE players SET boards_xid = NULL WHERE boards_xid IS NOT NULL")


@asynccontextmanager
async def migrating(database_url: str) -> AsyncIterator[AsyncConnection]:
    """A transaction that holds the migration lock."""
    engine = create_async_engine(
        "postgresql+asyncpg://", async_creator=lambda: connect(database_url), poolclass=NullPool
    )
    async with engine.begin() as connection:
        await connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        yield connection


async def _migrate(database_url: str, revision: str) -> str | None:
    async with migrating(database_url) as connection:
        return await connection.run_sync(upgrade, revision)


def upgrade(connection: SyncConnection, revision: str) -> str | None:
    config = alembic_config()
    scripts = ScriptDirectory.from_config(config)
    known = {script.revision for script in scripts.walk_revisions()}
    current = MigrationContext.configure(connection).get_current_revision()
    if current and current not in known:
        raise NewerSchemaError(
            f"The database is at schema {current}, which this release does not know. "
            "Run the release that migrated it, or a later one."
        )
    target = scripts.get_revision(revision).revision
    if current != target:
        _refuse_while_another_release_serves(connection, scripts.get_revision("head").revision)
    config.attributes["connection"] = connection
    command.upgrade(config, revision)
    was_changed = current not in (None, target)
    return f"Migrated the database from schema {current} to {target}." if was_changed else None


def _refuse_while_another_release_serves(connection: SyncConnection, our_revision: str) -> None:
    ours = {"our_worker": worker_name(our_revision)}
    give_up_at = time.monotonic() + _DISCONNECT_WAIT_S
    while True:
        # Otherwise this transaction would see the same list of connections each time.
        connection.execute(select(func.pg_stat_clear_snapshot()))
        pids = connection.scalars(_OTHER_RELEASES_CONNECTIONS, ours).all()
        if not pids:
            return
        if time.monotonic() > give_up_at:
            raise MigrationRefusedError(
                "The database needs a migration, but a worker of another release is connected "
                "to it and could not run on the new schema. Nothing was changed.\n"
                "Stop every replica, then try again. If all have stopped, a pooler or a lost host "
                "has left their connections open: end those with pg_terminate_backend(pid). "
                f"The pids are {', '.join(map(str, pids))}."
            )
        time.sleep(0.1)
