"""What each route, socket message and command costs, in CPU time and in SQL statements.

Every build is running throughout, and they take turns at each scenario.
"""

import time
from collections import defaultdict
from contextlib import ExitStack
from math import ceil

from benchmarks.speed.builds import WORKING_TREE
from benchmarks.speed.report import progress
from benchmarks.speed.rounds import turns
from benchmarks.speed.routes import tables
from benchmarks.speed.routes.calls import RefusedError
from benchmarks.speed.routes.meter import Cost
from benchmarks.speed.routes.scenarios import SCENARIOS
from benchmarks.speed.routes.world import open_world

SERVICES = ("empty", "history")
IDLE_S = 5.5
"""Longer than the pause of any frequent background job."""


def measure(size):
    scenarios = {name: each for name, each in SCENARIOS.items() if {name, "all"} & {*size.lines}}
    totals = [scenario.total for scenario in scenarios.values() if scenario.total]
    for service in size.services:
        games = size.filled_games if service == "history" else 0
        where = f"the heavy player among {games:,} games" if games else "an empty service"
        costs = defaultdict(lambda: defaultdict(list))
        with ExitStack() as stack:
            worlds = {build: stack.enter_context(open_world(build, games)) for build in size.builds}
            _learn_idling([world.meter for world in worlds.values()])
            for name, scenario in scenarios.items():
                progress(f"  {service}: {name}")
                for build, line, cost in _rounds(scenario, worlds, size):
                    costs[line][build].append(cost)
        if size.show_sql:
            yield tables.statements_by_line(worlds[WORKING_TREE].statements)
        yield f"For {where}, worst first.\n\n{tables.worst_first(costs, size.beside)}"
        for total in totals:
            yield from tables.figures(f"{total}, for {where}", costs[total])
    yield tables.WHAT_IS_COUNTED.format(rounds=size.rounds)


def _learn_idling(meters):
    time.sleep(0.5)
    starts = [meter.read() for meter in meters]
    time.sleep(IDLE_S)
    for meter, start in zip(meters, starts, strict=True):
        meter.learn_idling_since(start)


def _rounds(scenario, worlds, size):
    copies, rounds = (1, 1) if scenario.once else (ceil(size.calls * scenario.share), size.rounds)
    if not scenario.once:
        for world in worlds.values():
            _round(world, scenario, copies=1)  # Prepares its statements.
    for build in turns(size.builds, rounds):
        for line, cost in _round(worlds[build], scenario, copies).items():
            yield build, line, cost


def _round(world, scenario, copies):
    """Each line's mean cost, and the scenario's total."""
    steps = defaultdict(list)
    try:
        for line, cost in world.play(scenario, copies):
            steps[line].append(cost)
    except RefusedError as error:
        if world.rig.build == WORKING_TREE or scenario.total:
            raise
        progress(f"  {world.rig.build.name} stops early, perhaps for want of a route: {error}")
    lines = {line: sum(costs, Cost()) / len(costs) for line, costs in steps.items()}
    if scenario.total:
        lines[scenario.total] = sum((cost for costs in steps.values() for cost in costs), Cost())
    return lines
