"""Keeps a worker's metrics in the shared folder, whatever cleans the temporary one around it."""

import os
from importlib import import_module
from pathlib import Path

from prometheus_client import values

from pyramid_solitaire.cli.private_folders import make_private_folder


class _Opening:
    """Names the files after the process. prometheus_client opens them again for each new one."""

    def __str__(self) -> str:
        return str(os.getpid())


class MetricsFiles:
    """To be made before anything imports the metrics, which is when their files are opened."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._opening = _Opening()
        make_private_folder(folder)
        values.ValueClass = values.MultiProcessValue(lambda: self._opening)  # type: ignore[no-untyped-call]
        self._any_metric = import_module("pyramid_solitaire.infra.metrics").MOVES
        # A file that is held open can still be read once it has lost its name.
        self._held = {path: path.open("rb") for path in folder.glob(f"*_{self._opening}.db")}

    def restore(self) -> None:
        """Puts back each file that has been removed, with its counts."""
        lost = [path for path in self._held if not path.exists()]
        if not lost:
            return
        make_private_folder(self._folder)
        drafts = {path: path.with_suffix(".draft") for path in lost}
        for path, draft in drafts.items():
            self._held[path].seek(0)
            draft.write_bytes(self._held[path].read())
        for path, draft in drafts.items():
            with self._held[path]:
                self._held[path] = draft.replace(path).open("rb")
        self._opening = _Opening()
        self._any_metric.inc(0)  # Opens them now, so that no move has to.
