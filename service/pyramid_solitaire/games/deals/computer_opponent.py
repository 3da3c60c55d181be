"""The house's rivals play their games ahead of a race."""

import asyncio

from pyramid_solitaire.computer.rivals import Timed, perform
from pyramid_solitaire.games.deals.solver_pool import SolverPool
from pyramid_solitaire.infra.postgres.turns import Locks
from pyramid_solitaire.rules import Deck, Passes


class ComputerOpponent:
    """It shares the supply's processes, and like the supply it refuses nobody."""

    def __init__(self, pool: SolverPool) -> None:
        self._pool = pool
        self._turns = asyncio.Semaphore(pool.processes)
        self._takers = Locks()

    async def play(
        self, deck: Deck, passes: Passes, level: int, whim: str, requester: str
    ) -> list[Timed]:
        """Each `requester` has one place in the queue."""
        async with self._takers[requester], self._turns:
            return await self._pool.run(perform, deck, passes, level, whim)
