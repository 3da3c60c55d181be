"""The game in which any talon card may be played at any time.

That is exactly the game with unlimited passes, and whatever is lost in it is lost with fewer.

Ranks that add up to 13 form a family, such as the Fives and Eights. Where the talon has too few
partners for a family's pyramid cards, the family *owes* that many pairs inside the pyramid. Taking
a card with the talon leaves the debt as it was, so a position is just a shape and six debts.
"""

from collections.abc import Sequence
from functools import cache

from pyramid_solitaire.rules import KING, PLACES, RANK, Deck
from pyramid_solitaire.rules.pyramid import free_places

FAMILIES = range(1, 7)
"""Each by its lower rank."""

# The six debts are packed in one integer, three bits each.
DEBT_UNIT = tuple(
    1 << 3 * (min(rank, KING - rank) - 1) if 0 < rank < KING else 0 for rank in range(14)
)


@cache
def free_mask(shape: int) -> int:
    return sum(1 << place for place in free_places(shape))


def bits(mask: int) -> list[int]:
    found = []
    while mask:
        found.append(mask & -mask)
        mask &= mask - 1
    return found


class OpenTalon:
    def __init__(self, deck: Deck) -> None:
        self.places_of = [0] * (KING + 1)
        for place, card in enumerate(deck[:PLACES]):
            self.places_of[RANK[card]] |= 1 << place
        self._known: dict[int, bool] = {}
        self._owing: dict[int, tuple[int, list[tuple[int, int, int, int]]]] = {}

    def debts(self, shape: int, talon: int, cards_of: Sequence[int]) -> int:
        places_of = self.places_of
        debts = 0
        for low in FAMILIES:
            high = KING - low
            debts += DEBT_UNIT[low] * max(
                0,
                (shape & places_of[low]).bit_count() - (talon & cards_of[high]).bit_count(),
                (shape & places_of[high]).bit_count() - (talon & cards_of[low]).bit_count(),
            )
        return debts

    def winnable(self, shape: int, debts: int) -> bool:
        if not debts:
            return True
        settled, owing = self._owing.get(debts) or self._split(debts)
        while gone := free_mask(shape) & settled:
            shape ^= gone
        key = debts << PLACES | shape
        known = self._known.get(key)
        if known is None:
            known = self._known[key] = self._try_moves(shape, debts, owing)
        return known

    def _try_moves(self, shape: int, debts: int, owing: list[tuple[int, int, int, int]]) -> bool:
        free = free_mask(shape)
        for lows, highs, unit, debt in owing:
            if free & lows and free & highs:
                for low in bits(free & lows):
                    for high in bits(free & highs):
                        if self.winnable(shape ^ low ^ high, debts - unit):
                            return True
                        if debt == 1:
                            return False
        for lows, highs, _, debt in owing:
            for places in (lows, highs):
                if free & places and (shape & places).bit_count() > debt:
                    for card in bits(free & places):
                        if self.winnable(shape ^ card, debts):
                            return True
        return False

    def _split(self, debts: int) -> tuple[int, list[tuple[int, int, int, int]]]:
        settled = self.places_of[KING]
        owing = []
        for low in FAMILIES:
            lows, highs = self.places_of[low], self.places_of[KING - low]
            if debt := debts // DEBT_UNIT[low] & 7:
                owing.append((lows, highs, DEBT_UNIT[low], debt))
            else:
                settled |= lows | highs
        self._owing[debts] = settled, owing
        return settled, owing
