"""Winnable deals, solved ahead of time so that nobody waits for one."""

import asyncio
from contextlib import suppress
from itertools import product

from sqlalchemy import bindparam, delete, func, select
from sqlalchemy.dialects.postgresql import insert

from pyramid_solitaire import solver
from pyramid_solitaire.deals.solver_pool import SolverPool
from pyramid_solitaire.mint import Mint
from pyramid_solitaire.rules import Passes, Seed
from pyramid_solitaire.store.database import Database
from pyramid_solitaire.store.statement import Statement, given, matches
from pyramid_solitaire.store.tables import deal_stock

_SEEDS_A_JOB = 8
_IDLE_S = 5

_shelf = matches(deal_stock.c.passes, deal_stock.c.secret)
_next_seed = select(deal_stock.c.seed).where(*_shelf).limit(1).with_for_update(skip_locked=True)
_TAKE = Statement(
    delete(deal_stock)
    .where(*_shelf, deal_stock.c.seed == _next_seed.correlate(None).scalar_subquery())
    .returning(deal_stock.c.seed)
)
_PUT = Statement(insert(deal_stock).values(given(deal_stock)).on_conflict_do_nothing())
_few = select(deal_stock.c.seed).where(*_shelf).limit(bindparam("target")).subquery()
_COUNT = Statement(select(func.count()).select_from(_few))


class DealStock:
    def __init__(self, database: Database, pool: SolverPool, mint: Mint, target: int) -> None:
        self._database = database
        self._pool = pool
        self._mint = mint
        self._target = target
        self._taken = asyncio.Event()

    async def take(self, passes: Passes, *, secret: bool) -> Seed:
        """A seed that nobody else gets. If the stock has run dry, this waits for a fresh one."""
        seed: Seed | None = await self._database.value(_TAKE, passes=passes, secret=secret)
        self._taken.set()
        while seed is None:
            seed = await self._search(passes, secret)
        return seed

    async def put(self, passes: Passes, seed: Seed, *, secret: bool) -> None:
        """Only for a winnable seed that has not been dealt."""
        await self._database.rows(_PUT, passes=passes, secret=secret, seed=seed)

    async def refill(self) -> None:
        """Tops up each shelf in turn, giving way to players' jobs, then waits for a taker."""
        self._taken.clear()
        shelves = list(product(Passes, (False, True)))
        while shelves := [shelf for shelf in shelves if await self._is_short(*shelf)]:
            for passes, secret in shelves:
                if not self._pool.idle:
                    return
                if seed := await self._search(passes, secret):
                    await self.put(passes, seed, secret=secret)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._taken.wait(), _IDLE_S)

    async def _is_short(self, passes: Passes, secret: bool) -> bool:
        count: int = await self._database.value(
            _COUNT, passes=passes, secret=secret, target=self._target
        )
        return count < self._target

    async def _search(self, passes: Passes, secret: bool) -> Seed | None:
        draw = self._mint.secret_seed if secret else self._mint.short_seed
        seeds = [draw() for _ in range(_SEEDS_A_JOB)]
        return await self._pool.run(solver.first_winnable, seeds, passes)
