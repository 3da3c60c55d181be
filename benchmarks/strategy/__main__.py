"""Writes the figures that the web client's guide and FAQ show."""

import json
from pathlib import Path

import click

from benchmarks.strategy.measure import measure

MEASURED = Path(__file__).parents[2] / "clients/web/src/guide/measured.json"


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--deals", type=click.IntRange(min=100), default=20_000, help="Seeds to solve.")
@click.option(
    "--games",
    type=click.IntRange(min=2),
    default=5_000,
    help="The most winnable deals that each player plays in each pass mode.",
)
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), default=MEASURED)
def main(deals, games, output):
    figures = measure(deals, games)
    output.write_text(json.dumps(figures, indent=2) + "\n")
    for tip in figures["tips"]:
        cells = (
            "{:>11}: {points:+5.1f} ±{margin:.1f} {verdict:5}".format(passes, **effect)
            for passes, effect in tip["effect"].items()
        )
        click.echo(f"{tip['id']:24}{''.join(cells)}")
    click.echo(f"Wrote {output}")


if __name__ == "__main__":
    main()
