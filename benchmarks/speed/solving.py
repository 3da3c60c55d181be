"""The solver's own benchmark, in a process of its own."""

import subprocess
import sys

from benchmarks.speed.folders import ROOT
from benchmarks.speed.report import Figure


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
        yield Figure(f"Solver, passes {row['Passes']}: mean", f"{row['Mean ms']} ms")
    slowest = max(float(row["Max ms"]) for row in rows)
    yield Figure("Solver: slowest deal", f"{slowest:,.0f} ms")
