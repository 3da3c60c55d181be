"""What a person at the table knows. Simulated players get this, never the position."""

from functools import cache
from typing import NamedTuple

from pyramid_solitaire.rules import KING, PLACES, RANK, REMOVALS, Card
from pyramid_solitaire.rules.pyramid import COVERS, free_places


@cache
def burden(place):
    """Every place that must be cleared before this one is free."""
    return frozenset(COVERS[place]).union(*map(burden, COVERS[place]))


class View(NamedTuple):
    pyramid: tuple[Card | None, ...]
    shape: int
    waste: tuple[Card, ...]
    unseen: frozenset[Card]
    """The stock's cards in no order, which anyone can work out by counting."""
    first_pass: bool
    last_pass: bool

    @classmethod
    def of(cls, position):
        return cls(
            position.pyramid,
            position.shape,
            position.waste,
            frozenset(position.stock),
            position.pass_number == 1,
            not position.has_pass_left,
        )

    def places(self, move):
        return [self.pyramid.index(card) for card in REMOVALS[move] if card in self.pyramid]

    def is_king(self, move):
        return len(REMOVALS[move]) == 1

    def is_pyramid_pair(self, move):
        return len(self.places(move)) == 2

    def is_waste_pair(self, move):
        return len(REMOVALS[move]) == 2 and len(self.places(move)) == 1

    def after(self, move):
        gone = REMOVALS[move]
        return self._replace(
            pyramid=tuple(None if card in gone else card for card in self.pyramid),
            shape=self.shape - sum(1 << place for place in self.places(move)),
            waste=tuple(card for card in self.waste if card not in gone),
        )

    def freed_by(self, move):
        return set(free_places(self.after(move).shape)) - set(free_places(self.shape))

    def places_of(self, rank):
        return [p for p in range(PLACES) if self.pyramid[p] and RANK[self.pyramid[p]] == rank]

    def spares(self, rank):
        """How many cards of this rank the stock and waste still hold."""
        return sum(RANK[card] == rank for card in (*self.waste, *self.unseen))

    def pyramid_partners(self, place):
        """The partners that can be free together with this card: neither rests on the other."""
        return [
            other
            for other in self.places_of(KING - RANK[self.pyramid[place]])
            if other not in burden(place) and place not in burden(other)
        ]
