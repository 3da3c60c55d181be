"""A *tally* packs the counts of twelve ranks into one integer, so one subtraction compares all.

Each rank has four bits: three for its count, and above them a guard bit, which a subtraction
clears if the count is too small. Ace to Six fill the low half and Queen down to Seven the high
half, so partners have the same offset in their halves. Kings are never counted.
"""

from collections.abc import Sequence

from pyramid_solitaire.rules import KING

HALF = 24
ONES = 0x111111_111111
GUARDS = ONES << 3

FAMILY_UNIT: dict[int, int] = {
    rank: 1 << 4 * (min(rank, KING - rank) - 1) for rank in range(1, KING)
}
"""The value of one card in half a tally. Two ranks that add up to 13 share a field."""

UNIT: dict[int, int] = {
    **{rank: unit << HALF * (rank > KING - rank) for rank, unit in FAMILY_UNIT.items()},
    KING: 0,
}
"""The value of one card of each rank in a whole tally."""


def for_both_ranks(families: int) -> int:
    return families << HALF | families


def families_of(guards: int) -> int:
    """Counts one for each family in which either rank has its guard set."""
    return (guards >> HALF | guards) >> 3 & (1 << HALF) - 1


class Tallies(dict[int, int]):
    """The tally of any bit mask of `ranks`, computed on first use."""

    def __init__(self, ranks: Sequence[int]) -> None:
        super().__init__({0: 0})
        self._units = [0, *(UNIT[rank] for rank in ranks)]

    def __missing__(self, mask: int) -> int:
        highest = mask.bit_length()
        tally = self[mask] = self[mask ^ 1 << highest - 1] + self._units[highest]
        return tally
