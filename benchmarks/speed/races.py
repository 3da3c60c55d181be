"""Waits in races of four, in alternating spells with the solver calm and saturated."""

from benchmarks.speed.deals import hard_deals
from benchmarks.speed.node import generate
from benchmarks.speed.report import Figure, at_most, markdown
from benchmarks.speed.rig import Rig, scratch_data
from pyramid_solitaire.settings import Settings

ASKERS = Settings.model_fields["solver_queue"].default + 8
PARTS = ("server", "solver", "postgres", "redis", "generator")


def measure(size):
    deals = hard_deals(size.solved_deals)
    with scratch_data() as data, Rig(data, size.deal_stock) as rig:
        run = generate(
            "races",
            rig,
            size,
            players=size.racers,
            pace_ms=size.pace_ms,
            head_start=size.head_start,
            rounds=size.race_rounds,
            seconds=size.race_seconds,
            warm_up_s=size.warm_up_s,
            askers=ASKERS,
            hard_deals=deals,
            reviewed_games=size.reviewed_games,
        )
    calm, busy = (_column(run, spell, size) for spell in ("calm", "busy"))
    yield (
        f"{size.racers:,} racers, each moving every {size.pace_ms} ms except between races.\n\n"
        + markdown(("", "Solver calm", "Solver saturated"), [(k, calm[k], busy[k]) for k in calm])
    )
    calm, busy = run.findings["calm"], run.findings["busy"]
    before, after = calm["acknowledgements"]["p99"], busy["acknowledgements"]["p99"]
    yield at_most(f"{size.racers:,} racers: p99 acknowledgement", before, 50, "ms")
    yield at_most("p99 until a rival sees the move", calm["sightings"]["p99"], 200, "ms")
    assert busy["refused"], "The solver never refused a job, so it was not saturated"
    assert busy["advised"], "The solver never answered"
    yield Figure(
        "p99 acknowledgement with the solver saturated",
        f"{after:.1f} ms, {after / before:.2f} times",
        "≤ 2 times",
        after <= 2 * before,
    )


def _column(run, spell, size):
    found = run.findings[spell]

    def spread(name):
        return " / ".join(f"{found[name][which]:.1f}" for which in ("p50", "p99", "max"))

    return {
        "Moves a second": f"{found['sent'] / (size.race_rounds * size.race_seconds):,.0f}",
        "Acknowledged, ms (p50 / p99 / max)": spread("acknowledgements"),
        "Seen by a rival, ms": spread("sightings"),
        "Generator's own lateness, included above, ms": spread("lateness"),
        "Races finished": found["finished"],
        "New lobbies refused with 503": found["lobbies_refused"],
        "Hints and reviews answered": found["advised"],
        "Hints and reviews refused with 503": found["refused"],
        **{f"Share of a core: {part}": f"{run.share_of_core(part, spell):.0%}" for part in PARTS},
    }
