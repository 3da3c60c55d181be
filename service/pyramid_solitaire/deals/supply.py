"""Winnable deals, solved ahead of time so that nobody waits for one."""

import asyncio
from contextlib import suppress
from itertools import product

from sqlalchemy import delete, func, select
from sqlalchemy.dialects.postgresql import insert

from pyramid_solitaire import solver
from pyramid_solitaire.deals.solver_pool import SolverPool
from pyramid_solitaire.random_ids import RandomIds
from pyramid_solitaire.rules import Passes, Seed
from pyramid_solitaire.store.clauses import matches
from pyramid_solitaire.store.database import Database
from pyramid_solitaire.store.tables import deal_stock

_SEEDS_A_JOB = 8
_IDLE_S = 5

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

    def __init__(self, database: Database, pool: SolverPool, ids: RandomIds, target: int) -> None:
        self._database = database
        self._pool = pool
        self._ids = ids
        self._target = target
        self._taken = asyncio.Event()

    async def take(self, passes: Passes, *, secret: bool) -> Seed:
        """A seed that nobody else gets. If its shelf is empty, this waits for a fresh one."""
        seed: Seed | None = await self._database.value(_TAKE, passes=passes, secret=secret)
        self._taken.set()
        while seed is None:
            seed = await self._search(passes, secret)
        return seed

    async def put(self, passes: Passes, seed: Seed, *, secret: bool) -> None:
        """Only for a winnable seed that has not been dealt."""
        await self._database.execute(_PUT, {"passes": passes, "secret": secret, "seed": seed})

    async def refill(self) -> None:
        """Tops up each shelf in turn, then waits for a taker.

        Hints and reviews go first, until a shelf is half empty: they must not stop new games.
        """
        self._taken.clear()
        while short := await self._short_shelves():
            wanted = [shelf for shelf, count in short.items() if 2 * count < self._target]
            if not wanted and not self._pool.idle:
                return
            for passes, secret in wanted or short:
                if seed := await self._search(passes, secret):
                    await self.put(passes, seed, secret=secret)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._taken.wait(), _IDLE_S)

    async def _short_shelves(self) -> dict[tuple[Passes, bool], int]:
        ready = {(row[0], row[1]): row[2] for row in await self._database.rows(_COUNTS)}
        counts = {shelf: ready.get(shelf, 0) for shelf in product(Passes, (False, True))}
        return {shelf: count for shelf, count in counts.items() if count < self._target}

    async def _search(self, passes: Passes, secret: bool) -> Seed | None:
        draw = self._ids.secret_seed if secret else self._ids.short_seed
        seeds = [draw() for _ in range(_SEEDS_A_JOB)]
        return await self._pool.run(solver.first_winnable, seeds, passes, urgent=True)
