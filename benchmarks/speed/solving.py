"""The solver's own benchmark, held to its targets."""

import subprocess
import sys

from benchmarks.speed.report import at_most
from benchmarks.speed.rig import ROOT

MOST_MEAN_MS = {"1": 20, "3": 8, "unlimited": 3}


def measure(size):
    source = (
        ["--decks", size.decks.resolve()] if size.decks else ["--deals", str(size.solver_deals)]
    )
    command = [sys.executable, "-m", "benchmarks.solver", *source]
    table = subprocess.check_output(command, cwd=ROOT, text=True).strip()
    yield f"The solver on {size.decks.name if size.decks else 'seeded deals'}.\n\n{table}"
    headings, _, *lines = (line.strip("| ").split(" | ") for line in table.splitlines())
    rows = [dict(zip(headings, line, strict=True)) for line in lines]
    for row in rows:
        passes, mean = row["Passes"], float(row["Mean ms"])
        yield at_most(f"Solver, passes {passes}: mean", mean, MOST_MEAN_MS[passes], "ms", digits=2)
    slowest = max(float(row["Max ms"]) for row in rows)
    yield at_most("Solver: slowest deal", slowest, 1000, "ms", digits=0)
