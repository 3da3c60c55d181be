"""A depth-first search over removals, the nearest first.

A step is a pair inside the pyramid, or "draw up to this card, then pair it". Kings in the talon
are left out, since one can be peeled off the waste whenever it is in the way. The talon is a bit
mask of its other cards in the order they are drawn.

*Time* is the index of the waste's top card, less a lap for each recycle in hand. With the same
cards left, an earlier time can reach any later one by drawing, so it is at least as good.
"""

from pyramid_solitaire.rules import KING, PLACES, RANK, Card, Passes, Position
from pyramid_solitaire.rules.pyramid import FULL_SHAPE
from pyramid_solitaire.solver.open_talon import bits
from pyramid_solitaire.solver.stages import Stage, Stages
from pyramid_solitaire.solver.tally import GUARDS, ONES, UNIT, Tallies, families_of

_LAP = 32
_NEVER = _LAP


class OutOfBudgetError(Exception):
    """The search gave up before it knew."""


class _Digging(dict[int, int]):
    """For any waste, a tally of the pyramid cards that it takes to use its bottom card and win."""

    def __init__(self, tallies: Tallies, apex: int) -> None:
        super().__init__({0: 0})
        self._tallies = tallies
        self._apex = UNIT[apex]

    def __missing__(self, waste: int) -> int:
        needed = self._tallies[waste]
        if self._tallies[waste & -waste] != self._apex:
            needed += self._apex  # The apex goes last, so it cannot help with the digging.
        self[waste] = needed
        return needed


class Search:
    """Solves `start` and any position that play can reach from it, sharing what it learns."""

    def __init__(self, start: Position, budget: int) -> None:
        self.budget = budget
        """How many more positions it may search."""
        self._deck = start.deck
        self._talon = [card for card in start.talon if RANK[card] != KING]
        pyramid = [RANK[card] for card in start.deck[:PLACES]]
        partners = [KING - RANK[card] for card in self._talon]
        self._stages = Stages(pyramid, partners)
        self._partner_places = [self._stages.places_of[rank] for rank in partners]
        self._tallies = Tallies(partners)
        self._digging = _Digging(self._tallies, apex=pyramid[0])
        self._line: list[list[Card]] = []

    def winning_pairs(self, position: Position) -> list[list[Card]] | None:
        """The pairs that win, in order, or None if none do. May raise `OutOfBudgetError`."""
        if position.passes is Passes.UNLIMITED:
            recycles = PLACES  # No removal needs more than one.
        else:
            recycles = int(position.passes) - position.pass_number
        talon = self._mask(position.talon)
        drawn = self._mask(position.waste).bit_length()
        stage = self._charge_debts(self._stages[position.shape], talon)
        self._line = []
        if stage and self._wins(stage, talon, drawn, recycles):
            return self._line[::-1]
        return None

    def _wins(self, stage: Stage, talon: int, drawn: int, recycles: int) -> bool:
        """Whether the position is winnable. If so, its pairs join the line, the last one first."""
        if not stage.key:
            return True
        waste = talon & (1 << drawn) - 1
        digging, room = self._digging, stage.room
        if not recycles and room - digging[waste] & GUARDS != GUARDS:
            return self._wins_without_buried(stage, talon, drawn)
        top = (waste | 1).bit_length() - 1
        time = top - _LAP * recycles
        lost_from = stage.lost_from.get(talon, _NEVER)
        if lost_from <= time:
            return False
        self.budget -= 1
        if self.budget < 0:
            raise OutOfBudgetError

        stages, key = self._stages, stage.key
        for pair in stage.pairs:
            if (after := stages[key - pair]) and self._wins(after, talon, drawn, recycles):
                self._line.append(self._cards_at(pair & FULL_SHAPE))
                return True

        # One lap of the talon: from the waste's top on, then what a recycle brings back. The lap
        # ends early at a time from which these same cards are known to be lost.
        wanted = talon & stage.wanted
        ahead = wanted >> top << top
        if recycles:
            ahead |= (wanted ^ ahead) << _LAP
        if lost_from != _NEVER:
            ahead &= (1 << lost_from - time + top) - 1
        while ahead:
            step = (ahead & -ahead).bit_length() - 1
            ahead &= ahead - 1
            index, left = step % _LAP, recycles - step // _LAP
            if not left and room - digging[talon & (2 << index) - 1] & GUARDS != GUARDS:
                # Drawing this far buries cards, which weighs on the whole rest of the lap.
                if self._wins_without_buried(stage, talon, index + 1):
                    return True
                break
            for place in bits(stage.free & self._partner_places[index]):
                after = stages[key - place]
                if after and self._wins(after, talon ^ 1 << index, index, left):
                    self._line.append([*self._cards_at(place), self._talon[index]])
                    return True
        stage.lost_from[talon] = time
        return False

    def _wins_without_buried(self, stage: Stage, talon: int, drawn: int) -> bool:
        """On the last pass, drops the waste cards that the pyramid can no longer dig down to."""
        waste = talon & (1 << drawn) - 1
        while stage.room - self._digging[waste] & GUARDS != GUARDS:
            talon &= talon - 1
            waste &= waste - 1
        poorer = self._charge_debts(stage, talon)
        return poorer is not None and self._wins(poorer, talon, drawn, 0)

    def _charge_debts(self, stage: Stage | None, talon: int) -> Stage | None:
        """Raises the debts until the talon has a partner for every other pyramid card."""
        enough = self._tallies[talon] + ONES
        while stage and (short := stage.room - enough & GUARDS):
            stage = self._stages[stage.key + (families_of(short) << PLACES)]
        return stage

    def _mask(self, cards: tuple[Card, ...]) -> int:
        present = set(cards)
        return sum(1 << index for index, card in enumerate(self._talon) if card in present)

    def _cards_at(self, places: int) -> list[Card]:
        return [self._deck[place.bit_length() - 1] for place in bits(places)]
