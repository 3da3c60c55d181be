"""The `solve` command."""

import sys
from typing import BinaryIO

import click

from pyramid_solitaire import solver
from pyramid_solitaire.cli.deck_files import read_decks
from pyramid_solitaire.rules import (
    Deck,
    MalformedError,
    Passes,
    Position,
    Verdict,
    parse_passes,
    parse_seed,
    shuffle,
)
from pyramid_solitaire.rules.errors import quoted

# No player is kept waiting here, so the search may go on for longer than it does for a hint.
_BUDGET = 10 * solver.DEFAULT_BUDGET


@click.command()
@click.argument("seeds", nargs=-1, metavar="[SEED]...")
@click.option(
    "--passes",
    type=parse_passes,
    default="3",
    show_default=True,
    metavar="1|3|unlimited",
    help="How often the stock may be gone through.",
)
@click.option(
    "--decks",
    type=click.File("rb"),
    metavar="FILE",
    help="Solve these decks instead of seeds: each on one line or several. - is standard input.",
)
def solve(seeds: tuple[str, ...], passes: Passes, decks: BinaryIO | None) -> None:
    """Say whether deals can be won, and how.

    Prints a line for each deal, in order: `winnable`, a tab and the moves; or `unwinnable`.
    Should the search ever give up, the line is `unknown`.
    """
    if bool(seeds) == (decks is not None):
        raise click.UsageError("Give either seeds or --decks FILE.")
    # Everything is read first, so that a bad last line is not found after minutes of solving.
    deals = read_decks(decks) if decks else [_shuffle(seed) for seed in seeds]
    # Results printed to the terminal already show progress, and would break up the bar.
    hidden = not sys.stderr.isatty() or sys.stdout.isatty()
    with click.progressbar(deals, label="Solving", file=sys.stderr, hidden=hidden) as bar:
        for deck in bar:
            verdict, moves = solver.solve(Position.deal(deck, passes), _BUDGET)
            click.echo(f"{verdict}\t{' '.join(moves)}" if verdict is Verdict.WINNABLE else verdict)


def _shuffle(seed: str) -> Deck:
    try:
        return shuffle(parse_seed(seed))
    except MalformedError as error:
        raise click.ClickException(f"seed {quoted(seed)}: {error}") from None
