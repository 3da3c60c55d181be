"""The scripts, styles and fonts of the web client's recent builds.

During and after an upgrade, a page from one build asks a replica of another build for its files.
Their names hold a hash of their content, so the files of all builds can share one table.
"""

import asyncio
from pathlib import Path

import asyncpg
import structlog
from sqlalchemy import bindparam, select

from pyramid_solitaire.infra.postgres.connections import connect
from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.infra.postgres.schema import web_assets

log = structlog.get_logger()

KEPT_BUILDS = 5

_ADD = """
    INSERT INTO web_assets VALUES (now(), $1, $2)
    ON CONFLICT (name) DO UPDATE SET published_at = now()
"""
_DELETE_OLD = """
    DELETE FROM web_assets WHERE published_at NOT IN (
        SELECT DISTINCT published_at FROM web_assets ORDER BY published_at DESC LIMIT $1
    )
"""
_CONTENT = select(web_assets.c.content).where(web_assets.c.name == bindparam("name"))


def publish_assets(database_url: str, folder: Path) -> None:
    files = [file for file in folder.glob("*") if file.suffix not in (".br", ".gz")]
    asyncio.run(_store(database_url, [(file.name, file.read_bytes()) for file in files]))


async def _store(database_url: str, files: list[tuple[str, bytes]]) -> None:
    """A replica must be able to start while Postgres is read-only, or has lost its standbys."""
    connection = await connect(database_url)
    try:
        async with connection.transaction():
            await connection.execute("SET LOCAL synchronous_commit = local")
            # Replicas that start together take turns. Readers do not wait.
            await connection.execute("LOCK web_assets IN EXCLUSIVE MODE")
            await connection.executemany(_ADD, files)
            await connection.execute(_DELETE_OLD, KEPT_BUILDS)
    except asyncpg.PostgresError as error:
        log.warning("replicas of other builds will lack our scripts", cause=str(error))
    finally:
        await connection.close()


async def read_asset(database: Database, name: str) -> bytes | None:
    content: bytes | None = await database.value(_CONTENT, name=name)
    return content
