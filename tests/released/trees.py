"""A source tree with a Python that has it installed: this one, or a released commit's."""

import io
import os
import shutil
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path

from tests.released.releases import FOLDER, ROOT

SDK_SOURCE = "clients/python/src"


@dataclass(frozen=True)
class Tree:
    root: Path
    python: Path

    @property
    def command(self):
        """Its `pyramid-solitaire`."""
        return (str(self.python), "-m", "pyramid_solitaire")

    def run(self, script, *arguments, first_on_path=None):
        """What a file of `scripts/` prints, when all that it imports comes from this tree."""
        path = os.pathsep.join(str(entry) for entry in (first_on_path, self.root) if entry)
        words = [self.python, "-P", FOLDER / "scripts" / script, *arguments]
        return _output(words, cwd=self.root, env=os.environ | {"PYTHONPATH": path}).decode()


THIS_TREE = Tree(ROOT, Path(sys.executable))


def tree_of(commit):
    """The commit with the dependencies that it pinned, kept in `.tools/` for the next run."""
    root = ROOT / ".tools/released" / commit
    tree = Tree(root, root / ".venv/bin/python")
    installed = root / ".venv/.installed"
    if not installed.exists():
        shutil.rmtree(root, ignore_errors=True)
        with zipfile.ZipFile(io.BytesIO(git("archive", "--format=zip", commit))) as archive:
            archive.extractall(root)
        uv = shutil.which("uv") or ROOT / ".tools/bin/uv"
        _output([uv, "venv", "--python", sys.executable, ".venv"], cwd=root)
        wanted = ["--constraints", "constraints.txt", "-e", ".", "-e", "clients/python"]
        _output([uv, "pip", "install", "--python", tree.python, *wanted], cwd=root)
        installed.touch()
    return tree


def sdk_of(commit):
    """The SDK as a ZIP archive that Python can import from."""
    return git("archive", "--format=zip", f"{commit}:{SDK_SOURCE}")


def git(*arguments):
    return _output(["git", *arguments], cwd=ROOT)


def _output(words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, check=False, **options)
    assert done.returncode == 0, f"{' '.join(map(str, words))} failed:\n{done.stderr.decode()}"
    return done.stdout
