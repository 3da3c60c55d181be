"""Whether a public seed can be won."""

from cachetools import LRUCache

from pyramid_solitaire import solver, wire
from pyramid_solitaire.deals.solver_pool import SolverPool
from pyramid_solitaire.rules import Passes, Position, Seed, Verdict, shuffle


class Verdicts:
    def __init__(self, pool: SolverPool) -> None:
        self._pool = pool
        self._known: LRUCache[tuple[Seed, Passes], Verdict] = LRUCache(4096)

    async def of(self, seed: Seed, passes: Passes) -> Verdict:
        verdict = self._known.get((seed, passes))
        if verdict is None:
            solution = await self._pool.run(solver.solve, Position.deal(shuffle(seed), passes))
            verdict = self._known[seed, passes] = solution.verdict
        return verdict

    async def deal(self, seed: Seed) -> wire.Deal:
        verdicts = [await self.of(seed, passes) for passes in Passes]
        return wire.Deal(seed, shuffle(seed), wire.Verdicts(*verdicts))
