"""`migrate`, `backup` and `restore`."""

import asyncio
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import click

from pyramid_solitaire.cli.options import STORES, with_settings
from pyramid_solitaire.cli.stores import Stores, checked_postgres
from pyramid_solitaire.settings import Settings

FILE = click.Path(dir_okay=False, allow_dash=True)


@click.command()
@with_settings(*STORES)
def migrate(settings: Settings) -> None:
    """Bring the database's schema up to date. `serve` does this too."""
    from pyramid_solitaire.infra.postgres import migrations

    with Stores(settings, redis=False).running() as settings, checked_postgres(settings) as url:
        migrated = migrations.migrate(url)
    click.echo(migrated or "The schema is up to date.")


@click.command()
@click.argument("file", type=FILE)
@with_settings(*STORES)
def backup(settings: Settings, file: str) -> None:
    """Write a snapshot of all data to FILE, while play goes on.

    FILE holds secret seeds, so only you may read it. An earlier backup of that name is replaced
    once the new one is whole. `-` is standard output.
    """
    from pyramid_solitaire.infra.postgres.backup import BackupError, write_backup

    stores = Stores(settings, redis=False)
    stores.require_data()
    with tempfile.TemporaryFile() if file == "-" else _atomic_write(Path(file)) as draft:
        with stores.running() as settings, checked_postgres(settings) as url:
            try:
                manifest = asyncio.run(write_backup(url, draft))
            except BackupError as error:
                raise click.ClickException(str(error)) from error
        if file == "-":  # From a file, so that a slow reader does not keep the snapshot open.
            draft.seek(0)
            shutil.copyfileobj(draft, sys.stdout.buffer)
    click.echo(f"Backed up {manifest.summary}.", err=file == "-")


@click.command()
@click.argument("file", type=FILE)
@with_settings(*STORES)
def restore(settings: Settings, file: str) -> None:
    """Load the backup FILE into an empty database or data folder. `-` is standard input."""
    from pyramid_solitaire.infra.postgres.backup import BackupError, read_manifest
    from pyramid_solitaire.infra.postgres.restore import restore_backup

    try:
        with _open_seekable(file) as source:
            manifest = read_manifest(source)
            with (
                Stores(settings, redis=False).running() as settings,
                checked_postgres(settings) as url,
            ):
                restored = asyncio.run(restore_backup(url, source, manifest))
    except BackupError as error:
        name = "standard input" if file == "-" else click.format_filename(file)
        raise click.ClickException(f"Cannot restore {name}: {error}.") from error
    click.echo(f"Restored {manifest.summary}, as of {manifest.created_at:%Y-%m-%d %H:%M} UTC.")
    if restored.skipped_tables:
        click.echo(f"Left out tables that are not ours: {', '.join(restored.skipped_tables)}.")
    if restored.is_being_served:
        click.echo("Restart `serve`, so that it drops what it remembers of the empty database.")


@contextmanager
def _atomic_write(path: Path) -> Iterator[IO[bytes]]:
    """A private temporary file, which replaces `path` once it is complete and synced."""
    try:
        target = path.expanduser().resolve()
        if target.exists() and not _is_replaceable(target):
            raise click.ClickException(f"{path} exists and is not a backup, so it was left alone.")
        handle, name = tempfile.mkstemp(dir=target.parent, prefix=".backup-", suffix=".part")
        try:
            with os.fdopen(handle, "wb") as draft:
                yield draft
                draft.flush()
                os.fsync(handle)
            Path(name).replace(target)
        finally:
            Path(name).unlink(missing_ok=True)
        folder = os.open(target.parent, os.O_RDONLY)
        os.fsync(folder)
        os.close(folder)
    except OSError as error:
        raise click.ClickException(f"Cannot write {path}: {error.strerror}.") from error


def _is_replaceable(path: Path) -> bool:
    from pyramid_solitaire.infra.postgres.backup import is_backup

    if not path.is_file():
        return False
    with path.open("rb") as file:
        return path.stat().st_size == 0 or is_backup(file)


@contextmanager
def _open_seekable(file: str) -> Iterator[IO[bytes]]:
    """A ZIP archive is read from its end, so piped input is copied to disk first."""
    try:
        source = click.open_file(str(Path(file).expanduser()), "rb")
    except OSError as error:
        raise click.ClickException(f"Cannot read {file}: {error.strerror}.") from error
    with source:
        if source.seekable():
            yield source
            return
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(source, copy)
            yield copy
