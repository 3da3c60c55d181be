"""Plays the games of a race's computer rivals before the race starts."""

import asyncio

from pyramid_solitaire.computer.rivals import Timed, play_timed_game
from pyramid_solitaire.games.deals.solver_pool import SolverPool
from pyramid_solitaire.infra.keyed_semaphore import KeyedSemaphore
from pyramid_solitaire.rules import Deck, Passes


class ComputerOpponent:
    """Shares the deal supply's processes. Callers wait for a free one and are never refused."""

    def __init__(self, pool: SolverPool) -> None:
        self._pool = pool
        self._slots = asyncio.Semaphore(pool.processes)
        self._requester_locks = KeyedSemaphore()

    async def play(
        self, deck: Deck, passes: Passes, level: int, seed: str, requester: str
    ) -> list[Timed]:
        """Each `requester` has one job in the queue at a time, so none can crowd out the rest."""
        async with self._requester_locks[requester], self._slots:
            return await self._pool.run(play_timed_game, deck, passes, level, seed)
