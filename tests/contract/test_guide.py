"""The commands that the guide and the README show, run against the real service."""

import os
import re
import shutil
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tests.contract.documents import DOCS
from tests.support.stage import staged

USUAL_URL = "http://127.0.0.1:8000"
needs_curl = pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")


@pytest.fixture(scope="module")
def stage():
    with staged(lambda: datetime.now(UTC)) as stage:
        yield stage


def run(script, stage, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-euc", script.replace(USUAL_URL, stage.url)],
        cwd=folder,
        env={"PATH": path},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@needs_curl
def test_the_guides_commands_print_what_it_says(stage, tmp_path):
    guide = (DOCS / "guide.md").read_text("utf-8")
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", guide, re.S | re.M)
    (program,) = [text for kind, text in blocks if kind == "python"]
    (tmp_path / "racer.py").write_text(program)
    printed = run("".join(text for kind, text in blocks if kind == "sh"), stage, tmp_path)
    promised = [line for kind, text in blocks if kind == "text" for line in text.splitlines()]
    assert len(promised) > 5
    at = 0
    for line in promised:
        found = re.compile(".*?".join(map(re.escape, line.split("…")))).search(printed, at)
        assert found, f"{line}\nis not in\n{printed[at:]}"
        at = found.end()


@needs_curl
def test_the_readmes_calls_deal_a_game_and_read_a_board(stage, tmp_path):
    readme = (DOCS.parent / "README.md").read_text("utf-8")
    printed = run(re.search(r"^```sh\n(API=.*?)^```", readme, re.S | re.M)[1], stage, tmp_path)
    assert '"seed":"pizza-night"' in printed
    assert '"board":"fastest"' in printed
