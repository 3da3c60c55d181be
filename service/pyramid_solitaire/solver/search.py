"""A depth-first search over removals, the nearest first.

A step is a pair inside the pyramid, or "draw up to this card, then pair it". Kings in the talon
(stock and waste) are left out, since a King can be removed whenever it tops the waste. The talon
is a bit mask of its other cards in the order they are drawn.

*Time* is the index of the waste's top card, minus `LAP` for each recycle that is left. With the
same cards, an earlier time can reach any later time by drawing, so it is at least as good.
"""

from pyramid_solitaire.rules import KING, PLACES, RANK, Card, Passes, Position
from pyramid_solitaire.rules.pyramid import FULL_SHAPE
from pyramid_solitaire.solver.open_talon import single_bits
from pyramid_solitaire.solver.stages import Stage, Stages
from pyramid_solitaire.solver.tally import GUARDS, ONES, UNIT, Tallies, families_of

LAP = 32
NOT_LOST = LAP


class OutOfBudgetError(Exception):
    """The search used up its budget before it reached a verdict."""


class _WasteCosts(dict[int, int]):
    """Maps a waste to a tally of the pyramid cards needed to use all of the waste and still win."""

    def __init__(self, tallies: Tallies, apex: int) -> None:
        super().__init__({0: 0})
        self._tallies = tallies
        self._apex = UNIT[apex]

    def __missing__(self, waste: int) -> int:
        needed = self._tallies[waste]
        if self._tallies[waste & -waste] != self._apex:
            needed += self._apex  # The apex goes last, so it can only take the bottom card.
        self[waste] = needed
        return needed


class Search:
    """Solves `start` and any position that is reachable from it, with one shared cache."""

    def __init__(self, start: Position, budget: int) -> None:
        self.budget = budget
        """How many more positions may be searched."""
        self._deck = start.deck
        self._talon = [card for card in start.talon if RANK[card] != KING]
        pyramid = [RANK[card] for card in start.deck[:PLACES]]
        partners = [KING - RANK[card] for card in self._talon]
        self._stages = Stages(pyramid, partners)
        self._partner_places = [self._stages.places_of[rank] for rank in partners]
        self._tallies = Tallies(partners)
        self._waste_costs = _WasteCosts(self._tallies, apex=pyramid[0])
        self._winning_pairs: list[list[Card]] = []

    def winning_pairs(self, position: Position) -> list[list[Card]] | None:
        """The pairs that win, in order, or None if none do. May raise `OutOfBudgetError`."""
        if position.passes is Passes.UNLIMITED:
            recycles = PLACES  # No removal needs more than one.
        else:
            recycles = int(position.passes) - position.pass_number
        talon = self._mask(position.talon)
        drawn = self._mask(position.waste).bit_length()
        stage = self._add_debts(self._stages[position.shape], talon)
        self._winning_pairs = []
        if stage and self._wins(stage, talon, drawn, recycles):
            return self._winning_pairs[::-1]
        return None

    def _wins(self, stage: Stage, talon: int, drawn: int, recycles: int) -> bool:
        """Whether the position is winnable. If so, appends its winning pairs, the last first."""
        if not stage.key:
            return True
        waste = talon & (1 << drawn) - 1
        waste_costs, capacity = self._waste_costs, stage.capacity
        if not recycles and capacity - waste_costs[waste] & GUARDS != GUARDS:
            return self._wins_without_buried(stage, talon, drawn)
        top = (waste | 1).bit_length() - 1
        time = top - LAP * recycles
        lost_from = stage.lost_from.get(talon, NOT_LOST)
        if lost_from <= time:
            return False
        self.budget -= 1
        if self.budget < 0:
            raise OutOfBudgetError

        stages, key = self._stages, stage.key
        for pair in stage.pairs:
            if (after := stages[key - pair]) and self._wins(after, talon, drawn, recycles):
                self._winning_pairs.append(self._cards_at(pair & FULL_SHAPE))
                return True

        # One lap of the talon: from the waste's top on, then what a recycle brings back. The lap
        # ends early at a time from which these same cards are known to be lost.
        matching_talon = talon & stage.matching_talon
        ahead = matching_talon >> top << top
        if recycles:
            ahead |= (matching_talon ^ ahead) << LAP
        if lost_from != NOT_LOST:
            ahead &= (1 << lost_from - time + top) - 1
        while ahead:
            step = (ahead & -ahead).bit_length() - 1
            ahead &= ahead - 1
            index, recycles_left = step % LAP, recycles - step // LAP
            if (
                not recycles_left
                and capacity - waste_costs[talon & (2 << index) - 1] & GUARDS != GUARDS
            ):
                # Drawing this far buries cards for good, and so does every later step.
                if self._wins_without_buried(stage, talon, index + 1):
                    return True
                break
            for place in single_bits(stage.free & self._partner_places[index]):
                after = stages[key - place]
                if after and self._wins(after, talon ^ 1 << index, index, recycles_left):
                    self._winning_pairs.append([*self._cards_at(place), self._talon[index]])
                    return True
        stage.lost_from[talon] = time
        return False

    def _wins_without_buried(self, stage: Stage, talon: int, drawn: int) -> bool:
        """On the last pass, drops the waste cards that are buried too deep ever to be used."""
        waste = talon & (1 << drawn) - 1
        while stage.capacity - self._waste_costs[waste] & GUARDS != GUARDS:
            talon &= talon - 1
            waste &= waste - 1
        reduced = self._add_debts(stage, talon)
        return reduced is not None and self._wins(reduced, talon, drawn, 0)

    def _add_debts(self, stage: Stage | None, talon: int) -> Stage | None:
        """Increases the debts until the talon has a partner for every other pyramid card."""
        available = self._tallies[talon] + ONES
        while stage and (lacking := stage.capacity - available & GUARDS):
            stage = self._stages[stage.key + (families_of(lacking) << PLACES)]
        return stage

    def _mask(self, cards: tuple[Card, ...]) -> int:
        present = set(cards)
        return sum(1 << index for index, card in enumerate(self._talon) if card in present)

    def _cards_at(self, places: int) -> list[Card]:
        return [self._deck[place.bit_length() - 1] for place in single_bits(places)]
