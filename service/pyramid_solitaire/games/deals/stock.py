"""The stock: graded deals that wait in Postgres until somebody needs one."""

from collections import Counter
from typing import Any, NamedTuple

from sqlalchemy import Executable, delete, func, select
from sqlalchemy.dialects.postgresql import insert

from pyramid_solitaire.infra.postgres.clauses import matches
from pyramid_solitaire.infra.postgres.database import Queries
from pyramid_solitaire.infra.postgres.schema import deal_stock
from pyramid_solitaire.rules import Difficulty, Passes, Seed

DEFAULT_DIFFICULTIES = (Difficulty.EASY, Difficulty.MEDIUM)
"""What a player gets who asks for no difficulty."""
RANKED_DIFFICULTY = Difficulty.MEDIUM
"""Matching at random wins an easy deal, and the field that scores a game seldom wins a hard one."""


class DealCategory(NamedTuple):
    """Each category of the stock is counted and refilled separately."""

    passes: Passes
    secret: bool
    difficulty: Difficulty | None
    """None for the default mix of easy and medium deals. Other categories' rows are `reserved`."""

    @property
    def difficulties(self) -> tuple[Difficulty, ...]:
        return (self.difficulty,) if self.difficulty else DEFAULT_DIFFICULTIES


class GradedSeed(NamedTuple):
    seed: Seed
    difficulty: str


def _take_first(*conditions: Any, order: Any) -> Executable:
    mode = matches(deal_stock.c.passes, deal_stock.c.secret)
    first = select(deal_stock.c.seed).where(*mode, *conditions).order_by(order).limit(1)
    seed = first.with_for_update(skip_locked=True).correlate(None).scalar_subquery()
    return (
        delete(deal_stock)
        .where(*mode, deal_stock.c.seed == seed)
        .returning(deal_stock.c.seed, deal_stock.c.difficulty)
    )


_difficulty, _reserved = deal_stock.c.difficulty, deal_stock.c.reserved
_TAKE_DEFAULT = _take_first(_difficulty != Difficulty.HARD, order=_reserved)
_TAKE_BY_DIFFICULTY = _take_first(*matches(_difficulty), order=_reserved.desc())
_PUT = insert(deal_stock).on_conflict_do_nothing()
_category = deal_stock.c["passes", "secret", "reserved", "difficulty"]
_COUNTS = select(*_category, func.count()).group_by(*_category)


async def take(queries: Queries, category: DealCategory) -> GradedSeed | None:
    """Takes a deal of this category, or else one of a fitting difficulty from another."""
    mode = {"passes": category.passes, "secret": category.secret}
    row = await (
        queries.row(_TAKE_BY_DIFFICULTY, difficulty=category.difficulty, **mode)
        if category.difficulty
        else queries.row(_TAKE_DEFAULT, **mode)
    )
    return GradedSeed(*row) if row else None


async def put(queries: Queries, category: DealCategory, deal: GradedSeed) -> None:
    reserved = bool(category.difficulty) or deal.difficulty == Difficulty.HARD
    row = {"passes": category.passes, "secret": category.secret, "reserved": reserved}
    await queries.execute(_PUT, row | deal._asdict())


async def count(queries: Queries) -> Counter[DealCategory]:
    counts = Counter[DealCategory]()
    for passes, secret, reserved, difficulty, number in await queries.rows(_COUNTS):
        counts[DealCategory(passes, secret, difficulty if reserved else None)] += number
    return counts
