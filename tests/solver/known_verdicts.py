"""Tables of decks whose verdicts are known from other solvers."""

import csv


def read_known_verdicts(path):
    """Rows keyed by the header: `deck`, and the verdict under `1`, `3` and `unlimited`."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))
