"""The deals that wait in Postgres to be dealt."""

from collections import Counter
from typing import Any, NamedTuple

from sqlalchemy import Executable, delete, func, select
from sqlalchemy.dialects.postgresql import insert

from pyramid_solitaire.infra.postgres.clauses import matches
from pyramid_solitaire.infra.postgres.database import Queries
from pyramid_solitaire.infra.postgres.schema import deal_stock
from pyramid_solitaire.rules import Difficulty, Passes, Seed

USUAL = (Difficulty.EASY, Difficulty.MEDIUM)


class Shelf(NamedTuple):
    passes: Passes
    secret: bool
    asked: Difficulty | None
    """None for the usual deals, which are easy or medium as they were found."""

    @property
    def difficulties(self) -> tuple[Difficulty, ...]:
        return (self.asked,) if self.asked else USUAL


def _taking(condition: Any, *order: Any) -> Executable:
    mode = matches(deal_stock.c.passes, deal_stock.c.secret)
    first = select(deal_stock.c.seed).where(*mode, condition).order_by(*order).limit(1)
    seed = first.with_for_update(skip_locked=True).correlate(None).scalar_subquery()
    return (
        delete(deal_stock)
        .where(*mode, deal_stock.c.seed == seed)
        .returning(deal_stock.c.seed, deal_stock.c.difficulty)
    )


_grade, _reserved = deal_stock.c.difficulty, deal_stock.c.reserved
_TAKE_USUAL = _taking(_grade.is_distinct_from(Difficulty.HARD), _grade.is_(None), _reserved)
_TAKE_ASKED = _taking(*matches(_grade), _reserved.desc())
_TAKE_UNGRADED = _taking(_grade.is_(None))
_PUT = insert(deal_stock).on_conflict_do_nothing()
_shelves = deal_stock.c["passes", "secret", "reserved", "difficulty"]
_COUNTS = select(*_shelves, func.count()).where(_grade.is_not(None)).group_by(*_shelves)


async def take(queries: Queries, shelf: Shelf) -> tuple[Seed, str | None] | None:
    """From this shelf, or else a deal that fits from another."""
    mode = {"passes": shelf.passes, "secret": shelf.secret}
    row = await (
        queries.row(_TAKE_ASKED, difficulty=shelf.asked, **mode)
        if shelf.asked
        else queries.row(_TAKE_USUAL, **mode)
    )
    return (row.seed, row.difficulty) if row else None


async def take_ungraded(queries: Queries, shelf: Shelf) -> Seed | None:
    seed: Seed | None = await queries.value(
        _TAKE_UNGRADED, passes=shelf.passes, secret=shelf.secret
    )
    return seed


async def put(queries: Queries, shelf: Shelf, seed: Seed, difficulty: str | None) -> None:
    reserved = bool(shelf.asked) or difficulty == Difficulty.HARD
    row = {"passes": shelf.passes, "secret": shelf.secret, "seed": seed}
    await queries.execute(_PUT, row | {"difficulty": difficulty, "reserved": reserved})


async def count(queries: Queries) -> Counter[Shelf]:
    """Of the graded ones."""
    counts = Counter[Shelf]()
    for passes, secret, reserved, difficulty, number in await queries.rows(_COUNTS):
        counts[Shelf(passes, secret, difficulty if reserved else None)] += number
    return counts
