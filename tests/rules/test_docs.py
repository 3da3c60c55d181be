import re
import shutil
import subprocess
from pathlib import Path

import pytest

from pyramid_solitaire.rules import seed_hash, shuffle

RULES = Path(__file__).parents[2] / "docs/rules.md"


@pytest.mark.skipif(not shutil.which("sha256sum"), reason="sha256sum is not installed")
def test_the_documented_script_verifies_a_seed_hash_and_its_deck():
    script, seed = re.search(r"```sh\n(seed=(\S+).*?)```", RULES.read_text("utf-8"), re.S).groups()
    digest, _, *deck = subprocess.check_output(["bash", "-c", script], text=True).split()
    assert (digest, tuple(deck)) == (seed_hash(seed), shuffle(seed))
