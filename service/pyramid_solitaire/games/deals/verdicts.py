"""Solves and grades public seeds, and caches the results."""

from pyramid_solitaire import solver, wire
from pyramid_solitaire.computer.grades import grade
from pyramid_solitaire.games.deals.solver_pool import SolverCache, SolverPool
from pyramid_solitaire.rules import Difficulty, Passes, Position, Seed, Verdict, shuffle


class Verdicts:
    def __init__(self, pool: SolverPool) -> None:
        self._solutions = SolverCache[solver.Solution](pool, 4096)
        self._grades = SolverCache[Difficulty](pool, 4096)

    async def of(self, seed: Seed, passes: Passes) -> Verdict:
        start = Position.deal(shuffle(seed), passes)
        return (await self._solutions.get((seed, passes), solver.solve, start)).verdict

    async def deal(self, seed: Seed, *, graded: bool) -> wire.Deal:
        deck = shuffle(seed)
        deal = wire.Deal(seed, deck, wire.Verdicts(*[await self.of(seed, each) for each in Passes]))
        if graded:
            grades = [await self._grades.get((seed, each), grade, deck, each) for each in Passes]
            deal.difficulties = wire.Difficulties(*grades)
        return deal
