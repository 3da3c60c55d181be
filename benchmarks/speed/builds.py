"""The copies of the service that can be measured: the working tree, and any commit."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import click

from benchmarks.speed.folders import ROOT, bench_folder
from benchmarks.speed.report import progress


class Build(NamedTuple):
    name: str
    python: Path
    """Of an environment in which this copy is installed."""

    @property
    def command(self):
        return self.python, "-m", "pyramid_solitaire"

    def has_schema(self, revision):
        sources = ROOT if self == WORKING_TREE else self.python.parents[2]
        return any(sources.glob(f"migrations/versions/{revision}_*.py"))


WORKING_TREE = Build("working-tree", Path(sys.executable))


def export(revision):
    """That commit with its own pinned packages, on this Python. Kept for the next run."""
    commit = _commit_of(revision)
    folder = bench_folder() / f"commit-{commit[:12]}"
    build = Build(commit[:7], folder / ".venv/bin/python")
    stamp, interpreter = folder / "built-for", f"{sys.base_prefix}\n{sys.version}"
    if not stamp.exists() or stamp.read_text() != interpreter:
        progress(f"Installing {build.name} in {folder}")
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
        _uv(folder, "venv", "--python", sys.executable, ".venv")
        # Editable, as the working tree is. A wheel would build the web client too.
        pinned = ("--constraints", "constraints.txt", "--editable", ".")
        _uv(folder, "pip", "install", "--python", build.python, *pinned)
        stamp.write_text(interpreter)
    return build


def _commit_of(revision):
    command = ["git", "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}"]
    found = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    if found.returncode:
        raise click.ClickException(f"This repository has no commit {revision}.")
    return found.stdout.strip()


def _uv(folder, *arguments):
    uv = shutil.which("uv", path=f"{os.environ['PATH']}{os.pathsep}{ROOT / '.tools/bin'}")
    if not uv:
        raise click.ClickException("Installing a commit needs uv, which `make bench` provides.")
    subprocess.run([uv, "--quiet", *arguments], cwd=folder, check=True)
