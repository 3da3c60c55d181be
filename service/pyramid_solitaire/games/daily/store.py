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
_secret = update(dailies).where(
    dailies.c.date == bindparam("day"), dailies.c.passes == bindparam("mode"), ~dailies.c.revealed
)
_REVEAL = _secret.values(revealed=True)
_of_seed = update(dailies).where(dailies.c.seed == bindparam("dealt"))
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
    queries: Queries, date: datetime.date, passes: Passes, picked: GradedSeed
) -> None:
    """Does nothing if another worker was first."""
    row = {"date": date, "passes": passes, **_cards(picked)}
    await queries.execute(insert(dailies).on_conflict_do_nothing(), row)


async def replace_daily(queries: Queries, revealed: Seed, picked: GradedSeed) -> None:
    """Does nothing if another worker was first."""
    await queries.execute(_of_seed, {"dealt": revealed, "revealed": False, **_cards(picked)})


async def close_daily(queries: Queries, seed: Seed) -> None:
    await queries.execute(_of_seed, {"dealt": seed, "closed": True})


async def count_player(tx: Transaction, seed: Seed) -> bool:
    """False if it is revealed or replaced.

    This locks the row, so it is not revealed under a new game.
    """
    return await tx.row(_COUNT_PLAYER, dealt=seed) is not None


async def lock_past_secrets(tx: Transaction, today: datetime.date) -> Sequence[Row]:
    """The date and pass mode of each past daily that is still secret, unless it is locked."""
    return await tx.rows(_LOCK_PAST, today=today)


async def reveal_daily(tx: Transaction, date: datetime.date, passes: Passes) -> None:
    await tx.execute(_REVEAL, {"day": date, "mode": passes})


def _cards(picked: GradedSeed) -> dict[str, object]:
    return picked._asdict() | {"deck": pack_deck(shuffle(picked.seed))}
