"""Positions in which a player went wrong, to practise."""

from typing import Annotated

from msgspec import Struct

from pyramid_solitaire.rules import Passes
from pyramid_solitaire.wire.analysis import Chance, FaultReason
from pyramid_solitaire.wire.fields import (
    CardName,
    MoveName,
    PassesInput,
    Timestamp,
    about,
    open_set,
)
from pyramid_solitaire.wire.pages import Next, PageQuery


class SlipQuery(PageQuery, kw_only=True):
    passes: PassesInput | None = None


class SlipChoice(Struct):
    """A legal move in a slip's position."""

    move: Annotated[MoveName, about("The move, in canonical notation.")]
    chance: Chance
    comparison: Annotated[
        str,
        open_set(
            "How it compares with the move that was made. A difference too small to be a fault "
            "counts as none.",
            "better", "same", "worse",
        ),
    ]  # fmt: skip
    reason: Annotated[FaultReason | None, about("Null if it is as good as the best move.")]


class Slip(Struct):
    """The position before one of your faults, as you saw it."""

    game_id: Annotated[str, about("The game that it is from.", "z8e3h6q2xw7m4cv")]
    index: Annotated[int, about("The move's zero-based index in the replay's `log`.")]
    finished_at: Annotated[Timestamp, about("When the game ended.")]
    passes: Passes
    pass_number: Annotated[int, about("The pass through the stock, from 1.", 1)]
    pyramid: Annotated[
        tuple[CardName | None, ...],
        about("28 places from the apex, left to right; null where a card is gone."),
    ]
    waste: Annotated[tuple[CardName, ...], about("The waste pile, from bottom to top.")]
    stock_ranks: Annotated[
        list[int],
        about(
            "The ranks in the stock, from 1 to 13, which you could have counted. Sorted on the "
            "first pass; later in the order of drawing, which you had seen."
        ),
    ]
    move: Annotated[MoveName, about("The move that was made.")]
    best_move: Annotated[MoveName, about("The move with the best chance.")]
    choices: Annotated[list[SlipChoice], about("Every legal move.")]


class SlipPage(Struct):
    """Slips, from the newest game back."""

    items: Annotated[list[Slip], about("This page's slips.")]
    next: Next
