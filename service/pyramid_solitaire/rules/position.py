"""A position, and the moves that lead from it."""

from bisect import insort
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import NamedTuple

from pyramid_solitaire.rules.cards import CARDS, KING, RANK, Card
from pyramid_solitaire.rules.decks import Deck
from pyramid_solitaire.rules.errors import IllegalMoveError, Reason
from pyramid_solitaire.rules.moves import DRAW, RECYCLE, REMOVALS, UNDO, Move, cards_of
from pyramid_solitaire.rules.passes import Passes
from pyramid_solitaire.rules.pyramid import COVERS, FULL_SHAPE, PLACES, free_places

# Maps each card to its partners, and each partner to their removal. A King is its own partner.
_REMOVALS_OF: dict[Card, dict[Card, Move]] = {
    card: {
        cards[-1] if cards[0] == card else cards[0]: move
        for move, cards in REMOVALS.items()
        if card in cards
    }
    for card in CARDS
}
_PARTNERS = {card: frozenset(removals) for card, removals in _REMOVALS_OF.items()}

_GONE = (None,)


class Position(NamedTuple):
    deck: Deck
    passes: Passes
    shape: int
    """Bit `n` is set while pyramid place `n` holds its card."""
    talon: tuple[Card, ...]
    """The waste from bottom to top, then the stock in the order it is drawn."""
    drawn: int
    """How many cards of the talon lie on the waste."""
    pass_number: int
    pyramid: tuple[Card | None, ...]
    free: tuple[Card, ...]
    """The pyramid cards that no other card covers."""

    @classmethod
    def deal(cls, deck: Deck, passes: Passes) -> "Position":
        return cls.of(deck, passes, FULL_SHAPE, deck[PLACES:], 0, 1)

    @classmethod
    def of(
        cls,
        deck: Deck,
        passes: Passes,
        shape: int,
        talon: tuple[Card, ...],
        drawn: int,
        pass_number: int,
    ) -> "Position":
        """The position with these piles; `pyramid` and `free` follow from the shape."""
        pyramid = tuple([deck[place] if shape >> place & 1 else None for place in range(PLACES)])
        free = tuple([deck[place] for place in free_places(shape)])
        return cls(deck, passes, shape, talon, drawn, pass_number, pyramid, free)

    @property
    def waste(self) -> tuple[Card, ...]:
        return self.talon[: self.drawn]

    @property
    def waste_top(self) -> Card | None:
        return self.talon[self.drawn - 1] if self.drawn else None

    @property
    def stock(self) -> tuple[Card, ...]:
        return self.talon[self.drawn :]

    @property
    def cleared(self) -> int:
        return PLACES - self.shape.bit_count()

    @property
    def won(self) -> bool:
        return not self.shape

    @property
    def has_pass_left(self) -> bool:
        return self.passes.allows(self.pass_number + 1)

    @property
    def stuck(self) -> bool:
        """No pyramid card can ever be removed again. Does not depend on the stock's order."""
        _, passes, shape, talon, drawn, pass_number, _, free = self
        if drawn > 1 and not passes.allows(pass_number + 1):
            first = drawn - 1
            while first and RANK[talon[first]] == KING:
                first -= 1
            talon = talon[first:]
        reachable = talon + free
        for card in free:
            if not _PARTNERS[card].isdisjoint(reachable):
                return False
        return bool(shape)

    def legal_moves(self) -> list[Move]:
        _, _, shape, talon, drawn, _, _, free = self
        if not shape:
            return []
        moves = [*_removals_among(free)]
        if drawn:
            top = talon[drawn - 1]
            for partner, move in _REMOVALS_OF[top].items():
                if partner in free or partner == top:
                    insort(moves, move)
        if drawn < len(talon):
            moves.append(DRAW)
        elif drawn and self.has_pass_left:
            moves.append(RECYCLE)
        return moves

    def play(self, move: Move) -> "Position":
        """The position after `move`. Raises `IllegalMoveError` if the move is not allowed."""
        deck, passes, shape, talon, drawn, pass_number, pyramid, free = self
        if move == DRAW:
            if drawn == len(talon):
                raise IllegalMoveError(Reason.STOCK_EMPTY, "The stock is empty")
            return _position((deck, passes, shape, talon, drawn + 1, pass_number, pyramid, free))
        if move == RECYCLE:
            self._check_recycle()
            return _position((deck, passes, shape, talon, 0, pass_number + 1, pyramid, free))
        if move not in REMOVALS:
            raise _invalid_removal_error(move)
        top = talon[drawn - 1] if drawn else None
        for card in REMOVALS[move]:
            if card in free:
                place = deck.index(card)
                shape ^= 1 << place
                pyramid = pyramid[:place] + _GONE + pyramid[place + 1 :]
            elif card == top:
                drawn -= 1
                talon = talon[:drawn] + talon[drawn + 1 :]
            else:
                raise self._unplayable_card_error(card)
        free = tuple([deck[place] for place in free_places(shape)])
        return _position((deck, passes, shape, talon, drawn, pass_number, pyramid, free))

    def play_all(self, moves: Iterable[Move]) -> "Position":
        position = self
        for move in moves:
            position = position.play(move)
        return position

    def before(self, move: Move) -> "Position":
        """The position from which `move` led to this one."""
        deck, passes, shape, talon, drawn, pass_number, _, _ = self
        if move == DRAW:
            return self._replace(drawn=drawn - 1)
        if move == RECYCLE:
            return self._replace(drawn=len(talon), pass_number=pass_number - 1)
        for card in REMOVALS[move]:
            place = deck.index(card)
            if place < PLACES:
                shape |= 1 << place
            else:
                talon = (*talon[:drawn], card, *talon[drawn:])
                drawn += 1
        return Position.of(deck, passes, shape, talon, drawn, pass_number)

    def _check_recycle(self) -> None:
        if self.stock:
            raise IllegalMoveError(Reason.STOCK_NOT_EMPTY, "The stock is not empty yet")
        if not self.has_pass_left:
            raise IllegalMoveError(Reason.NO_PASSES_LEFT, "This is the last pass")
        if not self.waste:
            raise IllegalMoveError(Reason.WASTE_EMPTY, "The waste is empty")

    def _unplayable_card_error(self, card: Card) -> IllegalMoveError:
        if card in self.pyramid:
            covers = [self.pyramid[place] for place in COVERS[self.pyramid.index(card)]]
            names = " and ".join(cover for cover in covers if cover)
            return IllegalMoveError(Reason.COVERED, f"{card} is still covered by {names}")
        if card in self.waste:
            return IllegalMoveError(Reason.NOT_IN_PLAY, f"{card} is not on top of the waste")
        return IllegalMoveError(
            Reason.NOT_IN_PLAY, f"{card} is neither in the pyramid nor on the waste"
        )


_position: Callable[[tuple[object, ...]], Position] = partial(tuple.__new__, Position)
"""Twice as quick as calling the class."""


@lru_cache(maxsize=4096)  # Most moves are draws, which leave the free cards as they were.
def _removals_among(free: tuple[Card, ...]) -> tuple[Move, ...]:
    found = {
        _REMOVALS_OF[card][other] for card in free for other in _PARTNERS[card] if other in free
    }
    return tuple(sorted(found))


def _invalid_removal_error(move: Move) -> IllegalMoveError:
    if move == UNDO:
        return IllegalMoveError(Reason.NOTHING_TO_UNDO, "There is no move to undo")
    cards = cards_of(move)
    if len(cards) == 1:
        return IllegalMoveError(Reason.NOT_THIRTEEN, f"{move} is not a King, so it needs a partner")
    total = sum(RANK[card] for card in cards)
    return IllegalMoveError(Reason.NOT_THIRTEEN, f"{' and '.join(cards)} add up to {total}, not 13")
