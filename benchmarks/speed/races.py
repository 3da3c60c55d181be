"""Waits in races of four, for a spell with the solver calm and then one with it saturated.

Each round has a new server on new data, since races left open would end during a later round.
"""

from dataclasses import replace
from functools import partial
from statistics import median
from typing import NamedTuple

from benchmarks.speed.builds import WORKING_TREE
from benchmarks.speed.deals import hard_deals
from benchmarks.speed.folders import scratch_data
from benchmarks.speed.node import generate
from benchmarks.speed.report import Figure, markdown, progress
from benchmarks.speed.rig import Rig
from benchmarks.speed.rounds import comparison, ratio, spread, turns
from pyramid_solitaire.settings import Settings

ASKERS = Settings.model_fields["solver_queue"].default + 8
PARTS = ("server", "solver", "postgres", "redis", "generator")
SPELLS = {"calm": "solver calm", "busy": "solver saturated"}
WAITS = {"acknowledgements": "acknowledged", "sightings": "seen by a rival"}


class _Format(NamedTuple):
    name: str


def measure(size):
    deals = hard_deals(size.solved_deals) if size.saturate else []
    runs = {build: [] for build in size.builds}
    for build in turns(size.builds, size.rounds):
        with scratch_data() as data, Rig(data, size.deal_stock, build) as rig:
            run = race(rig, size, deals)
        runs[build].append(run)
        progress(f"  {build.name}: p99 {_p99('calm', 'acknowledgements', run):.1f} ms")
    yield from _findings(runs, size)


def measure_parties(size):
    size = replace(size, saturate=False, rounds=size.rounds + size.rounds % 2)
    runs = {_Format("party"): [], _Format("single"): []}
    for format in turns(list(runs), size.rounds):
        with scratch_data() as data, Rig(data, size.deal_stock) as rig:
            run = race(rig, size, deals=[], parties=format.name == "party")
        runs[format].append(run)
        progress(f"  {format.name}: p99 {_p99('calm', 'acknowledgements', run):.1f} ms")
    yield _table(runs, ["calm"], size)
    quantities = _quantities(["calm"])
    yield comparison(runs, quantities)
    for name, read, _ in quantities:
        parties, singles = (list(map(read, done)) for done in runs.values())
        yield Figure(f"Parties over single races: {name}", ratio(parties, singles))


def race(rig, size, deals, parties=False):
    run = generate(
        "races",
        rig,
        size,
        players=size.racers,
        pace_ms=size.pace_ms,
        head_start=size.head_start,
        seconds=size.race_seconds,
        warm_up_s=size.warm_up_s,
        saturate=size.saturate,
        parties=parties,
        askers=ASKERS,
        hard_deals=deals,
        reviewed_games=size.reviewed_games,
    )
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
    }
    names = next(iter(columns.values()))
    rows = [(name, *(column[name] for column in columns.values())) for name in names]
    return (
        f"{size.racers:,} racers, each moving every {size.pace_ms} ms except between races:"
        f" medians of {size.rounds} rounds, with spells of {size.race_seconds} s.\n\n"
        + markdown(("", *columns), rows)
    )


def _quantities(spells):
    return [
        (f"p99 until {words}, {SPELLS[spell]}, ms", partial(_p99, spell, wait), 1)
        for spell in spells
        for wait, words in WAITS.items()
    ]


def _findings(runs, size):
    spells = list(SPELLS) if size.saturate else ["calm"]
    yield _table(runs, spells, size)
    quantities = _quantities(spells)
    if size.beside:
        yield comparison(runs, quantities)
    ours = runs[WORKING_TREE]
    for name, read, digits in quantities:
        yield Figure(f"{size.racers:,} racers: {name}", spread(list(map(read, ours)), digits))
    if size.saturate:
        calm, busy = ([_p99(spell, "acknowledgements", run) for run in ours] for spell in spells)
        yield Figure("p99 until acknowledged, saturated over calm", ratio(busy, calm))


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
