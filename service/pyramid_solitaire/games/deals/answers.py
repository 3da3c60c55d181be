"""The solver's answers that are worth keeping."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar, TypeVarTuple

from cachetools import LRUCache

from pyramid_solitaire.games.deals.solver_pool import SolverPool
from pyramid_solitaire.infra.postgres.turns import Locks

Answer = TypeVar("Answer")
Arguments = TypeVarTuple("Arguments")


class Answers(Generic[Answer]):
    """Those who ask the same at once share one job."""

    def __init__(self, pool: SolverPool, most: int) -> None:
        self._pool = pool
        self._known: LRUCache[Hashable, Answer] = LRUCache(most)
        self._asking = Locks()

    async def to(
        self, question: Hashable, job: Callable[[*Arguments], Answer], *arguments: *Arguments
    ) -> Answer:
        async with self._asking[question]:
            if question not in self._known:
                self._known[question] = await self._pool.run(job, *arguments)
            return self._known[question]
