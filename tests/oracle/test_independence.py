import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).parent


def test_the_oracle_loads_no_code_of_the_service():
    modules = [f"tests.oracle.{path.stem}" for path in FOLDER.glob("[a-z]*.py")]
    script = f"import sys, {', '.join(modules)}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=FOLDER.parents[1]).split()
    assert b"tests.oracle.boards" in loaded
    assert b"pyramid_solitaire" not in loaded
