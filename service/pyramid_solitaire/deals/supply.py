"""Winnable deals, solved ahead of time so that nobody waits for one."""

import asyncio
from collections import deque
from contextlib import suppress
from itertools import product
from time import monotonic
from typing import NamedTuple

from sqlalchemy import delete, func, select
from sqlalchemy.dialects.postgresql import insert

from pyramid_solitaire import solver
from pyramid_solitaire.deals.solver_pool import SolverPool
from pyramid_solitaire.random_ids import RandomIds
from pyramid_solitaire.rules import Passes, Seed
from pyramid_solitaire.store.clauses import matches
from pyramid_solitaire.store.database import Database
from pyramid_solitaire.store.tables import deal_stock
from pyramid_solitaire.store.turns import Locks

_SEEDS_A_JOB = 8
_IDLE_S = 5
_PATIENCE_S = 120
_DEMAND_S = 600
_MOST_STOCKS = 10
"""Demand grows a shelf to at most this many times its set size."""


class Shelf(NamedTuple):
    passes: Passes
    secret: bool


_SHELVES = [Shelf(*each) for each in product(Passes, (False, True))]

_shelf = matches(deal_stock.c.passes, deal_stock.c.secret)
_next_seed = select(deal_stock.c.seed).where(*_shelf).limit(1).with_for_update(skip_locked=True)
_TAKE = (
    delete(deal_stock)
    .where(*_shelf, deal_stock.c.seed == _next_seed.correlate(None).scalar_subquery())
    .returning(deal_stock.c.seed)
)
_PUT = insert(deal_stock).on_conflict_do_nothing()
_shelves = deal_stock.c["passes", "secret"]
_COUNTS = select(*_shelves, func.count()).group_by(*_shelves)


class DealSupply:
    """It has a shelf of public seeds and one of secret seeds for each pass mode."""

    def __init__(self, database: Database, ids: RandomIds, processes: int, least: int) -> None:
        self._database = database
        self._ids = ids
        self._least = least
        # Processes of its own: a search cannot be interrupted, and may take seconds.
        self._pool = SolverPool(processes, len(_SHELVES) * processes, _PATIENCE_S)
        self._searchers = {shelf: asyncio.Semaphore(processes) for shelf in _SHELVES}
        self._takers = Locks()
        self._taken_at = {shelf: deque[float](maxlen=least * _MOST_STOCKS) for shelf in _SHELVES}
        self._taken = asyncio.Event()

    async def close(self) -> None:
        await self._pool.close()

    async def take(self, passes: Passes, *, secret: bool, taker: str = "") -> Seed:
        """A seed that nobody else gets. If its shelf is empty, this waits for a fresh one.

        Those who wait are served in turn, and each `taker` has one place in the queue.
        """
        shelf = Shelf(passes, secret)
        self._taken_at[shelf].append(monotonic())
        seed = await self._take_down(shelf)
        self._taken.set()
        if seed is None:
            async with self._takers[taker, shelf], self._searchers[shelf]:
                while seed is None:
                    seed = await self._take_down(shelf) or await self._search(shelf)
        return seed

    async def put(self, passes: Passes, seed: Seed, *, secret: bool) -> None:
        """Only for a winnable seed that has not been dealt."""
        await self._database.execute(_PUT, {"passes": passes, "secret": secret, "seed": seed})

    async def refill(self, others: SolverPool) -> None:
        """Tops up each shelf in turn, then waits for a taker.

        The `others` go first, until a shelf is half empty: hints must not stop new games.
        """
        self._taken.clear()
        while short := await self._short_shelves():
            wanted = [shelf for shelf, count in short.items() if 2 * count < self._target(shelf)]
            if not wanted and not (others.idle and self._pool.idle):
                return
            for shelf in wanted or short:
                if seed := await self._search(shelf):
                    await self.put(shelf.passes, seed, secret=shelf.secret)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._taken.wait(), _IDLE_S)

    def _target(self, shelf: Shelf) -> int:
        """Enough for the last few minutes to happen again."""
        taken_at = self._taken_at[shelf]
        while taken_at and taken_at[0] < monotonic() - _DEMAND_S:
            taken_at.popleft()
        return max(self._least, len(taken_at))

    async def _take_down(self, shelf: Shelf) -> Seed | None:
        seed: Seed | None = await self._database.value(_TAKE, **shelf._asdict())
        return seed

    async def _short_shelves(self) -> dict[Shelf, int]:
        ready = {(row[0], row[1]): row[2] for row in await self._database.rows(_COUNTS)}
        counts = {shelf: ready.get(shelf, 0) for shelf in _SHELVES}
        return {shelf: count for shelf, count in counts.items() if count < self._target(shelf)}

    async def _search(self, shelf: Shelf) -> Seed | None:
        draw = self._ids.secret_seed if shelf.secret else self._ids.short_seed
        seeds = [draw() for _ in range(_SEEDS_A_JOB)]
        return await self._pool.run(solver.first_winnable, seeds, shelf.passes)
