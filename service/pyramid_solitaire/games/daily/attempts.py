"""Queries on the games played on daily deals. Only these games have a `date`."""

import datetime
from collections.abc import Sequence

from sqlalchemy import bindparam, select, text

from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.store import GameStore
from pyramid_solitaire.infra.postgres.clauses import among, matches
from pyramid_solitaire.infra.postgres.database import Database, Queries, Row
from pyramid_solitaire.infra.postgres.schema import games
from pyramid_solitaire.rules import Passes

_REVEAL_BATCH = 1000

_of_day = matches(games.c.date, games.c.passes)
_ATTEMPT = select(games).where(*_of_day, *matches(games.c.player_id))
_ANY_OPEN = (
    select(games.c.id).where(*_of_day, ~games.c.revealed, games.c.finished_at.is_(None)).limit(1)
)
_UNREVEALED_DAYS = (
    select(games.c.date, games.c.passes)
    .where(games.c.date < bindparam("today"), ~games.c.revealed)
    .distinct()
)
_REVEAL = text(f"""
    UPDATE games SET revealed = true, revision = revision + 1
    WHERE id = ANY(ARRAY(
        SELECT id FROM games WHERE date = :date AND passes = :passes AND NOT revealed
        LIMIT {_REVEAL_BATCH} FOR NO KEY UPDATE SKIP LOCKED
    ))
    RETURNING id
""")
_ON_SEEDS = select(
    *games.c["id", "seed", "date", "end_reason", "cleared", "moves", "elapsed_ms"]
).where(*matches(games.c.player_id, games.c.passes), among(games.c.seed, "seeds"))


async def games_on_seeds(
    queries: Queries, player_id: str, seeds: Sequence[str], passes: Passes
) -> Sequence[Row]:
    """A player's results on these seeds. Only a game played as the daily has a date."""
    return await queries.rows(_ON_SEEDS, player_id=player_id, seeds=seeds, passes=passes)


async def find_attempt(
    store: GameStore, player_id: str, date: datetime.date, passes: Passes
) -> Game | None:
    found = await store.read_all(_ATTEMPT, player_id=player_id, date=date, passes=passes)
    return found[0] if found else None


async def any_is_open(queries: Queries, date: datetime.date, passes: Passes) -> bool:
    return await queries.row(_ANY_OPEN, date=date, passes=passes) is not None


async def unrevealed_days(queries: Queries, today: datetime.date) -> Sequence[Row]:
    """Each past date and pass mode that still has an unrevealed game."""
    return await queries.rows(_UNREVEALED_DAYS, today=today)


async def reveal_day(database: Database, date: datetime.date, passes: Passes) -> None:
    """Publishes no notice: open sockets see the change when they next reconcile with Postgres."""
    while len(await database.rows(_REVEAL, date=date, passes=passes)) == _REVEAL_BATCH:
        pass
