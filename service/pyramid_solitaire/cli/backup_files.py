"""Writes a backup's file safely, and keeps a folder of dated backups."""

import os
import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import IO

import click

from pyramid_solitaire.infra.postgres.backup import is_backup

_DATED_NAME = re.compile(r"pyramid-\d{8}T\d{6}\.\d{3}Z\.backup")
_DRAFT_PREFIX, _DRAFT_SUFFIX = ".backup-", ".part"
_ABANDONED_AFTER_S = 12 * 3600


def new_dated_path(folder: Path) -> Path:
    """Names sort by age. Parents are not created: a missing one may be a disk that is unmounted."""
    with _errors_explained("create", folder):
        folder.mkdir(mode=0o700, exist_ok=True)
    now = datetime.now(UTC)
    return folder / f"pyramid-{now:%Y%m%dT%H%M%S}.{now.microsecond // 1000:03}Z.backup"


@contextmanager
def atomic_write(path: Path) -> Iterator[IO[bytes]]:
    """A private temporary file, which replaces `path` once it is complete and synced."""
    with _errors_explained("write", path):
        target = path.resolve()
        if target.exists() and not _is_replaceable(target):
            raise click.ClickException(f"{path} exists and is not a backup, so it was left alone.")
        handle, name = tempfile.mkstemp(_DRAFT_SUFFIX, _DRAFT_PREFIX, target.parent)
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


def delete_older(newest: Path, keep: int) -> int:
    """Keeps `keep` dated backups, counting `newest`, and returns how many it deleted.

    Backups dated after `newest` are left alone, so two runs at once cannot delete each other's.
    """
    with _errors_explained("delete old backups in", newest.parent):
        older = [
            path
            for path in sorted(newest.parent.iterdir(), reverse=True)
            if _DATED_NAME.fullmatch(path.name) and path.name < newest.name and _holds_backup(path)
        ]
        surplus = older[keep - 1 :]
        for path in surplus + _abandoned_drafts(newest.parent):
            path.unlink(missing_ok=True)
    return len(surplus)


def _abandoned_drafts(folder: Path) -> list[Path]:
    """Left by runs that were killed."""
    drafts = folder.glob(f"{_DRAFT_PREFIX}*{_DRAFT_SUFFIX}")
    return [path for path in drafts if time.time() - path.stat().st_mtime > _ABANDONED_AFTER_S]


def _is_replaceable(path: Path) -> bool:
    return _holds_backup(path) or (path.is_file() and path.stat().st_size == 0)


def _holds_backup(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return is_backup(file)


@contextmanager
def _errors_explained(verb: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise click.ClickException(f"Cannot {verb} {path}: {error.strerror}.") from error
