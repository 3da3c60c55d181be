"""Moves a second in whole games, here and on two game frameworks, in alternating rounds.

Each round has its server to itself, freshly started and then warmed up. Ours keeps its data from
round to round, and afterwards Postgres must hold exactly the moves that were acknowledged.
"""

from statistics import median

from benchmarks.speed.deals import winning_deals
from benchmarks.speed.node import generate, peer, run_in_peers
from benchmarks.speed.report import Figure, markdown, progress
from benchmarks.speed.rig import Rig, scratch_data

NAMES = {"ours": "Pyramid Solitaire", "boardgame": "boardgame.io", "colyseus": "Colyseus"}
LEAST_RATIOS = {"boardgame": 1.5, "colyseus": 0.6}
PARTS = ("server", "postgres", "redis", "generator")
STORED = """
    SELECT sum(version), count(*) FILTER (WHERE end_reason = 'cleared')
    FROM games WHERE started_at > now() - interval '1 day'
"""


def measure(size):
    runs = {name: [] for name in (NAMES if size.peers else ["ours"])}
    if size.peers:
        run_in_peers("node", "vectors.js")
    with scratch_data() as data:
        for _ in range(size.rounds):
            for name, done in runs.items():
                with Rig(data, deal_stock=0) if name == "ours" else peer(name) as server:
                    done.append(_play(name, server, size))
                    if name == "ours":
                        check_stored(server, done)
                progress(f"  {NAMES[name]}: {_rate(done[-1]):,.0f} moves/s")

    headings = ("Server", "Moves/s", "Range", "p99 ms", *(f"{part} µs" for part in PARTS))
    yield (
        f"Throughput on {size.sockets} sockets: medians of {size.rounds} rounds of"
        f" {size.seconds} s, with CPU time per move. The peers keep nothing on disk.\n\n"
        + markdown(headings, [_row(name, done) for name, done in runs.items()])
    )
    rates = {name: median(map(_rate, done)) for name, done in runs.items()}
    yield Figure(f"Durable moves a second, {size.sockets} sockets", f"{rates['ours']:,.0f}")
    for name, least in LEAST_RATIOS.items() if size.peers else ():
        ratio = rates["ours"] / rates[name]
        against = f"Against {NAMES[name]} ({rates[name]:,.0f}, in memory only)"
        yield Figure(against, f"{ratio:.2f} times", f"≥ {least} times", ratio >= least)


def _play(name, server, size):
    return generate(
        "games",
        server,
        size,
        contender=name,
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


def _rate(run):
    return run.findings["waits"]["count"] / run.findings["seconds"]


def _row(name, runs):
    rates = [_rate(run) for run in runs]
    costs = (
        median(1e6 * run.cpu_s(part) / run.findings["waits"]["count"] for run in runs)
        for part in PARTS
    )
    return (
        NAMES[name],
        f"{median(rates):,.0f}",
        f"{min(rates):,.0f} to {max(rates):,.0f}",
        f"{median(run.findings['waits']['p99'] for run in runs):.1f}",
        *(f"{cost:.0f}" if cost else "" for cost in costs),
    )
