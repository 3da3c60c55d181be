"""Moves a second in whole games, here and on two game frameworks, in alternating rounds.

Each round has its server to itself, freshly started and then warmed up. Each build of ours keeps
its data from round to round, and Postgres must hold exactly the moves that were acknowledged.
"""

from functools import partial
from statistics import median
from typing import NamedTuple

from benchmarks.speed.builds import WORKING_TREE, Build
from benchmarks.speed.deals import winning_deals
from benchmarks.speed.folders import scratch_data
from benchmarks.speed.node import generate, peer, run_in_peers
from benchmarks.speed.report import Figure, markdown, progress
from benchmarks.speed.rig import Rig
from benchmarks.speed.rounds import comparison, ratio, spread, turns


class Framework(NamedTuple):
    name: str
    key: str
    """What `peers/` calls it."""


FRAMEWORKS = (Framework("boardgame.io", "boardgame"), Framework("Colyseus", "colyseus"))
PARTS = ("server", "postgres", "redis", "generator")
STORED = """
    SELECT sum(version), count(*) FILTER (WHERE end_reason = 'cleared')
    FROM games WHERE started_at > now() - interval '1 day'
"""


def measure(size):
    frameworks = FRAMEWORKS if size.peers else ()
    if frameworks:
        run_in_peers("node", "vectors.js")
    runs = {contender: [] for contender in (*size.builds, *frameworks)}
    with scratch_data() as data:
        for contender in turns(list(runs), size.rounds):
            done = runs[contender]
            if isinstance(contender, Build):
                with Rig(data / contender.name, deal_stock=0, build=contender) as rig:
                    done.append(_play("ours", rig, size))
                    check_stored(rig, done)
            else:
                with peer(contender.key) as server:
                    done.append(_play(contender.key, server, size))
            progress(f"  {contender.name}: {_rate(done[-1]):,.0f} moves/s")
    yield from _findings(runs, size)


def _play(key, server, size):
    return generate(
        "games",
        server,
        size,
        contender=key,
        deals=winning_deals(size.solved_deals),
        sockets=size.sockets,
        warm_up_s=size.warm_up_s,
        warm_up_moves=size.warm_up_moves,
        seconds=size.seconds,
    )


def check_stored(rig, runs):
    told = tuple(sum(run.findings[what] for run in runs) for what in ("acknowledged", "won"))
    stored = tuple(rig.sql(STORED)[0])
    assert stored == told, f"Moves and wins: {told} were acknowledged, but {stored} are stored"
    assert rig.value("SHOW fsync") == rig.value("SHOW synchronous_commit") == "on"


def _findings(runs, size):
    headings = ("Server", "Moves/s (range)", "p99 ms", *(f"{part} µs" for part in PARTS))
    yield (
        f"Throughput on {size.sockets} sockets: medians of {size.rounds} rounds of"
        f" {size.seconds} s, with CPU time per move. The peers keep nothing on disk.\n\n"
        + markdown(headings, [_row(contender.name, done) for contender, done in runs.items()])
    )
    if size.beside:
        quantities = [
            ("Moves a second", _rate, 0),
            ("CPU a move: worker, µs", partial(_cpu_us, "server"), 0),
            ("CPU a move: Postgres, µs", partial(_cpu_us, "postgres"), 0),
        ]
        yield comparison({build: runs[build] for build in size.builds}, quantities)
    rates = {contender: [_rate(run) for run in done] for contender, done in runs.items()}
    ours = rates.pop(WORKING_TREE)
    yield Figure(f"Durable moves a second, {size.sockets} sockets", spread(ours))
    for other, theirs in rates.items():
        storage = "durable" if isinstance(other, Build) else "in memory only"
        against = f"Times that of {other.name} ({median(theirs):,.0f}, {storage})"
        yield Figure(against, ratio(ours, theirs))


def _rate(run):
    return run.findings["waits"]["count"] / run.findings["seconds"]


def _cpu_us(part, run):
    return 1e6 * run.cpu_s(part) / run.findings["waits"]["count"]


def _row(name, runs):
    costs = (median(_cpu_us(part, run) for run in runs) for part in PARTS)
    return (
        name,
        spread([_rate(run) for run in runs]),
        f"{median(run.findings['waits']['p99'] for run in runs):.1f}",
        *(f"{cost:.0f}" if cost else "" for cost in costs),
    )
