"""`migrate`, `backup` and `restore`."""

import asyncio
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
@click.argument("target", metavar="FILE|FOLDER", type=click.Path(allow_dash=True))
@click.option(
    "--keep",
    type=click.IntRange(min=1),
    metavar="N",
    help="After a good backup, delete all but the newest N in FOLDER.",
)
@with_settings(*STORES)
def backup(settings: Settings, target: str, keep: int | None) -> None:
    """Write a snapshot of all data to FILE, or to a dated file in FOLDER, while play goes on.

    It holds secret seeds, so only you may read it. An earlier backup named FILE is replaced once
    the new one is whole. `-` is standard output.
    """
    from pyramid_solitaire.cli.backup_files import atomic_write, delete_older, new_dated_path
    from pyramid_solitaire.infra.postgres.backup import BackupError, write_backup

    path, is_piped = Path(target).expanduser(), target == "-"
    if not target:  # As from an unset variable. It would mean the current folder.
        raise click.UsageError("The name of the file or folder is empty.")
    if keep and (is_piped or path.is_file()):
        raise click.UsageError(f"--keep needs a folder, and {target} is not one.")
    stores = Stores(settings, redis=False)
    stores.require_data()
    is_folder = not is_piped and (keep or target.endswith("/") or path.is_dir())
    if is_folder:
        path = new_dated_path(path)
    with stores.running() as settings:
        with tempfile.TemporaryFile() if is_piped else atomic_write(path) as draft:
            with checked_postgres(settings) as url:
                try:
                    manifest = asyncio.run(write_backup(url, draft))
                except BackupError as error:
                    raise click.ClickException(str(error)) from error
            if is_piped:  # From a file, so that a slow reader does not keep the snapshot open.
                draft.seek(0)
                shutil.copyfileobj(draft, sys.stdout.buffer)
                sys.stdout.buffer.flush()
        _record_backup(settings)
    click.echo(f"Backed up {manifest.summary}{f' to {path}' if is_folder else ''}.", err=is_piped)
    if keep and (deleted := delete_older(path, keep)):
        click.echo(f"Deleted {deleted:,} older {'backup' if deleted == 1 else 'backups'}.")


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


def _record_backup(settings: Settings) -> None:
    """Only warns if that fails, as for a read-only role: the backup itself is good."""
    from pyramid_solitaire.infra.postgres.last_backup import record_backup

    try:
        with checked_postgres(settings) as url:
            asyncio.run(record_backup(url))
    except click.ClickException as error:
        click.echo(f"`status` and the metrics will not show this backup. {error.message}", err=True)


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
