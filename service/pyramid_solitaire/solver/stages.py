"""Caches what the search knows of a position regardless of the talon's order.

A *stage* is a shape and its debts (open_talon.py), and its key is `debts << PLACES | shape`. A move
changes the key by a subtraction. Many positions share a stage, so most of the work is done once.
"""

from collections.abc import Sequence

from pyramid_solitaire.rules import KING, PLACES
from pyramid_solitaire.rules.pyramid import FULL_SHAPE, free_places
from pyramid_solitaire.solver.open_talon import OpenTalon, free_mask, single_bits
from pyramid_solitaire.solver.tally import FAMILY_UNIT, GUARDS, Tallies, for_both_ranks


class Stage:
    __slots__ = ("capacity", "free", "key", "lost_from", "matching_talon", "pairs")

    def __init__(
        self, key: int, capacity: int, free: int, matching_talon: int, pairs: list[int]
    ) -> None:
        self.key = key
        self.capacity = capacity
        """A tally, with its guards set, of the pyramid cards that the talon may still take."""
        self.free = free
        self.matching_talon = matching_talon
        """A mask of the talon cards that match a free card."""
        self.pairs = pairs
        """For each pair of free cards, what taking it subtracts from the key."""
        self.lost_from: dict[int, int] = {}
        """Maps each talon that was searched without a win to the earliest time that loses."""


def masks_by_rank(ranks: Sequence[int]) -> list[int]:
    masks = [0] * (KING + 1)
    for index, rank in enumerate(ranks):
        masks[rank] |= 1 << index
    return masks


class Stages(dict[int, Stage | None]):
    """One deal's stages by key, built on demand. None means that no talon order can win."""

    def __init__(self, pyramid: Sequence[int], talon_partners: Sequence[int]) -> None:
        """Takes the rank of each pyramid place, and the rank that each talon card matches."""
        super().__init__()
        self.places_of = masks_by_rank(pyramid)
        self._ranks = pyramid
        self._talon_matches_of = masks_by_rank(talon_partners)
        self._tallies = Tallies(pyramid)
        self._open_talon = OpenTalon(self.places_of)

    def __missing__(self, key: int) -> Stage | None:
        stage = self[key] = self._build(key)
        return stage

    def _build(self, key: int) -> Stage | None:
        shape, debts = key & FULL_SHAPE, key >> PLACES
        free = free_mask(shape)
        if kings := free & self.places_of[KING]:  # Removing a King never hurts.
            return self[key - kings]
        capacity = GUARDS + self._tallies[shape] - for_both_ranks(debts)
        if capacity & GUARDS != GUARDS or not self._open_talon.winnable(shape, debts):
            return None
        matching_talon = 0
        pairs = []
        for place in free_places(shape):
            rank = self._ranks[place]
            matching_talon |= self._talon_matches_of[rank]
            if rank < KING - rank and (partners := free & self.places_of[KING - rank]):
                unit = FAMILY_UNIT[rank]
                repaid = unit << PLACES if debts & 7 * unit else 0
                pairs += [repaid | 1 << place | partner for partner in single_bits(partners)]
        return Stage(key, capacity, free, matching_talon, pairs)
