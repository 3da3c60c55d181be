"""Decides whether any order of the stock lets a position be won, without trying the orders.

The best order has each card just where it is needed, and the unused ones last. So the stock acts as
a pool: once the waste's cards have all been drawn, any card of the pool can be played, and none of
the others covers the waste. The waste keeps its order, in this pass and in later ones.
"""

from pyramid_solitaire.rules import KING, RANK, Passes, Position, Verdict
from pyramid_solitaire.solver.open_talon import single_bits
from pyramid_solitaire.solver.search import LAP, NOT_LOST, OutOfBudgetError, Search
from pyramid_solitaire.solver.stages import Stage
from pyramid_solitaire.solver.tally import GUARDS


def solve_in_any_order(position: Position, budget: int) -> Verdict:
    """`unwinnable` means in every order of the stock, and `winnable` in at least one."""
    try:
        pairs = _PoolSearch(position, budget).winning_pairs(position)
    except OutOfBudgetError:
        return Verdict.UNKNOWN
    return Verdict.UNWINNABLE if pairs is None else Verdict.WINNABLE


class _PoolSearch(Search):
    """Finds only whether there is a win, and records no pairs."""

    def __init__(self, start: Position, budget: int) -> None:
        super().__init__(start, budget)
        self._unlimited = start.passes is Passes.UNLIMITED
        self._pool_start = sum(RANK[card] != KING for card in start.waste)

    def _wins(self, stage: Stage, talon: int, drawn: int, recycles: int) -> bool:
        if not stage.key or self._unlimited:  # A stage exists only if the open talon can win it.
            return True
        waste = talon & (1 << drawn) - 1
        if not recycles and stage.capacity - self._waste_costs[waste] & GUARDS != GUARDS:
            return self._wins_without_buried(stage, talon, drawn)
        top = (waste | 1).bit_length() - 1
        time = top - LAP * recycles
        if stage.lost_from.get(talon, NOT_LOST) <= time:
            return False
        self.budget -= 1
        if self.budget < 0:
            raise OutOfBudgetError

        for pair in stage.pairs:
            if (after := self._stages[stage.key - pair]) and self._wins(
                after, talon, drawn, recycles
            ):
                return True
        for index in self._playable(talon & stage.matching_talon, top, recycles):
            rest, under = talon ^ 1 << index, min(index, self._pool_start)
            for place in single_bits(stage.free & self._partner_places[index]):
                after = self._stages[stage.key - place]
                if after and self._wins(after, rest, under, recycles - (index < top)):
                    return True
        stage.lost_from[talon] = time
        return False

    def _playable(self, matching: int, top: int, recycles: int) -> list[int]:
        """The talon's indexes to try, nearest first. One card stands for its rank in the pool."""
        indexes = [index for index in range(matching.bit_length()) if matching >> index & 1]
        pool = {RANK[self._talon[index]]: index for index in indexes if index >= self._pool_start}
        ahead = [index for index in indexes if top <= index < self._pool_start]
        behind = [index for index in indexes if index < top] if recycles else []
        return [*ahead, *pool.values(), *behind]
