"""Where the benchmark keeps its files."""

import tempfile
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]
# Not the system's temporary folder, which may be memory, where an fsync costs nothing.
FOLDER = ROOT / ".tools/bench"


def bench_folder():
    FOLDER.mkdir(parents=True, exist_ok=True)
    return FOLDER


@contextmanager
def scratch_data():
    with tempfile.TemporaryDirectory(prefix="scratch-", dir=bench_folder()) as folder:
        yield Path(folder)
