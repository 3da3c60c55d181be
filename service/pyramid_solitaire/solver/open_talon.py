"""Solves a relaxed game, in which any card of the talon (stock and waste) is always playable.

The relaxed game equals the game with unlimited passes. A position that is lost in it is lost in
every pass mode, so the main search uses it for pruning.

Two ranks that add up to 13 form a *family*, such as the Fives and Eights. If the talon holds too
few partners for a family's pyramid cards, the family has a *debt*: the number of pairs that must be
made inside the pyramid. Pairing a pyramid card with a talon card leaves the debt unchanged. So the
talon can be ignored, and a position is a shape and six debts, packed like half a tally (tally.py).
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from pyramid_solitaire.rules import KING, PLACES
from pyramid_solitaire.rules.pyramid import free_places
from pyramid_solitaire.solver.tally import FAMILY_UNIT


@cache
def free_mask(shape: int) -> int:
    return sum(1 << place for place in free_places(shape))


@cache  # Called only with free cards of one rank: a few thousand masks in all.
def single_bits(places: int) -> tuple[int, ...]:
    """Splits a mask into one mask for each place, bottom row first, which wins more often."""
    return tuple(1 << place for place in reversed(range(PLACES)) if places >> place & 1)


class _FamilyInDebt(NamedTuple):
    lows: int
    """A mask of the places that were dealt the family's lower rank."""
    highs: int
    unit: int
    """The value of one debt of this family in the packed debts."""
    debt: int


class OpenTalon:
    def __init__(self, places_of: Sequence[int]) -> None:
        """`places_of[rank]` is a mask of the pyramid places that were dealt that rank."""
        self._places_of = places_of
        self._families: dict[int, tuple[int, list[_FamilyInDebt]]] = {}
        self._cache: dict[int, bool] = {}

    def winnable(self, shape: int, debts: int) -> bool:
        if not debts:
            return True
        unconstrained, in_debt = self._families.get(debts) or self._split_families(debts)
        while removable := free_mask(shape) & unconstrained:
            shape ^= removable
        key = debts << PLACES | shape
        cached = self._cache.get(key)
        if cached is None:
            cached = self._cache[key] = self._any_move_wins(shape, debts, in_debt)
        return cached

    def _any_move_wins(self, shape: int, debts: int, in_debt: list[_FamilyInDebt]) -> bool:
        free = free_mask(shape)
        for lows, highs, unit, debt in in_debt:
            if free & lows and free & highs:
                for low in single_bits(free & lows):
                    for high in single_bits(free & highs):
                        if self.winnable(shape ^ low ^ high, debts - unit):
                            return True
                        if debt == 1:  # Paying off a last debt is never worse than another move.
                            return False
        for lows, highs, _, debt in in_debt:
            for places in (lows, highs):
                if free & places and (shape & places).bit_count() > debt:
                    for card in single_bits(free & places):
                        if self.winnable(shape ^ card, debts):
                            return True
        return False

    def _split_families(self, debts: int) -> tuple[int, list[_FamilyInDebt]]:
        """Returns the places that are safe to clear as soon as free, and the families in debt."""
        unconstrained = self._places_of[KING]
        in_debt = []
        for low in range(1, 7):
            lows, highs, unit = self._places_of[low], self._places_of[KING - low], FAMILY_UNIT[low]
            if debt := debts // unit & 7:
                in_debt.append(_FamilyInDebt(lows, highs, unit, debt))
            else:
                unconstrained |= lows | highs
        self._families[debts] = unconstrained, in_debt
        return unconstrained, in_debt
