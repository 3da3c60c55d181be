"""The analysis of a game's decisions."""

from typing import Annotated

from msgspec import Struct

from pyramid_solitaire.wire.fields import MoveName, about, open_set


class Decision(Struct):
    """A move that had an alternative."""

    index: Annotated[int, about("The move's zero-based index in the replay's `log`.")]
    move: Annotated[MoveName, about("The move that was made.")]
    chance: Annotated[
        float,
        about("The share of possible stock orders in which this move can still win.", 0.42),
    ]
    best_move: Annotated[MoveName, about("The move with the best chance.")]
    best_chance: Annotated[float, about("The `chance` of `best_move`, from 0 to 1.", 0.61)]
    judgement: Annotated[
        str,
        open_set(
            "Rates the move by the chance that it lost, beyond the sampling error: "
            "none, under 0.05, or at least 0.05, 0.10 or 0.15.",
            "best", "good", "inaccuracy", "mistake", "blunder",
        ),
    ]  # fmt: skip


class Analysis(Struct):
    """Separates skill from luck in a game. Uses only the cards that the player had seen."""

    decisions: Annotated[list[Decision], about("In the order of play.")]
    accuracy: Annotated[
        float | None,
        about(
            "The share of decisions judged `best` or `good`, among those made while a win was "
            "possible. Null if there were none.",
            0.94,
        ),
    ]
    outcome: Annotated[
        str,
        open_set(
            "Won, lost with a wrong move, lost without one, or given up while still winnable.",
            "won", "misplayed", "unlucky", "unfinished",
        ),
    ]  # fmt: skip
