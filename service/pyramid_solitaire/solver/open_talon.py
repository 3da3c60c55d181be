"""The game in which any card of the stock or waste may be played at any time.

That is exactly the game with unlimited passes, and whatever is lost in it is lost with fewer.

Two ranks that add up to 13 form a *family*, such as the Fives and Eights. Where the talon holds
too few partners for a family's pyramid cards, the family has a *debt*: so many pairs must be made
inside the pyramid. Taking a card with the talon leaves the debt as it was. So the talon drops out,
and a position is just a shape and six debts, packed like one half of a tally.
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


@cache  # Asked only about free cards of one rank: a few thousand masks in all.
def bits(places: int) -> tuple[int, ...]:
    """Each place as a mask of its own, the bottom row first, since that more often wins."""
    return tuple(1 << place for place in reversed(range(PLACES)) if places >> place & 1)


class _Debtor(NamedTuple):
    lows: int
    highs: int
    unit: int
    debt: int


class OpenTalon:
    def __init__(self, places_of: Sequence[int]) -> None:
        """`places_of[rank]` is a mask of the pyramid places that were dealt that rank."""
        self._places_of = places_of
        self._families: dict[int, tuple[int, list[_Debtor]]] = {}
        self._known: dict[int, bool] = {}

    def winnable(self, shape: int, debts: int) -> bool:
        if not debts:
            return True
        carefree, debtors = self._families.get(debts) or self._sort_families(debts)
        while gone := free_mask(shape) & carefree:
            shape ^= gone
        key = debts << PLACES | shape
        known = self._known.get(key)
        if known is None:
            known = self._known[key] = self._any_move_wins(shape, debts, debtors)
        return known

    def _any_move_wins(self, shape: int, debts: int, debtors: list[_Debtor]) -> bool:
        free = free_mask(shape)
        for lows, highs, unit, debt in debtors:
            if free & lows and free & highs:
                for low in bits(free & lows):
                    for high in bits(free & highs):
                        if self.winnable(shape ^ low ^ high, debts - unit):
                            return True
                        if debt == 1:  # Nothing beats settling a debt, so there is no other hope.
                            return False
        for lows, highs, _, debt in debtors:
            for places in (lows, highs):
                if free & places and (shape & places).bit_count() > debt:
                    for card in bits(free & places):
                        if self.winnable(shape ^ card, debts):
                            return True
        return False

    def _sort_families(self, debts: int) -> tuple[int, list[_Debtor]]:
        """The places whose cards can always go as soon as they are free, and the debtors."""
        carefree = self._places_of[KING]
        debtors = []
        for low in range(1, 7):
            lows, highs, unit = self._places_of[low], self._places_of[KING - low], FAMILY_UNIT[low]
            if debt := debts // unit & 7:
                debtors.append(_Debtor(lows, highs, unit, debt))
            else:
                carefree |= lows | highs
        self._families[debts] = carefree, debtors
        return carefree, debtors
