"""A game's choices, judged by what its player had seen."""

from typing import Annotated

from msgspec import Struct

from pyramid_solitaire.wire.fields import MoveName, about, open_set


class Decision(Struct):
    """A move that had an alternative."""

    index: Annotated[
        int, about("Zero-based, among the moves that stand, as in the replay's `log`.")
    ]
    move: Annotated[MoveName, about("The move that was made.")]
    chance: Annotated[
        float,
        about("The share of the unseen stock's orders that can still be won after it.", 0.42),
    ]
    best_move: Annotated[MoveName, about("The move with the best chance.")]
    best_chance: Annotated[float, about("From 0 to 1, like `chance`.", 0.61)]
    judgement: Annotated[
        str,
        open_set(
            "By the chance lost beyond the sampling error: none, some, 0.05, 0.10 or 0.15.",
            "best", "good", "inaccuracy", "mistake", "blunder",
        ),
    ]  # fmt: skip


class Analysis(Struct):
    """What was skill in a game, and what was luck. It uses no card that the player had not seen."""

    decisions: Annotated[list[Decision], about("In the order of play.")]
    accuracy: Annotated[
        float | None,
        about("The share judged `best` or `good` while a win was possible; null with none.", 0.94),
    ]
    outcome: Annotated[
        str,
        open_set(
            "Won; lost with a fault; lost with none; or given up while a win was possible.",
            "won", "misplayed", "unlucky", "unfinished",
        ),
    ]  # fmt: skip
