"""Keeps a stock of winnable deals, so that nobody waits for the solver to find one."""

import asyncio
from collections import Counter, deque
from contextlib import suppress
from itertools import product
from time import monotonic

from pyramid_solitaire.computer.grades import first_graded
from pyramid_solitaire.games.deals import stock
from pyramid_solitaire.games.deals.solver_pool import SolverPool
from pyramid_solitaire.games.deals.stock import (
    DEFAULT_DIFFICULTIES,
    RANKED_DIFFICULTY,
    DealCategory,
    GradedSeed,
)
from pyramid_solitaire.infra.ids import RandomIds
from pyramid_solitaire.infra.keyed_semaphore import KeyedSemaphore
from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.rules import Difficulty, Passes

_IDLE_S = 5
_DEMAND_WINDOW_S = 600
_MAX_GROWTH = 10
"""Demand grows a category to at most this many times the `deal_stock` setting."""
_SINGLE_DIFFICULTY_DIVISOR = 8
"""A category of one difficulty is this many times smaller than the default, unless it is ranked."""
_MODES_WITHOUT_HARD = {Passes.ONE}
"""Hard deals are too rare in these pass modes, so a request for one gets a medium deal."""

CATEGORIES = [
    DealCategory(passes, secret, difficulty)
    for difficulty in (None, *DEFAULT_DIFFICULTIES, Difficulty.HARD)
    for passes, secret in product(Passes, (False, True))
    if not (difficulty is Difficulty.HARD and passes in _MODES_WITHOUT_HARD)
]


def dealing_pool(processes: int) -> SolverPool:
    """A pool only for finding deals and playing the computer's games, so hints never delay those.

    Its queue has room for every category's searches, the computer and a refill.
    """
    return SolverPool(processes, (len(CATEGORIES) + 1) * processes, timeout_s=120)


class DealSupply:
    def __init__(
        self, database: Database, ids: RandomIds, pool: SolverPool, stock_size: int
    ) -> None:
        self._database = database
        self._ids = ids
        self._stock_size = stock_size
        self._pool = pool
        self._search_slots = {
            category: asyncio.Semaphore(pool.processes) for category in CATEGORIES
        }
        self._requester_locks = KeyedSemaphore()
        self._taken_at = {
            category: deque[float](maxlen=stock_size * _MAX_GROWTH) for category in CATEGORIES
        }
        self._taken = asyncio.Event()

    async def take(
        self, passes: Passes, *, secret: bool, requester: str = "", difficulty: str | None = None
    ) -> GradedSeed:
        """Returns a seed that nobody else gets. If the category is empty, searches for a new one.

        Waiting callers are served in order, and each `requester` has one place in the queue.
        """
        category = _category_for(passes, difficulty, secret=secret)
        self._taken_at[category].append(monotonic())
        found = await stock.take(self._database, category)
        self._taken.set()
        if found is None:
            async with self._requester_locks[requester, category], self._search_slots[category]:
                while found is None:
                    found = await stock.take(self._database, category) or await self._search(
                        category
                    )
        return found

    async def take_some(self, passes: Passes, limit: int, requester: str) -> list[GradedSeed]:
        """Takes one public deal, and up to `limit` in all while the stock stays over half full."""
        deals = [await self.take(passes, secret=False, requester=requester)]
        category = DealCategory(passes, secret=False, difficulty=None)
        spare = (await stock.count(self._database))[category] - self._stock_size // 2
        for _ in range(min(limit - 1, spare)):
            if found := await stock.take(self._database, category):
                deals.append(found)
        return deals

    async def put_back(self, passes: Passes, deal: GradedSeed) -> None:
        """Returns a secret seed to the stock. The seed must not have been dealt."""
        await stock.put(self._database, DealCategory(passes, secret=True, difficulty=None), deal)

    async def refill(self, hint_pool: SolverPool) -> None:
        """Tops up each category in turn, then waits until a deal is taken.

        Refilling yields to `hint_pool` until a category in use is half empty. From then on it runs
        regardless, so that hints cannot stop new games.
        """
        self._taken.clear()
        while short := await self._short_categories():
            in_use = [
                category
                for category in short
                if not category.difficulty or self._taken_at[category]
            ]
            urgent = [
                category for category in in_use if 2 * short[category] < self._target_size(category)
            ]
            if not urgent and not (hint_pool.idle and self._pool.idle):
                return
            for category in urgent or in_use or short:
                if found := await self._search(category):
                    await stock.put(self._database, category, found)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._taken.wait(), _IDLE_S)

    def _target_size(self, category: DealCategory) -> int:
        """The base size, or as many deals as were taken in the last few minutes if that is more."""
        taken_at = self._taken_at[category]
        while taken_at and taken_at[0] < monotonic() - _DEMAND_WINDOW_S:
            taken_at.popleft()
        return max(base_size(category, self._stock_size), len(taken_at))

    async def _short_categories(self) -> dict[DealCategory, int]:
        counts: Counter[DealCategory] = await stock.count(self._database)
        return {
            category: counts[category]
            for category in CATEGORIES
            if counts[category] < self._target_size(category)
        }

    async def _search(self, category: DealCategory) -> GradedSeed | None:
        """Tries only a few seeds, since a running job cannot make way for a waiting player."""
        draw = self._ids.secret_seed if category.secret else self._ids.short_seed
        count = (
            2
            if category.difficulty is Difficulty.HARD
            else 64
            if category.passes is Passes.ONE
            else 8
        )
        seeds = [draw() for _ in range(count)]
        found = await self._pool.run(first_graded, seeds, category.passes, category.difficulties)
        return GradedSeed(*found) if found else None


def base_size(category: DealCategory, stock_size: int) -> int:
    is_ranked = category.secret and category.difficulty is RANKED_DIFFICULTY
    is_rare = category.difficulty and not is_ranked
    return stock_size // _SINGLE_DIFFICULTY_DIVISOR if is_rare else stock_size


def _category_for(passes: Passes, difficulty: str | None, *, secret: bool) -> DealCategory:
    category = DealCategory(passes, secret, Difficulty(difficulty) if difficulty else None)
    return category if category in CATEGORIES else category._replace(difficulty=Difficulty.MEDIUM)
