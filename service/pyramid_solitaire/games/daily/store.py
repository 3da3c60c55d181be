"""Daily deals in Postgres."""

import datetime
from collections.abc import Sequence

from sqlalchemy import bindparam, select, update
from sqlalchemy.dialects.postgresql import insert

from pyramid_solitaire.games.deals.stock import GradedSeed
from pyramid_solitaire.games.packing import pack_deck
from pyramid_solitaire.infra.postgres.clauses import matches
from pyramid_solitaire.infra.postgres.database import Queries, Row, Transaction
from pyramid_solitaire.infra.postgres.schema import dailies
from pyramid_solitaire.rules import Passes, Seed, shuffle

_READ = select(dailies).where(*matches(dailies.c.date, dailies.c.passes))
_BETWEEN = (
    select(*dailies.c["date", "seed", "revealed"])
    .where(
        dailies.c.date.between(bindparam("first"), bindparam("last")), *matches(dailies.c.passes)
    )
    .order_by(dailies.c.date)
)
_IS_SECRET = select(~dailies.c.revealed).where(*matches(dailies.c.seed))
_LOCK_PAST = (
    select(dailies.c.date, dailies.c.passes)
    .where(~dailies.c.revealed, dailies.c.date < bindparam("today"))
    .with_for_update(skip_locked=True)
)
_unrevealed = update(dailies).where(
    dailies.c.date == bindparam("day"), dailies.c.passes == bindparam("mode"), ~dailies.c.revealed
)
_REVEAL = _unrevealed.values(revealed=True)
_of_seed = update(dailies).where(dailies.c.seed == bindparam("daily_seed"))
_COUNT_PLAYER = (
    _of_seed.where(~dailies.c.revealed)
    .values(player_count=dailies.c.player_count + 1)
    .returning(dailies.c.date)
)


async def find_daily(queries: Queries, date: datetime.date, passes: Passes) -> Row | None:
    return await queries.row(_READ, date=date, passes=passes)


async def dailies_between(
    queries: Queries, first: datetime.date, last: datetime.date, passes: Passes
) -> Sequence[Row]:
    return await queries.rows(_BETWEEN, first=first, last=last, passes=passes)


async def is_secret_daily(queries: Queries, seed: Seed) -> bool:
    return bool(await queries.value(_IS_SECRET, seed=seed))


async def insert_daily(
    queries: Queries, date: datetime.date, passes: Passes, deal: GradedSeed
) -> None:
    """Does nothing if another worker was first."""
    row = {"date": date, "passes": passes, **_deal_columns(deal)}
    await queries.execute(insert(dailies).on_conflict_do_nothing(), row)


async def replace_daily(queries: Queries, old_seed: Seed, deal: GradedSeed) -> None:
    """Does nothing if another worker was first."""
    await queries.execute(
        _of_seed, {"daily_seed": old_seed, "revealed": False, **_deal_columns(deal)}
    )


async def close_daily(queries: Queries, seed: Seed) -> None:
    await queries.execute(_of_seed, {"daily_seed": seed, "closed": True})


async def count_player(tx: Transaction, seed: Seed) -> bool:
    """Adds one to the daily's player count. False if the daily was revealed or replaced.

    The update locks the daily's row, so the daily cannot be revealed while a game is dealt.
    """
    return await tx.row(_COUNT_PLAYER, daily_seed=seed) is not None


async def lock_past_unrevealed(tx: Transaction, today: datetime.date) -> Sequence[Row]:
    """Locks the past dailies that are still secret, skipping locked rows."""
    return await tx.rows(_LOCK_PAST, today=today)


async def reveal_daily(tx: Transaction, date: datetime.date, passes: Passes) -> None:
    await tx.execute(_REVEAL, {"day": date, "mode": passes})


def _deal_columns(deal: GradedSeed) -> dict[str, object]:
    return deal._asdict() | {"deck": pack_deck(shuffle(deal.seed))}
