"""Counts of all twelve ranks in one integer, so that one subtraction compares them all.

Each rank has four bits: three for its count, and a guard above them that a subtraction borrows
from when the count falls short. Ace to Six fill the low half and Queen down to Seven the high
half, so partners sit at the same spot of each. Kings are never counted.
"""

from collections.abc import Sequence

from pyramid_solitaire.rules import KING

HALF = 24
ONES = 0x111111_111111
GUARDS = ONES << 3

FAMILY_UNIT: dict[int, int] = {
    rank: 1 << 4 * (min(rank, KING - rank) - 1) for rank in range(1, KING)
}
"""What one counts for in a half, which has a field for each two ranks that add up to 13."""

UNIT: dict[int, int] = {
    **{rank: unit << HALF * (rank > KING - rank) for rank, unit in FAMILY_UNIT.items()},
    KING: 0,
}
"""What a card of each rank counts for."""


def for_both_ranks(families: int) -> int:
    return families << HALF | families


def families_of(guards: int) -> int:
    """Counts one for each family in which either rank has its guard set."""
    return (guards >> HALF | guards) >> 3 & (1 << HALF) - 1


class Tallies(dict[int, int]):
    """The tally of any bit mask of `ranks`, worked out when it is first asked for."""

    def __init__(self, ranks: Sequence[int]) -> None:
        super().__init__({0: 0})
        self._units = [0, *(UNIT[rank] for rank in ranks)]

    def __missing__(self, mask: int) -> int:
        highest = mask.bit_length()
        tally = self[mask] = self[mask ^ 1 << highest - 1] + self._units[highest]
        return tally
