"""Backups that any later release can restore, on any version of Postgres.

A backup is a ZIP archive: `manifest.json`, and for each table `tables/NAME` in the text format of
COPY. Tables are read from the catalog, not from this release's metadata, because the database may
be at another revision of the schema.
"""

import zipfile
import zlib
from datetime import UTC, datetime
from typing import IO, BinaryIO, cast

import msgspec

from pyramid_solitaire.infra.postgres.connections import connect
from pyramid_solitaire.infra.postgres.primary import DriverConnection

FORMAT = "pyramid-solitaire-backup"
FORMAT_VERSION = 1
MANIFEST = "manifest.json"
MAX_MANIFEST_BYTES = 1 << 20
CHUNK_BYTES = 1 << 20

# Formats that read back exactly, whatever the server's defaults are.
COPY_SETTINGS = "SET DateStyle = ISO; SET IntervalStyle = postgres; SET extra_float_digits = 3"
OUR_SCHEMA = "(SELECT oid FROM pg_namespace WHERE nspname = current_schema())"

_CORRUPTION_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    ValueError,  # msgspec's errors too.
    RuntimeError,  # A flag that claims encryption or an unknown compression.
)


class BackupError(Exception):
    """The backup or restore was refused, and nothing was changed."""


class Table(msgspec.Struct):
    columns: list[str]
    rows: int


class Header(msgspec.Struct):
    """The manifest's fields that every version of the format has."""

    format: str = ""
    version: int = 0


class Manifest(Header, kw_only=True):
    revision: str
    created_at: datetime
    tables: dict[str, Table]
    sequences: dict[str, int]

    @property
    def summary(self) -> str:
        shown = [name for name in ("players", "games", "races") if name in self.tables]
        counts = {name: self.tables[name].rows for name in shown}
        return ", ".join(f"{n:,} {name[:-1] if n == 1 else name}" for name, n in counts.items())


async def write_backup(database_url: str, file: IO[bytes]) -> Manifest:
    """Reads one consistent snapshot, and blocks no writes."""
    connection = await connect(database_url)
    try:
        await connection.execute(COPY_SETTINGS)
        await connection.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
            manifest = await _write_snapshot(connection, archive)
            archive.writestr(MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)))
        await connection.execute("COMMIT")
        return manifest
    finally:
        connection.terminate()


def is_backup(file: IO[bytes]) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return msgspec.json.decode(_manifest_text(archive), type=Header).format == FORMAT
    except (KeyError, *_CORRUPTION_ERRORS):
        return False


def read_manifest(file: IO[bytes]) -> Manifest:
    """Reads the whole file, so that damage is found before a database is touched."""
    try:
        if not zipfile.is_zipfile(file):
            raise BackupError("it is not a backup, or only the first part of one")
        with zipfile.ZipFile(file) as archive:
            return _checked_manifest(archive)
    except _CORRUPTION_ERRORS as error:
        raise BackupError(f"it is damaged ({error})") from error


def member_name(table: str) -> str:
    return f"tables/{table}"


async def schema_revision(connection: DriverConnection) -> str | None:
    if not await connection.fetchval("SELECT to_regclass('alembic_version')::text"):
        return None
    revision: str | None = await connection.fetchval("SELECT version_num FROM alembic_version")
    return revision


async def table_columns(connection: DriverConnection) -> dict[str, list[str]]:
    """Leaves out extensions' tables, generated columns, and tables that describe the deployment."""
    tables = await connection.fetch(f"""
        SELECT relname::text, array_agg(attname::text ORDER BY attnum)
        FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
        WHERE relnamespace = {OUR_SCHEMA} AND relkind = 'r'
          AND relname NOT IN ('alembic_version', 'last_backup', 'web_assets')
          AND pg_class.oid NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e')
          AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
        GROUP BY relname ORDER BY relname
    """)
    return {table[0]: table[1] for table in tables}


async def _write_snapshot(connection: DriverConnection, archive: zipfile.ZipFile) -> Manifest:
    revision = await schema_revision(connection)
    if revision is None:
        raise BackupError("The database has no tables of ours, so there is nothing to back up.")
    created_at = datetime.now(UTC)
    tables = {}
    for name, columns in (await table_columns(connection)).items():
        with archive.open(member_name(name), "w", force_zip64=True) as member:
            status = await connection.copy_from_table(
                name, columns=columns, output=cast(BinaryIO, member)
            )
        tables[name] = Table(columns, int(status.removeprefix("COPY ")))
    # Sequences ignore snapshots. Reading them last puts them past every value in the tables.
    sequences = await connection.fetch(
        "SELECT sequencename, last_value FROM pg_sequences"
        " WHERE schemaname = current_schema() AND last_value IS NOT NULL"
    )
    return Manifest(
        FORMAT,
        FORMAT_VERSION,
        revision=revision,
        created_at=created_at,
        tables=tables,
        sequences={row["sequencename"]: row["last_value"] for row in sequences},
    )


def _manifest_text(archive: zipfile.ZipFile) -> bytes:
    with archive.open(MANIFEST) as member:
        return member.read(MAX_MANIFEST_BYTES)


def _checked_manifest(archive: zipfile.ZipFile) -> Manifest:
    text = _manifest_text(archive) if MANIFEST in archive.namelist() else b"{}"
    header = msgspec.json.decode(text, type=Header)
    if header.format != FORMAT:
        raise BackupError("it is a ZIP archive, but not a backup")
    if header.version > FORMAT_VERSION:
        raise BackupError(f"a later release wrote it, in format {header.version}; upgrade first")
    manifest = msgspec.json.decode(text, type=Manifest)
    for name, table in manifest.tables.items():
        if member_name(name) not in archive.namelist():
            raise BackupError(f"it is damaged (the table {name} is missing)")
        rows = 0
        with archive.open(member_name(name)) as member:
            while chunk := member.read(CHUNK_BYTES):
                rows += chunk.count(b"\n")
        if rows != table.rows:
            raise BackupError(f"it is damaged ({name} has {rows} rows, not {table.rows})")
    return manifest
