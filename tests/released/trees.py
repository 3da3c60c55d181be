"""A released commit, installed with the dependencies that it pinned. It needs the git history."""

import io
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]


def installed(commit):
    """The commit's source tree, which is kept in `.tools/` for the next run."""
    tree = ROOT / ".tools/released" / commit
    done = tree / ".venv/.installed"
    if not done.exists():
        shutil.rmtree(tree, ignore_errors=True)
        archive = subprocess.check_output(["git", "archive", "--format=zip", commit], cwd=ROOT)
        zipfile.ZipFile(io.BytesIO(archive)).extractall(tree)
        uv = shutil.which("uv") or ROOT / ".tools/bin/uv"
        subprocess.check_call([uv, "venv", "--quiet", "--python", sys.executable], cwd=tree)
        wanted = ["--constraints", "constraints.txt", "-e", ".", "-e", "clients/python", "pytest"]
        install = [uv, "pip", "install", "--quiet", "--python", python_of(tree), *wanted]
        subprocess.check_call(install, cwd=tree)
        done.touch()
    return tree


def python_of(tree):
    return tree / ".venv/bin/python"


def command_of(commit):
    """The commit's `pyramid-solitaire`."""
    return python_of(installed(commit)), "-m", "pyramid_solitaire"
