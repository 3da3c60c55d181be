"""Restores a worker's metrics files after a cleaner of the temporary folder has deleted them."""

import os
from importlib import import_module
from pathlib import Path

from prometheus_client import values

from pyramid_solitaire.cli.private_folders import make_private_folder


class _ProcessId:
    """Prints as the pid. Replacing the instance makes prometheus_client reopen its files."""

    def __str__(self) -> str:
        return str(os.getpid())


class MetricsFiles:
    """Create this before `infra.metrics` is imported, because that import opens the files."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._process_id = _ProcessId()
        make_private_folder(folder)
        values.ValueClass = values.MultiProcessValue(lambda: self._process_id)  # type: ignore[no-untyped-call]
        self._any_metric = import_module("pyramid_solitaire.infra.metrics").MOVES
        # An open file can still be read after it is deleted.
        self._open_files = {
            path: path.open("rb") for path in folder.glob(f"*_{self._process_id}.db")
        }

    def restore(self) -> None:
        """Puts back each file that has been removed, with its counts."""
        lost = [path for path in self._open_files if not path.exists()]
        if not lost:
            return
        make_private_folder(self._folder)
        copies = {path: path.with_suffix(".copy") for path in lost}
        for path, copy in copies.items():
            self._open_files[path].seek(0)
            copy.write_bytes(self._open_files[path].read())
        for path, copy in copies.items():
            with self._open_files[path]:
                self._open_files[path] = copy.replace(path).open("rb")
        self._process_id = _ProcessId()
        self._any_metric.inc(0)  # Reopens the files now, and not during a move.
