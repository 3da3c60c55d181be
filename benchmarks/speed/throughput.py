"""Moves a second in whole games, here and on two game frameworks, in alternating rounds.

Our builds deal on the socket and give short replies, as Colyseus does. Only boardgame.io is
compared with whole replies.

Each round has its server to itself, freshly started and then warmed up. Each build of ours keeps
its data from round to round, and Postgres must hold exactly the moves that were acknowledged.
"""

from contextlib import nullcontext
from functools import partial
from statistics import median
from typing import NamedTuple

from benchmarks.speed.builds import WORKING_TREE, Build
from benchmarks.speed.deals import winning_deals
from benchmarks.speed.folders import scratch_data
from benchmarks.speed.node import generate, peer, run_in_peers
from benchmarks.speed.report import Figure, markdown, progress
from benchmarks.speed.rig import Rig
from benchmarks.speed.rounds import comparison, ratios, spread, turns
from pyramid_solitaire.cli.embedded.postgres import EmbeddedPostgres
from tests.support.stores import sql


class Contender(NamedTuple):
    name: str
    key: str
    """What `peers/` calls it."""
    build: Build | None = None
    """None for a peer."""
    durable: bool = True


OURS = Contender(WORKING_TREE.name, "short", WORKING_TREE)
WHOLE = Contender(f"{WORKING_TREE.name} with whole replies", "whole", WORKING_TREE)
BOARDGAME = Contender("boardgame.io", "boardgame", durable=False)
DURABLE_COLYSEUS = Contender("durable Colyseus", "colyseus")
OTHERS = {
    "durable-colyseus": DURABLE_COLYSEUS,
    "colyseus": Contender("Colyseus", "colyseus", durable=False),
    "whole": WHOLE,
    "boardgame": BOARDGAME,
}
PEER_STORED = "SELECT sum(version), count(*) FILTER (WHERE won) FROM peer_games"
PARTS = ("server", "postgres", "redis", "generator")
STORED = """
    SELECT sum(version), count(*) FILTER (WHERE end_reason = 'cleared')
    FROM games WHERE started_at > now() - interval '1 day'
"""


def measure(size):
    builds = [Contender(build.name, "short", build) for build in size.builds]
    others = [OTHERS[name] for name in size.against or OTHERS]
    runs = {one: [] for one in (*builds, *others) if one.build or size.peers}
    if not all(contender.build for contender in runs):
        run_in_peers("node", "vectors.js")
    with scratch_data() as data:
        for contender in turns(list(runs), size.rounds):
            done, folder = runs[contender], data / contender.name.replace(" ", "-")
            if contender.build:
                with Rig(folder, deal_stock=0, build=contender.build) as rig:
                    done.append(_play(contender.key, rig, size))
                    check_stored(rig, done)
            else:
                _play_peer(contender, folder, done, size)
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
    quantities = [
        ("moves a second", _rate, 0),
        ("the server's CPU a move, µs", partial(_cpu_us, "server"), 1),
        ("p99, ms", _p99, 1),
    ]
    in_postgres = ("Postgres's CPU a move, µs", partial(_cpu_us, "postgres"), 1)
    for ours in filter(runs.__contains__, (OURS, WHOLE)):
        rates = spread([_rate(run) for run in runs[ours]])
        yield Figure(f"Durable moves a second, {ours.key} replies, {size.sockets} sockets", rates)
    for other in runs:
        ours = WHOLE if other is BOARDGAME else OURS
        if ours in runs and other.build != WORKING_TREE:
            pair = {ours: runs[ours], other: runs[other]}
            compared = [*quantities, in_postgres] if other.durable else quantities
            yield comparison(pair, compared)
            yield from ratios(f"{ours.key.title()} over {other.name}", pair, quantities)


def _p99(run):
    return run.findings["waits"]["p99"]


def _rate(run):
    return run.findings["waits"]["count"] / run.findings["seconds"]


def _cpu_us(part, run):
    return 1e6 * run.cpu_s(part) / run.findings["waits"]["count"]


def _row(name, runs):
    costs = (median(_cpu_us(part, run) for run in runs) for part in PARTS)
    return (
        name,
        spread([_rate(run) for run in runs]),
        f"{median(map(_p99, runs)):.1f}",
        *(f"{cost:.0f}" if cost else "" for cost in costs),
    )
