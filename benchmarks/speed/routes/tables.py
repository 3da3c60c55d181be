"""Writes up the costs. Each line has a list of them for each build, one a round."""

from statistics import median

from benchmarks.speed.builds import WORKING_TREE
from benchmarks.speed.report import Figure, markdown
from benchmarks.speed.rounds import ratio
from benchmarks.speed.routes.meter import Cost
from benchmarks.speed.routes.scenarios.commands import PROGRAM

WHAT_IS_COUNTED = """\
Calls are made one at a time. Figures are for one call, and are medians of {rounds} rounds, but
commands, pictures, downloads and the deletion are made once.

- CPU is less what the idle service uses. "Others" are the solver, the drawing process or a command.
- Statements are as pg_stat_statements counts them, without those that the idle service runs. They
  include BEGIN and COMMIT, whose number is in brackets.
- A race of four is: create, three joins, start, the countdown and four resignations. It ends rated.
  Its moves, and reading its games, are not counted.
- The mix is: a deal, a resignation, /me, stats, the lists of games and of races, and a board."""


def worst_first(costs, beside):
    def row(line):
        ours = _middle(costs[line][WORKING_TREE])
        times = (ours.worker_us, ours.postgres_us, ours.others_us, ours.wait_us)
        cells = [line, *map(_microseconds, times), _statements(ours)]
        if done := costs[line].get(beside):
            theirs = _middle(done)
            cells += map(_microseconds, (theirs.worker_us, theirs.cpu_us))
            cells += [_statements(theirs), _worker_ratio(costs[line][WORKING_TREE], done)]
        return cells + [""] * (len(headings) - len(cells))

    headings = ["Line", "Worker, µs", "Postgres", "Others", "Wait", "Statements"]
    if beside:
        headings += [f"{beside.name}: worker", "All CPU", "Statements", "Ratio of the workers"]
    lines = sorted(costs, key=lambda line: -_middle(costs[line][WORKING_TREE]).cpu_us)
    commands = [line for line in lines if line.startswith(PROGRAM)]
    groups = ([line for line in lines if line not in commands], commands)
    return "\n\n".join(markdown(headings, map(row, group)) for group in groups if group)


def figures(total, by_build):
    for build, done in by_build.items():
        cost = _middle(done)
        spent = f"{cost.worker_us / 1000:.1f} ms; {_statements(cost)}"
        yield Figure(f"{total}, {build.name}: worker's CPU; statements", spent)
        if build != WORKING_TREE:
            compared = _worker_ratio(by_build[WORKING_TREE], done)
            yield Figure(f"{total}: worker's CPU over {build.name}'s", compared)


def statements_by_line(statements):
    lines = []
    for line, counts in statements.items():
        lines.append(line)
        lines += (f"  {n:.1f} x {' '.join(text.split())[:200]}" for text, n in counts.items())
    return "\n".join(lines)


def _middle(costs):
    return Cost(*map(median, zip(*costs, strict=True)))


def _microseconds(time):
    return f"{time:,.0f}" if time >= 1 else ""


def _statements(cost):
    every, control = (abs(round(n, 1)) for n in (cost.statements, cost.transaction_control))
    return f"{every:,g} ({control:,.0f})".removesuffix(" (0)")


def _worker_ratio(ours, theirs):
    """Nothing where the worker's part is lost in the noise of its background jobs."""
    ours, theirs = ([cost.worker_us for cost in done] for done in (ours, theirs))
    return ratio(ours, theirs) if min(*ours, *theirs) > 0 and len(ours) == len(theirs) else ""
