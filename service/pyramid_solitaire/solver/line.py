"""Expands the pairs that a search found into a full list of moves, with draws and Kings."""

from collections.abc import Iterable, Iterator, Sequence

from pyramid_solitaire.rules import DRAW, KING, RANK, RECYCLE, Card, Move, Position, removal
from pyramid_solitaire.rules.pyramid import free_places


def expand_to_moves(position: Position, pairs: Iterable[Sequence[Card]]) -> tuple[Move, ...]:
    """Takes Kings as they turn up, and draws or recycles only to reach the next pair's card."""
    piles = _Piles(position)
    moves = list(piles.take_kings())
    for pair in pairs:
        for card in pair:
            moves += piles.take(card)
        moves.append(removal(*pair))
        moves += piles.take_kings()
    return tuple(moves)


class _Piles:
    """Mutable piles. Building a `Position` for each move would cost more than most searches."""

    def __init__(self, position: Position) -> None:
        self._deck = position.deck
        self._shape = position.shape
        self._waste = list(position.waste)
        self._stock = list(position.stock)[::-1]
        self._places = {card: place for place, card in enumerate(position.pyramid) if card}

    def take(self, card: Card) -> Iterator[Move]:
        """Removes the card, and yields the moves that are needed to reach it first."""
        if card in self._places:
            self._shape ^= 1 << self._places[card]
            return
        while not self._waste or self._waste[-1] != card:
            if not self._stock:
                self._stock, self._waste = self._waste[::-1], []
                yield RECYCLE
            drawn = self._stock.pop()
            yield DRAW
            if RANK[drawn] == KING:
                yield Move(drawn)
            else:
                self._waste.append(drawn)
        self._waste.pop()

    def take_kings(self) -> Iterator[Move]:
        while kings := [at for at in free_places(self._shape) if RANK[self._deck[at]] == KING]:
            self._shape ^= 1 << kings[0]
            yield Move(self._deck[kings[0]])
        while self._shape and self._waste and RANK[self._waste[-1]] == KING:
            yield Move(self._waste.pop())
