"""Brings a database's schema up to date."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection as SyncConnection
from sqlalchemy import NullPool, func, select
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from pyramid_solitaire.infra.postgres.connections import connect
from pyramid_solitaire.infra.postgres.primary import DriverConnection

_MIGRATION_LOCK = 0x707972616D6964  # "pyramid"


class NewerSchemaError(Exception):
    """The database was last migrated by a later release."""


def alembic_config() -> Config:
    package = Path(__file__).resolve().parents[2]
    shipped = package / "migrations"
    folder = shipped if shipped.is_dir() else package.parent.parent / "migrations"
    config = Config()
    config.set_main_option("script_location", str(folder).replace("%", "%%"))
    return config


def migrate(database_url: str, revision: str = "head") -> None:
    """All or nothing. Replicas that start together take turns."""
    asyncio.run(_migrate(database_url, revision))


async def forget_caches(connection: DriverConnection) -> None:
    """Cuts a database that was filled from elsewhere loose from what Redis remembers."""
    await connection.execute("DELETE FROM installation")
    await connection.execute("INSERT INTO installation VALUES (left(gen_random_uuid()::text, 8))")
    await connection.execute("UPDATE players SET boards_xid = NULL WHERE boards_xid IS NOT NULL")


@asynccontextmanager
async def migrating(database_url: str) -> AsyncIterator[AsyncConnection]:
    """One transaction, in which nobody else migrates."""
    engine = create_async_engine(
        "postgresql+asyncpg://", async_creator=lambda: connect(database_url), poolclass=NullPool
    )
    async with engine.begin() as connection:
        await connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        yield connection


async def _migrate(database_url: str, revision: str) -> None:
    async with migrating(database_url) as connection:
        await connection.run_sync(upgrade, revision)


def upgrade(connection: SyncConnection, revision: str) -> None:
    config = alembic_config()
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    current = MigrationContext.configure(connection).get_current_revision()
    if current and current not in known:
        raise NewerSchemaError(
            f"The database is at schema {current}, which this release does not know. "
            "Run the release that migrated it, or a later one."
        )
    config.attributes["connection"] = connection
    command.upgrade(config, revision)
