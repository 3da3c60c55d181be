"""Fair deals, found ahead of time so that nobody waits for one."""

import asyncio
from collections import Counter, deque
from contextlib import suppress
from itertools import product
from time import monotonic
from typing import NamedTuple

from pyramid_solitaire.computer.grades import first_graded, grade
from pyramid_solitaire.games.deals import stock
from pyramid_solitaire.games.deals.solver_pool import SolverPool
from pyramid_solitaire.games.deals.stock import USUAL, Shelf
from pyramid_solitaire.infra.ids import RandomIds
from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.infra.postgres.turns import Locks
from pyramid_solitaire.rules import Difficulty, Passes, Seed, shuffle

_IDLE_S = 5
_DEMAND_S = 600
_MOST_STOCKS = 10
"""Demand grows a shelf to at most this many times its set size."""
_ASKED_SHARE = 8
"""A shelf of one difficulty is this many times smaller than a usual one."""
_TOO_FEW_HARD = {Passes.ONE}

SHELVES = [
    Shelf(passes, secret, asked)
    for asked, passes, secret in product((None, *USUAL, Difficulty.HARD), Passes, (False, True))
    if not (asked is Difficulty.HARD and passes in _TOO_FEW_HARD)
]


def dealing_pool(processes: int) -> SolverPool:
    """Processes for deals and the computer's games alone, so that hints never hold those up.

    The queue has room for each shelf's searches, the computer and a refill. A job waits for a busy
    worker less long than a search takes, so that a worker that is always full still gets deals.
    """
    return SolverPool(processes, (len(SHELVES) + 1) * processes, patience_s=120, lull_wait_s=0.01)


class Picked(NamedTuple):
    seed: Seed
    difficulty: str | None
    """None for a deal that release 1.0 stocked, which is winnable at least."""


class DealSupply:
    """For each pass mode it has shelves of public seeds, and of secret ones."""

    def __init__(self, database: Database, ids: RandomIds, pool: SolverPool, least: int) -> None:
        self._database = database
        self._ids = ids
        self._least = least
        self._pool = pool
        self._searchers = {shelf: asyncio.Semaphore(pool.processes) for shelf in SHELVES}
        self._takers = Locks()
        self._taken_at = {shelf: deque[float](maxlen=least * _MOST_STOCKS) for shelf in SHELVES}
        self._taken = asyncio.Event()

    async def take(
        self, passes: Passes, *, secret: bool, taker: str = "", asked: str | None = None
    ) -> Picked:
        """A seed that nobody else gets. If its shelf is empty, this waits for a fresh one.

        Those who wait are served in turn, and each `taker` has one place in the queue.
        """
        shelf = _shelf(passes, asked, secret=secret)
        self._taken_at[shelf].append(monotonic())
        found = await stock.take(self._database, shelf)
        self._taken.set()
        if found is None:
            async with self._takers[taker, shelf], self._searchers[shelf]:
                while found is None:
                    found = await stock.take(self._database, shelf) or await self._search(shelf)
        return Picked(*found)

    async def take_some(self, passes: Passes, most: int, taker: str) -> list[Picked]:
        """Public ones. After the first, it takes only from a shelf that is over half full."""
        picked = [await self.take(passes, secret=False, taker=taker)]
        shelf = Shelf(passes, secret=False, asked=None)
        spare = (await stock.count(self._database))[shelf] - self._least // 2
        for _ in range(min(most - 1, spare)):
            if found := await stock.take(self._database, shelf):
                picked.append(Picked(*found))
        return picked

    async def put_back(self, passes: Passes, picked: Picked) -> None:
        """Only for a secret seed that has not been dealt."""
        await stock.put(self._database, Shelf(passes, secret=True, asked=None), *picked)

    async def refill(self, others: SolverPool) -> None:
        """Tops up each shelf in turn, then waits for a taker.

        The `others` go first, until a shelf in use is half empty: hints must not stop new games.
        """
        self._taken.clear()
        while short := await self._short_shelves():
            in_use = [shelf for shelf in short if not shelf.asked or self._taken_at[shelf]]
            urgent = [shelf for shelf in in_use if 2 * short[shelf] < self._target(shelf)]
            if not urgent and not (others.idle and self._pool.idle):
                return
            for shelf in urgent or in_use or short:
                if found := await self._grade_an_old_one(shelf) or await self._search(shelf):
                    await stock.put(self._database, shelf, *found)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._taken.wait(), _IDLE_S)

    def _target(self, shelf: Shelf) -> int:
        """Enough for the last few minutes to happen again."""
        taken_at = self._taken_at[shelf]
        while taken_at and taken_at[0] < monotonic() - _DEMAND_S:
            taken_at.popleft()
        return max(usual_size(shelf, self._least), len(taken_at))

    async def _short_shelves(self) -> dict[Shelf, int]:
        counts: Counter[Shelf] = await stock.count(self._database)
        return {shelf: counts[shelf] for shelf in SHELVES if counts[shelf] < self._target(shelf)}

    async def _grade_an_old_one(self, shelf: Shelf) -> tuple[Seed, Difficulty] | None:
        """One that turns out to be no usual deal is dropped."""
        if not shelf.asked and (seed := await stock.take_ungraded(self._database, shelf)):
            difficulty = await self._pool.run(grade, shuffle(seed), shelf.passes)
            return (seed, difficulty) if difficulty in USUAL else None
        return None

    async def _search(self, shelf: Shelf) -> tuple[Seed, Difficulty] | None:
        """A job is kept short, since it cannot be interrupted for somebody who waits."""
        draw = self._ids.secret_seed if shelf.secret else self._ids.short_seed
        count = 2 if shelf.asked is Difficulty.HARD else 64 if shelf.passes is Passes.ONE else 8
        seeds = [draw() for _ in range(count)]
        return await self._pool.run(first_graded, seeds, shelf.passes, shelf.difficulties)


def usual_size(shelf: Shelf, least: int) -> int:
    return least // _ASKED_SHARE if shelf.asked else least


def _shelf(passes: Passes, asked: str | None, *, secret: bool) -> Shelf:
    shelf = Shelf(passes, secret, Difficulty(asked) if asked else None)
    return shelf if shelf in SHELVES else shelf._replace(asked=Difficulty.MEDIUM)
