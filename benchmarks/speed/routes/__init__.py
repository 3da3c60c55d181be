"""What each call costs: the real worker's CPU, and the statements that Postgres counts.

Every build is running throughout, and they take turns at each scenario.
"""

import time
from collections import defaultdict
from contextlib import ExitStack
from math import ceil
from statistics import median

from benchmarks.speed.builds import WORKING_TREE
from benchmarks.speed.report import Figure, markdown, progress
from benchmarks.speed.rounds import ratio, turns
from benchmarks.speed.routes.meter import Cost
from benchmarks.speed.routes.scenarios import SCENARIOS
from benchmarks.speed.routes.world import open_world

IDLE_S = 5.5
"""Longer than the pause of any frequent background job."""
COUNTED = """\
Calls are made one at a time, and these are medians of {rounds} rounds. CPU is less what the idle \
service uses. Statements are as pg_stat_statements counts them, without those that the idle \
service runs. They include BEGIN and COMMIT, whose number is in brackets.

- A race of four: create, three joins, start, the countdown and four resignations. Its moves, and \
reading its games, are not counted. It ends rated.
- The mix: a deal, a resignation, /me, stats, the lists of games and of races, and a board.\
"""


def measure(size):
    scenarios = {name: SCENARIOS[name] for name in size.scenarios or SCENARIOS}
    with ExitStack() as stack:
        worlds = {build: stack.enter_context(open_world(build)) for build in size.builds}
        _learn_idling([world.meter for world in worlds.values()])
        costs = defaultdict(lambda: defaultdict(list))
        for name, scenario in scenarios.items():
            progress(f"  {name}")
            copies = ceil(size.calls * scenario.share)
            for build, world in worlds.items():
                for line, _, statements in world.play(scenario, 1):  # This warms it up too.
                    if size.show_sql and build == WORKING_TREE:
                        yield _listing(line, statements)
            for build in turns(size.builds, size.rounds):
                for line, cost in _round(worlds[build], scenario, copies).items():
                    costs[line][build].append(cost)
    yield COUNTED.format(rounds=size.rounds)
    yield _table(costs, size)
    for total in filter(None, (scenario.total for scenario in scenarios.values())):
        yield from _figures(total, costs[total], size)


def _learn_idling(meters):
    time.sleep(0.5)
    starts = [meter.read() for meter in meters]
    time.sleep(IDLE_S)
    for meter, start in zip(meters, starts, strict=True):
        meter.learn_idling_since(start)


def _round(world, scenario, copies):
    steps = defaultdict(list)
    for line, cost, _ in world.play(scenario, copies):
        steps[line].append(cost)
    lines = {line: sum(costs, Cost()) / len(costs) for line, costs in steps.items()}
    if scenario.total:
        lines[scenario.total] = sum((cost for costs in steps.values() for cost in costs), Cost())
    return lines


def _listing(line, statements):
    texts = (f"  {count} x {' '.join(text.split())[:200]}" for text, count in statements.items())
    return "\n".join([line, *texts])


def _middle(costs):
    return Cost(*map(median, zip(*costs, strict=True)))


def _statements(cost):
    every, control = (abs(round(n, 1)) for n in (cost.statements, cost.transaction_control))
    return f"{every:g} ({control:.0f})".removesuffix(" (0)")


def _worker_ratio(by_build):
    return ratio(*([max(cost.worker_us, 1) for cost in done] for done in by_build.values()))


def _table(costs, size):
    def row(line, by_build):
        ours, *theirs = map(_middle, by_build.values())
        cells = [line, f"{ours.worker_us:,.0f}", f"{ours.postgres_us:,.0f}", _statements(ours)]
        for other in theirs:
            cells += [f"{other.worker_us:,.0f}", _statements(other), _worker_ratio(by_build)]
        return cells

    headings = ["Line", "Worker, µs", "Postgres, µs", "Statements"]
    if size.beside:
        headings += [f"{size.beside.name}: worker, µs", "Statements", "Worker's ratio"]
    return markdown(headings, [row(*item) for item in costs.items()])


def _figures(total, by_build, size):
    for build, done in by_build.items():
        cost = _middle(done)
        spent = f"{cost.worker_us / 1000:.1f} ms; {_statements(cost)}"
        yield Figure(f"{total}, {build.name}: worker's CPU; statements", spent)
    if size.beside:
        yield Figure(f"{total}: worker's CPU over {size.beside.name}'s", _worker_ratio(by_build))
