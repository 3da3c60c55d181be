"""Runs Node and its tools."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
WITH_NODE = [sys.executable, ROOT / "tools/node.py"]


def run(folder, *command):
    done = subprocess.run(
        [*WITH_NODE, *command], cwd=folder, capture_output=True, text=True, timeout=240
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
