"""Fair deals, found ahead of time so that nobody waits for one."""

import asyncio
from collections import Counter, deque
from contextlib import suppress
from itertools import product
from time import monotonic

from pyramid_solitaire.computer.grades import first_graded
from pyramid_solitaire.games.deals import stock
from pyramid_solitaire.games.deals.solver_pool import SolverPool
from pyramid_solitaire.games.deals.stock import DEFAULT_DIFFICULTIES, DealCategory, GradedSeed
from pyramid_solitaire.infra.ids import RandomIds
from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.infra.postgres.turns import Locks
from pyramid_solitaire.rules import Difficulty, Passes

_IDLE_S = 5
_DEMAND_WINDOW_S = 600
_MAX_GROWTH = 10
"""Demand grows a category to at most this many times the `deal_stock` setting."""
_SINGLE_DIFFICULTY_DIVISOR = 8
"""A category of one difficulty is this many times smaller than the default category."""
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

    Its queue has room for every category's searches, the computer and a refill. Its jobs yield to
    a busy worker only briefly, so that a worker that is always busy still gets new deals.
    """
    return SolverPool(
        processes, (len(CATEGORIES) + 1) * processes, patience_s=120, lull_wait_s=0.01
    )


class DealSupply:
    """For each pass mode it has shelves of public seeds, and of secret ones."""

    def __init__(self, database: Database, ids: RandomIds, pool: SolverPool, least: int) -> None:
        self._database = database
        self._ids = ids
        self._least = least
        self._pool = pool
        self._searchers = {category: asyncio.Semaphore(pool.processes) for category in CATEGORIES}
        self._takers = Locks()
        self._taken_at = {
            category: deque[float](maxlen=least * _MAX_GROWTH) for category in CATEGORIES
        }
        self._taken = asyncio.Event()

    async def take(
        self, passes: Passes, *, secret: bool, requester: str = "", difficulty: str | None = None
    ) -> GradedSeed:
        """A seed that nobody else gets. If its category is empty, this waits for a fresh one.

        Those who wait are served in turn, and each `requester` has one place in the queue.
        """
        category = _shelf(passes, difficulty, secret=secret)
        self._taken_at[category].append(monotonic())
        found = await stock.take(self._database, category)
        self._taken.set()
        if found is None:
            async with self._takers[requester, category], self._searchers[category]:
                while found is None:
                    found = await stock.take(self._database, category) or await self._search(
                        category
                    )
        return found

    async def take_some(self, passes: Passes, most: int, requester: str) -> list[GradedSeed]:
        """Public ones. After the first, it takes only from a category that is over half full."""
        picked = [await self.take(passes, secret=False, requester=requester)]
        category = DealCategory(passes, secret=False, difficulty=None)
        spare = (await stock.count(self._database))[category] - self._least // 2
        for _ in range(min(most - 1, spare)):
            if found := await stock.take(self._database, category):
                picked.append(found)
        return picked

    async def put_back(self, passes: Passes, picked: GradedSeed) -> None:
        """Only for a secret seed that has not been dealt."""
        await stock.put(self._database, DealCategory(passes, secret=True, difficulty=None), picked)

    async def refill(self, others: SolverPool) -> None:
        """Tops up each category in turn, then waits for a requester.

        The `others` go first, until a category in use is half empty: hints must not stop new games.
        """
        self._taken.clear()
        while short := await self._short_shelves():
            in_use = [
                category
                for category in short
                if not category.difficulty or self._taken_at[category]
            ]
            urgent = [
                category for category in in_use if 2 * short[category] < self._target(category)
            ]
            if not urgent and not (others.idle and self._pool.idle):
                return
            for category in urgent or in_use or short:
                if found := await self._search(category):
                    await stock.put(self._database, category, found)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._taken.wait(), _IDLE_S)

    def _target(self, category: DealCategory) -> int:
        """Enough for the last few minutes to happen again."""
        taken_at = self._taken_at[category]
        while taken_at and taken_at[0] < monotonic() - _DEMAND_WINDOW_S:
            taken_at.popleft()
        return max(base_size(category, self._least), len(taken_at))

    async def _short_shelves(self) -> dict[DealCategory, int]:
        counts: Counter[DealCategory] = await stock.count(self._database)
        return {
            category: counts[category]
            for category in CATEGORIES
            if counts[category] < self._target(category)
        }

    async def _search(self, category: DealCategory) -> GradedSeed | None:
        """A job is kept short, since it cannot be interrupted for somebody who waits."""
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


def base_size(category: DealCategory, least: int) -> int:
    return least // _SINGLE_DIFFICULTY_DIVISOR if category.difficulty else least


def _shelf(passes: Passes, difficulty: str | None, *, secret: bool) -> DealCategory:
    category = DealCategory(passes, secret, Difficulty(difficulty) if difficulty else None)
    return category if category in CATEGORIES else category._replace(difficulty=Difficulty.MEDIUM)
