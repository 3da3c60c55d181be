"""Keeps each game's time true, and each player's games in order, when the clock is set."""

from datetime import timedelta

from sqlalchemy import Interval, bindparam, select, text, update

from pyramid_solitaire.infra.clock import ClockSet
from pyramid_solitaire.infra.postgres.database import Queries, Transaction
from pyramid_solitaire.infra.postgres.schema import games

_TIMES = ("started_at", "expires_at", "due_at", "renewable_until")

_open = games.c.finished_at.is_(None)
_by = bindparam("by", type_=Interval)
_ONE_TIMED = select(games.c.id).where(_open, games.c.secret | games.c.race_code.is_not(None))
# The new stamp makes every worker drop its copy.
_MOVE_OPEN = (
    update(games)
    .where(_open)
    .values({name: games.c[name] + _by for name in _TIMES})
    .values(revision=games.c.revision + 1)
)
# A player's history, and which attempt at a seed was their first, go by `started_at`. So ended
# games move back too: those that would lie in the future, and others enough to keep their place.
_KEEP_ORDER = text("""
    WITH wished AS (
        SELECT id, player_id,
            CASE WHEN finished_at IS NULL OR started_at > :to
                THEN started_at + CAST(:by AS interval) ELSE started_at END AS at,
            row_number() OVER (PARTITION BY player_id ORDER BY started_at DESC, id DESC)
                * interval '1 microsecond' AS room
        FROM games WHERE player_id IN (
            SELECT player_id FROM games WHERE finished_at IS NULL OR started_at > :to
        )
    ), placed AS (
        SELECT id, min(at + room) OVER (PARTITION BY player_id ORDER BY room) - room AS at
        FROM wished
    )
    UPDATE games SET started_at = at, revision = revision + 1 FROM placed
    WHERE games.id = placed.id AND finished_at IS NOT NULL AND started_at <> at
""")


async def any_timed_game_open(queries: Queries) -> bool:
    return await queries.row(_ONE_TIMED.limit(1)) is not None


async def retime_games(tx: Transaction, event: ClockSet) -> None:
    if event.by < timedelta():
        await tx.execute(_KEEP_ORDER, event._asdict())
    await tx.execute(_MOVE_OPEN, {"by": event.by})
