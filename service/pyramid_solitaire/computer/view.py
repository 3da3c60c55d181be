"""What a person at the table knows. The computer decides from this, never from the position."""

from functools import cache
from typing import NamedTuple

from pyramid_solitaire.rules import KING, PLACES, RANK, REMOVALS, Card, Move, Passes, Position
from pyramid_solitaire.rules.pyramid import COVERS, free_places


@cache
def blockers(place: int) -> frozenset[int]:
    """Every place that must be cleared before this one is free."""
    return frozenset(COVERS[place]).union(*map(blockers, COVERS[place]))


class View(NamedTuple):
    pyramid: tuple[Card, ...]
    """The pyramid as it was dealt."""
    shape: int
    waste: tuple[Card, ...]
    stock: tuple[Card, ...]
    """Sorted on the first pass, when a player can deduce its cards but not their order."""
    passes: Passes
    pass_number: int

    @classmethod
    def of(cls, position: Position) -> "View":
        stock = position.stock
        return cls(
            position.deck[:PLACES],
            position.shape,
            position.waste,
            tuple(sorted(stock)) if position.pass_number == 1 else stock,
            position.passes,
            position.pass_number,
        )

    @property
    def first_pass(self) -> bool:
        return self.pass_number == 1

    @property
    def last_pass(self) -> bool:
        return not self.passes.allows(self.pass_number + 1)

    def with_stock_order(self, stock: tuple[Card, ...]) -> Position:
        """The position, if the stock lay in this order."""
        talon = self.waste + stock
        return Position.of(
            self.pyramid + talon, self.passes, self.shape, talon, len(self.waste), self.pass_number
        )

    def places(self, move: Move) -> list[int]:
        return [self.pyramid.index(card) for card in REMOVALS[move] if card in self.pyramid]

    def is_king(self, move: Move) -> bool:
        return len(REMOVALS[move]) == 1

    def is_pyramid_pair(self, move: Move) -> bool:
        return len(self.places(move)) == 2

    def is_waste_pair(self, move: Move) -> bool:
        return len(REMOVALS[move]) == 2 and len(self.places(move)) == 1

    def after(self, move: Move) -> "View":
        places = self.places(move)
        return self._replace(
            shape=self.shape - sum(1 << place for place in places),
            waste=self.waste if len(places) == len(REMOVALS[move]) else self.waste[:-1],
        )

    def freed_by(self, move: Move) -> set[int]:
        return set(free_places(self.after(move).shape)) - set(free_places(self.shape))

    def places_of(self, rank: int) -> list[int]:
        return [
            place
            for place, card in enumerate(self.pyramid)
            if RANK[card] == rank and self.shape >> place & 1
        ]

    def talon_count(self, rank: int) -> int:
        """How many cards of this rank the stock and waste still hold."""
        return [RANK[card] for card in self.waste + self.stock].count(rank)

    def pyramid_partners(self, place: int) -> list[int]:
        """The partners that can be free together with this card: neither rests on the other."""
        return [
            other
            for other in self.places_of(KING - RANK[self.pyramid[place]])
            if other not in blockers(place) and place not in blockers(other)
        ]
