"""Measures the service through its public API, on embedded stores with fsync on.

With no NAME, every measure runs. Use a quiet machine: the load is made on it too.
"""

import signal
import time
from dataclasses import replace
from pathlib import Path

import click

from benchmarks.speed import (
    big_race,
    boards,
    busy_boards,
    clubs,
    elsewhere,
    idle,
    misbehaving,
    races,
    routes,
    solving,
    space,
    start_up,
    throughput,
)
from benchmarks.speed.builds import export
from benchmarks.speed.machine import describe_machine
from benchmarks.speed.report import Figure, markdown, progress
from benchmarks.speed.sizes import FULL, QUICK

MEASURES = {
    "throughput": throughput.measure,
    "races": races.measure,
    "routes": routes.measure,
    "parties": races.measure_parties,
    "big-race": big_race.measure,
    "elsewhere": elsewhere.measure,
    "misbehaving": misbehaving.measure,
    "idle": idle.measure,
    "boards": boards.measure,
    "busy-boards": busy_boards.measure,
    "clubs": clubs.measure,
    "space": space.measure,
    "solver": solving.measure,
    "start-up": start_up.measure,
}
COMPARED = {
    "throughput", "races", "routes", "big-race", "elsewhere", "idle", "busy-boards", "space",
}  # fmt: skip


@click.command(help=__doc__, epilog=f"Measures: {', '.join(MEASURES)}.")
@click.argument("names", nargs=-1, type=click.Choice(list(MEASURES)), metavar="[NAME]...")
@click.option("--quick", is_flag=True, help="Small sizes, to try it out.")
@click.option("--no-peers", is_flag=True, help="Measure throughput and races without the peers.")
@click.option(
    "--against",
    multiple=True,
    type=click.Choice(list(throughput.OTHERS)),
    help="Of throughput's other contenders, only this one. May be repeated.",
)
@click.option("--calm-only", is_flag=True, help="Skip the races' spells with the solver saturated.")
@click.option(
    "--beside",
    metavar="COMMIT",
    help="Measure that commit too, in turns with the working tree.",
)
@click.option(
    "--rounds",
    type=click.IntRange(min=1),
    help="Of throughput, races and parties: 3, or 4 where two take turns, which is fairer.",
)
@click.option(
    "--decks",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A TSV of decks and verdicts for the solver, in place of seeded deals.",
)
@click.option(
    "--client", default="", metavar="WORDS", help="Only the misbehaving clients so titled."
)
@click.option(
    "--lines",
    multiple=True,
    type=click.Choice(["all", *routes.SCENARIOS]),
    help="Only this group of the routes' lines. May be repeated. --quick takes the first three.",
)
@click.option(
    "--on",
    multiple=True,
    type=click.Choice(routes.SERVICES),
    help="Measure routes only on this service. --quick takes the empty one.",
)
@click.option("--games", type=click.IntRange(min=400), help="The size of the filled history.")
@click.option("--sql", is_flag=True, help="List the statements of each of the routes' lines.")
def main(
    names, quick, no_peers, against, calm_only, beside, rounds, decks, client, lines, on, games, sql
):
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that its servers are stopped.
    if beside and names and not COMPARED.intersection(names):
        raise click.UsageError(f"--beside compares only {', '.join(sorted(COMPARED))}.")
    size = QUICK if quick else FULL
    size = replace(
        size, peers=not no_peers, saturate=not calm_only, decks=decks, misbehaving=client
    )
    size = replace(size, lines=lines or size.lines, services=on or size.services, show_sql=sql)
    size = replace(size, filled_games=games or size.filled_games, against=against)
    if beside:
        size = replace(size, beside=export(beside), rounds=size.rounds + size.rounds % 2)
    if rounds:
        size = replace(size, rounds=rounds)
    machine = describe_machine()
    figures, failed = [], []
    for name in names or MEASURES:
        progress(f"{name}...")
        began = time.monotonic()
        try:
            for finding in MEASURES[name](size):
                if isinstance(finding, Figure):
                    figures.append(finding)
                else:
                    click.echo(f"{finding}\n")
        except Exception as error:  # The other measures' minutes are not thrown away.
            failed.append(name)
            progress(f"{name} failed: {error!r}")
        progress(f"{name} took {time.monotonic() - began:.0f} s")
    click.echo(markdown(("Measure", "Figure"), figures))
    click.echo(f"\n{machine}")
    if failed:
        raise click.ClickException(f"No figures from: {', '.join(failed)}")


if __name__ == "__main__":
    main(prog_name="python -m benchmarks.speed")
