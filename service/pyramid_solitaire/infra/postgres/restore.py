"""Loads a backup: builds its revision of the schema, fills it, and migrates, in one transaction."""

import zipfile
from typing import IO, BinaryIO, NamedTuple, cast

import asyncpg
from alembic.script import ScriptDirectory

from pyramid_solitaire.infra.postgres.application_names import ANY_WORKER
from pyramid_solitaire.infra.postgres.backup import (
    COPY_SETTINGS,
    OUR_SCHEMA,
    BackupError,
    Manifest,
    member_of,
    schema_revision,
    table_columns,
)
from pyramid_solitaire.infra.postgres.migrations import (
    alembic_config,
    invalidate_caches,
    migrating,
    upgrade,
)
from pyramid_solitaire.infra.postgres.primary import DriverConnection

# A service fills these by itself, so a database that has rows only here counts as empty.
SELF_FILLED = {"installation", "clock", "deal_stock", "dailies"}
START_AFRESH = "restore into a new database or data folder"


class Restored(NamedTuple):
    left_out: list[str]
    """Tables that shared the backed-up database, and are not ours."""
    is_being_served: bool


async def restore_backup(database_url: str, file: IO[bytes], manifest: Manifest) -> Restored:
    scripts = ScriptDirectory.from_config(alembic_config()).walk_revisions()
    if manifest.revision not in {script.revision for script in scripts}:
        raise BackupError(f"a later release wrote it, at schema {manifest.revision}; upgrade first")
    async with migrating(database_url) as migration:
        connection = cast(
            DriverConnection, (await migration.get_raw_connection()).driver_connection
        )
        await connection.execute(COPY_SETTINGS)
        await _refuse_unless_empty(connection, manifest)
        await migration.run_sync(upgrade, manifest.revision)
        tables = list(await table_columns(connection))
        everything = ", ".join(map(_quoted, tables))
        # A service that is running may have had a visitor since the first look.
        await connection.execute(f"LOCK {everything}")
        await _refuse_unless_empty(connection, manifest)
        await connection.execute(f"TRUNCATE {everything}")
        await _load(connection, tables, file, manifest)
        await migration.run_sync(upgrade, "head")
        await invalidate_caches(connection)
        # It is of another host's clock, and workers that are running keep their own time.
        await connection.execute("DELETE FROM clock")
        # Since the backup, these may have been dealt and revealed.
        await connection.execute("DELETE FROM deal_stock")
        await connection.execute(
            f"ANALYZE {', '.join(map(_quoted, await table_columns(connection)))}"
        )
        is_being_served = await connection.fetchval(
            "SELECT EXISTS (SELECT FROM pg_stat_activity"
            " WHERE datname = current_database() AND application_name ~ $1)",
            ANY_WORKER,
        )
    return Restored(sorted(manifest.tables.keys() - tables), is_being_served)


async def _refuse_unless_empty(connection: DriverConnection, manifest: Manifest) -> None:
    revision = await schema_revision(connection)
    for table in await table_columns(connection):
        if revision is None:
            raise BackupError(f"the database is not empty (it has a table {table}); {START_AFRESH}")
        has_rows = await connection.fetchval(f"SELECT EXISTS (SELECT FROM {_quoted(table)})")
        if has_rows and table not in SELF_FILLED:
            raise BackupError(f"the database is not empty ({table} has rows); {START_AFRESH}")
    if revision not in (None, manifest.revision):
        raise BackupError(
            f"it is at schema {manifest.revision} and the database is at {revision}; {START_AFRESH}"
        )


async def _load(
    connection: DriverConnection, tables: list[str], file: IO[bytes], manifest: Manifest
) -> None:
    if missing := set(tables) - manifest.tables.keys():
        raise BackupError(f"it lacks the table {min(missing)}")
    # Without the foreign keys, tables load in any order, and each key is checked in one pass.
    keys = await connection.fetch(
        "SELECT conrelid::regclass::text, quote_ident(conname), pg_get_constraintdef(oid)"
        f" FROM pg_constraint WHERE contype = 'f' AND connamespace = {OUR_SCHEMA}"
    )
    for table, name, _ in keys:
        await connection.execute(f"ALTER TABLE {table} DROP CONSTRAINT {name}")
    try:
        with zipfile.ZipFile(file) as archive:
            for table in tables:
                with archive.open(member_of(table)) as rows:
                    columns = manifest.tables[table].columns
                    await connection.copy_to_table(
                        table, columns=columns, source=cast(BinaryIO, rows)
                    )
        for table, name, definition in keys:
            await connection.execute(f"ALTER TABLE {table} ADD CONSTRAINT {name} {definition}")
    except (
        asyncpg.DataError,
        asyncpg.IntegrityConstraintViolationError,
        asyncpg.UndefinedColumnError,
    ) as error:
        raise BackupError(f"its rows do not fit the schema ({error.args[0]})") from error
    for name, value in manifest.sequences.items():
        await connection.execute("SELECT setval(to_regclass($1), $2)", _quoted(name), value)


def _quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))
