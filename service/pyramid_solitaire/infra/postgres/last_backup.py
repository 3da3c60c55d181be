"""When the last good backup was taken. It is kept in Postgres, so that every replica knows it."""

import math
from contextlib import suppress

import asyncpg
from sqlalchemy import func, select

from pyramid_solitaire.infra.metrics import BACKUP_AGE
from pyramid_solitaire.infra.postgres.connections import connect
from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.infra.postgres.schema import last_backup

_AGE = select(func.now() - func.max(last_backup.c.finished_at))


async def record_backup(database_url: str) -> None:
    connection = await connect(database_url)
    try:
        with suppress(asyncpg.UndefinedTableError):  # The backup taken before an upgrade.
            await connection.execute(
                "DELETE FROM last_backup; INSERT INTO last_backup SELECT now()"
            )
    finally:
        await connection.close()


async def backup_age_s(database: Database) -> int | None:
    """None if this database has never been backed up."""
    age = await database.value(_AGE)
    return None if age is None else max(0, int(age.total_seconds()))


async def update_backup_metric(database: Database) -> None:
    age_s = await backup_age_s(database)
    BACKUP_AGE.set(math.inf if age_s is None else age_s)
