"""Moves in their canonical notation: `6H+7S`, `KD`, `draw`, `recycle`."""

from typing import NewType

from pyramid_solitaire.rules.cards import (
    CARDS,
    KING,
    MAX_MOVE_TEXT_LENGTH,
    RANK,
    Card,
    parse_cards,
    split_words,
)
from pyramid_solitaire.rules.errors import MalformedError, check_length, quoted

Move = NewType("Move", str)

DRAW = Move("draw")
RECYCLE = Move("recycle")
UNDO = Move("undo")
"""Appears in a game's log, but `Position.play` never accepts it."""


def removal(*cards: Card) -> Move:
    """The move that takes one card or two, lower rank first."""
    return Move("+".join(sorted(cards, key=lambda card: (RANK[card], card))))


def cards_of(move: Move) -> tuple[Card, ...]:
    if move in (DRAW, RECYCLE, UNDO):
        return ()
    return tuple(Card(name) for name in move.split("+"))


REMOVALS: dict[Move, tuple[Card, ...]] = {
    **{
        removal(low, high): (low, high)
        for low in CARDS
        for high in CARDS
        if RANK[low] < RANK[high] and RANK[low] + RANK[high] == KING
    },
    **{removal(card): (card,) for card in CARDS if RANK[card] == KING},
}
"""Every removal that adds up to 13, with its cards."""

_CANONICAL: dict[str, Move] = {move: move for move in (DRAW, RECYCLE, UNDO, *REMOVALS)}


def parse_move(typed: str) -> Move:
    """Reads a move as people type it. Does not check that the move is legal."""
    if move := _CANONICAL.get(typed):
        return move
    check_length(typed, MAX_MOVE_TEXT_LENGTH, "a move")
    if move := _CANONICAL.get(" ".join(split_words(typed)).lower()):
        return move
    try:
        cards = parse_cards(typed)
    except MalformedError:
        cards = []
    if len(cards) not in (1, 2):
        raise MalformedError(
            f"{quoted(typed)} is not a move; write a pair (6H+7S), a King (KD), draw or recycle"
        )
    return removal(*cards)
