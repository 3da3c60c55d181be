"""Waits in races of four, for a spell with the solver calm and then one with it saturated.

Each round has a new server on new data, since races left open would end during a later round.
Postgres must then hold exactly the moves and the finishes that the racers were told of.
"""

from dataclasses import replace
from functools import partial
from statistics import median
from typing import NamedTuple

from benchmarks.speed.builds import WORKING_TREE
from benchmarks.speed.deals import hard_deals, winning_deals
from benchmarks.speed.folders import scratch_data
from benchmarks.speed.node import generate, peer
from benchmarks.speed.report import Figure, markdown, progress
from benchmarks.speed.rig import Rig
from benchmarks.speed.rounds import comparison, ratio, ratios, spread, turns
from pyramid_solitaire.cli.embedded.postgres import EmbeddedPostgres
from pyramid_solitaire.settings import Settings
from tests.support.stores import sql

ASKERS = Settings.model_fields["solver_queue"].default + 8
PARTS = ("server", "solver", "postgres", "redis", "generator")
SPELLS = {"calm": "solver calm", "busy": "solver saturated"}
WAITS = {"acknowledgements": "acknowledged", "sightings": "seen by a rival"}
STORED = """
    SELECT (SELECT sum(version) FROM games WHERE race_code IS NOT NULL),
        (SELECT count(*) FROM races WHERE finished_at IS NOT NULL)
"""
PEER_STORED = "SELECT (SELECT sum(version) FROM peer_games), (SELECT count(*) FROM peer_races)"


class _Contender(NamedTuple):
    name: str


COLYSEUS = _Contender("durable Colyseus")


def measure(size):
    deals = hard_deals(size.solved_deals) if size.saturate else []
    runs = {contender: [] for contender in (*size.builds, *[COLYSEUS] * size.peers)}
    for contender in turns(list(runs), size.rounds):
        with scratch_data() as data:
            if contender is COLYSEUS:
                run = race_on_colyseus(data, size)
            else:
                with Rig(data, size.deal_stock, contender) as rig:
                    run = race(rig, size, deals)
                    _check_stored(rig.sql(STORED), run)
        runs[contender].append(run)
        progress(f"  {contender.name}: p99 {_p99('calm', 'acknowledgements', run):.1f} ms")
    yield from _findings(runs, size)


def measure_parties(size):
    size = replace(size, saturate=False, rounds=size.rounds + size.rounds % 2)
    runs = {_Contender("party"): [], _Contender("single"): []}
    for format in turns(list(runs), size.rounds):
        with scratch_data() as data, Rig(data, size.deal_stock) as rig:
            run = race(rig, size, deals=[], parties=format.name == "party")
        runs[format].append(run)
        progress(f"  {format.name}: p99 {_p99('calm', 'acknowledgements', run):.1f} ms")
    yield _table(runs, ["calm"], size)
    quantities = _quantities(["calm"])
    yield comparison(runs, quantities)
    yield from ratios("Parties over single races", runs, quantities)


def race_on_colyseus(data, size):
    """It has no solver, so its deals are found beforehand and it has only the calm spell."""
    deals = [
        {"seed": one["seed"], "passes": one["passes"]} for one in winning_deals(size.solved_deals)
    ]
    with EmbeddedPostgres(data) as postgres, peer("colyseus", postgres) as server:
        run = _generate(server, replace(size, saturate=False), colyseus=True, deals=deals)
        _check_stored(sql(postgres.url, PEER_STORED), run)
    return run


def _check_stored(rows, run):
    told, stored = run.findings["told"], list(rows[0])
    assert stored == told, f"Moves and finishes: {told} were acknowledged, but {stored} are stored"


def _generate(server, size, **plan):
    return generate(
        "races",
        server,
        size,
        players=size.racers,
        pace_ms=size.pace_ms,
        head_start=size.head_start,
        seconds=size.race_seconds,
        warm_up_s=size.warm_up_s,
        saturate=size.saturate,
        **plan,
    )


def race(rig, size, deals, parties=False):
    advice = {"askers": ASKERS, "hard_deals": deals, "reviewed_games": size.reviewed_games}
    run = _generate(rig, size, parties=parties, **advice)
    if size.saturate:
        busy = run.findings["busy"]
        assert busy["refused"], "The solver never refused a job, so it was not saturated"
        assert busy["advised"], "The solver never answered"
    return run


def _table(runs, spells, size):
    columns = {
        f"{contender.name}, {SPELLS[spell]}": _column(done, spell, size)
        for spell in spells
        for contender, done in runs.items()
        if spell in done[0].findings
    }
    names = next(iter(columns.values()))
    rows = [(name, *(column[name] for column in columns.values())) for name in names]
    return (
        f"{size.racers:,} racers, each moving every {size.pace_ms} ms except between races:"
        f" medians of {size.rounds} rounds, with spells of {size.race_seconds} s.\n\n"
        + markdown(("", *columns), rows)
    )


def _quantities(spells):
    waits = [
        (f"p99 until {words}, {SPELLS[spell]}, ms", partial(_p99, spell, wait), 1)
        for spell in spells
        for wait, words in WAITS.items()
    ]
    costs = [
        (f"{whose} CPU a move, {SPELLS['calm']}, µs", partial(_cpu_us, part), 0)
        for part, whose in (("server", "the server's"), ("postgres", "Postgres's"))
    ]
    return waits + costs


def _findings(runs, size):
    spells = list(SPELLS) if size.saturate else ["calm"]
    yield _table(runs, spells, size)
    quantities = _quantities(spells)
    for other in list(runs)[1:]:
        pair = {contender: runs[contender] for contender in (WORKING_TREE, other)}
        compared = _quantities(["calm"]) if other is COLYSEUS else quantities
        yield comparison(pair, compared)
        yield from ratios(f"Races over {other.name}", pair, compared)
    ours = runs[WORKING_TREE]
    for name, read, digits in quantities:
        yield Figure(f"{size.racers:,} racers: {name}", spread(list(map(read, ours)), digits))
    if size.saturate:
        calm, busy = ([_p99(spell, "acknowledgements", run) for run in ours] for spell in spells)
        yield Figure("p99 until acknowledged, saturated over calm", ratio(busy, calm))


def _cpu_us(part, run):
    """All of its work is counted: opening and ending races too."""
    return 1e6 * run.cpu_s(part, "calm") / run.findings["calm"]["sent"]


def _p99(spell, wait, run):
    return run.findings[spell][wait]["p99"]


def _column(runs, spell, size):
    def count(name, per=1):
        return f"{median(run.findings[spell][name] for run in runs) / per:,.0f}"

    def waits(name):
        return " / ".join(
            f"{median(run.findings[spell][name][which] for run in runs):.1f}"
            for which in ("p50", "p99", "max")
        )

    def share(part):
        return f"{median(run.share_of_core(part, spell) for run in runs):.0%}"

    return {
        "Moves a second": count("sent", per=size.race_seconds),
        "Acknowledged, ms (p50 / p99 / max)": waits("acknowledgements"),
        "Seen by a rival, ms": waits("sightings"),
        "Generator's own lateness, included above, ms": waits("lateness"),
        "Races finished": count("finished"),
        "New lobbies refused with 503": count("lobbies_refused"),
        "Hints and reviews answered": count("advised"),
        "Hints and reviews refused with 503": count("refused"),
        **{f"Share of a core: {part}": share(part) for part in PARTS},
    }
