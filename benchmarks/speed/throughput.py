"""Moves a second in whole games, here and on two game frameworks, in alternating rounds.

Each round has its server to itself, freshly started and then warmed up. Each build of ours keeps
its data from round to round, and Postgres must hold exactly the moves that were acknowledged.
"""

from contextlib import nullcontext
from functools import partial
from statistics import median
from typing import NamedTuple

from benchmarks.speed.builds import WORKING_TREE
from benchmarks.speed.deals import winning_deals
from benchmarks.speed.folders import scratch_data
from benchmarks.speed.node import generate, peer, run_in_peers
from benchmarks.speed.report import Figure, markdown, progress
from benchmarks.speed.rig import Rig
from benchmarks.speed.rounds import comparison, ratio, spread, turns
from pyramid_solitaire.cli.embedded.postgres import EmbeddedPostgres
from tests.support.stores import sql


class Other(NamedTuple):
    """A contender beside the builds as they are played by our own clients."""

    name: str
    key: str
    """What `peers/` calls it."""
    durable: bool = False


SHORT = Other("working-tree, short", "short", durable=True)
FRAMEWORKS = (
    Other("boardgame.io", "boardgame"),
    Other("Colyseus", "colyseus"),
    Other("durable Colyseus", "colyseus", durable=True),
)
PEER_STORED = "SELECT sum(version), count(*) FILTER (WHERE won) FROM peer_games"
PARTS = ("server", "postgres", "redis", "generator")
STORED = """
    SELECT sum(version), count(*) FILTER (WHERE end_reason = 'cleared')
    FROM games WHERE started_at > now() - interval '1 day'
"""


def measure(size):
    frameworks = FRAMEWORKS if size.peers else ()
    if frameworks:
        run_in_peers("node", "vectors.js")
    runs = {contender: [] for contender in (*size.builds, SHORT, *frameworks)}
    with scratch_data() as data:
        for contender in turns(list(runs), size.rounds):
            done, folder = runs[contender], data / contender.name.replace(",", "").replace(" ", "-")
            if contender in frameworks:
                _play_peer(contender, folder, done, size)
            else:
                key, build = ("short", WORKING_TREE) if contender is SHORT else ("ours", contender)
                with Rig(folder, deal_stock=0, build=build) as rig:
                    done.append(_play(key, rig, size))
                    check_stored(rig, done)
            progress(f"  {contender.name}: {_rate(done[-1]):,.0f} moves/s")
    yield from _findings(runs, size)


def _play_peer(framework, folder, done, size):
    store = EmbeddedPostgres(folder) if framework.durable else nullcontext()
    with store as postgres, peer(framework.key, postgres) as server:
        done.append(_play(framework.key, server, size))
        if postgres:
            assert tuple(sql(postgres.url, PEER_STORED)[0]) == _told(done)


def _told(runs):
    return tuple(sum(run.findings[what] for run in runs) for what in ("acknowledged", "won"))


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
    told, stored = _told(runs), tuple(rig.sql(STORED)[0])
    assert stored == told, f"Moves and wins: {told} were acknowledged, but {stored} are stored"
    assert rig.value("SHOW fsync") == rig.value("SHOW synchronous_commit") == "on"


def _findings(runs, size):
    headings = ("Server", "Moves/s (range)", "p99 ms", *(f"{part} µs" for part in PARTS))
    yield (
        f"Throughput on {size.sockets} sockets: medians of {size.rounds} rounds of"
        f" {size.seconds} s, with CPU time per move.\n\n"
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
    whole, short = rates.pop(WORKING_TREE), rates.pop(SHORT)
    yield Figure(f"Durable moves a second, {size.sockets} sockets", spread(whole))
    yield Figure("The same with `deal` and `short`", spread(short))
    for other, theirs in rates.items():
        is_short = getattr(other, "key", "") == "colyseus"
        against = f"{'Short' if is_short else 'Whole'} over {other.name} ({median(theirs):,.0f})"
        yield Figure(against, ratio(short if is_short else whole, theirs))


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
