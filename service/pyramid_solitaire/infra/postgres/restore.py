"""Restores a backup in one transaction: creates its schema, loads the rows, and migrates."""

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
    member_name,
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

# An idle service fills these tables by itself, so their rows do not count as data.
_SELF_FILLED = {"installation", "clock", "deal_stock", "dailies"}
_ADVICE = "restore into a new database or data folder"


class Restored(NamedTuple):
    skipped_tables: list[str]
    """Other programs' tables that were in the backed-up database."""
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
        all_tables = ", ".join(map(_quoted, tables))
        # A running service may have registered a player since the first check.
        await connection.execute(f"LOCK {all_tables}")
        await _refuse_unless_empty(connection, manifest)
        await connection.execute(f"TRUNCATE {all_tables}")
        await _load(connection, tables, file, manifest)
        await migration.run_sync(upgrade, "head")
        await invalidate_caches(connection)
        # The anchor refers to another host's clock. Running workers store a new one.
        await connection.execute("DELETE FROM clock")
        # The stocked seeds may have been dealt and revealed since the backup.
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
            raise BackupError(f"the database is not empty (it has a table {table}); {_ADVICE}")
        has_rows = await connection.fetchval(f"SELECT EXISTS (SELECT FROM {_quoted(table)})")
        if has_rows and table not in _SELF_FILLED:
            raise BackupError(f"the database is not empty ({table} has rows); {_ADVICE}")
    if revision not in (None, manifest.revision):
        raise BackupError(
            f"it is at schema {manifest.revision} and the database is at {revision}; {_ADVICE}"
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
                with archive.open(member_name(table)) as rows:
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
