"""Times the solver: CPU milliseconds a deal, from the dealt position to the written-out moves."""

from pathlib import Path
from statistics import fmean, median
from time import process_time

import click

from pyramid_solitaire.rules import Passes, Position, Verdict, parse_deck, parse_seed, shuffle
from pyramid_solitaire.solver import solve
from tests.solver.known_verdicts import read_known_verdicts


def time_solving(deck, passes):
    position = Position.deal(deck, passes)
    started = process_time()
    verdict, moves = solve(position)
    milliseconds = 1000 * (process_time() - started)
    if verdict is Verdict.WINNABLE and not position.play_all(moves).won:
        raise click.ClickException(f"the solution does not win {' '.join(deck)}")
    return verdict, milliseconds


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option(
    "--decks",
    "table",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A TSV with the columns deck, 1, 3 and unlimited, whose verdicts are checked as well.",
)
@click.option("--deals", type=click.IntRange(min=1), default=1500, help="Seeds, if no --decks.")
def main(table, deals):
    rows = read_known_verdicts(table) if table else []
    decks = [parse_deck(row["deck"]) for row in rows] or [
        shuffle(parse_seed(number)) for number in range(1, deals + 1)
    ]
    click.echo("| Passes | Decks | Winnable | Unknown | Mean ms | Median ms | Max ms |")
    click.echo("|---|---|---|---|---|---|---|")
    for passes in Passes:
        verdicts, times = zip(*(time_solving(deck, passes) for deck in decks), strict=True)
        if rows and list(verdicts) != [row[passes] for row in rows]:
            raise click.ClickException(f"the verdicts for {passes} passes differ from {table}")
        click.echo(
            f"| {passes} | {len(decks)} | {verdicts.count(Verdict.WINNABLE)} "
            f"| {verdicts.count(Verdict.UNKNOWN)} "
            f"| {fmean(times):.2f} | {median(times):.2f} | {max(times):.0f} |"
        )


if __name__ == "__main__":
    main()
