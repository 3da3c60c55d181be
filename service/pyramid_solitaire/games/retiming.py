"""Shifts games' timestamps when the service's clock steps, to keep their durations and order."""

from datetime import timedelta

from sqlalchemy import Interval, bindparam, select, text, update

from pyramid_solitaire.infra.clock import ClockSet
from pyramid_solitaire.infra.postgres.database import Queries, Transaction
from pyramid_solitaire.infra.postgres.schema import games

_TIMES = ("started_at", "expires_at", "due_at")

_open = games.c.finished_at.is_(None)
_by = bindparam("by", type_=Interval)
_OPEN_TIMED = select(games.c.id).where(_open, games.c.secret | games.c.race_code.is_not(None))
# Raising `revision` makes every worker drop its cached copy.
_SHIFT_OPEN = (
    update(games)
    .where(_open)
    .values({name: games.c[name] + _by for name in _TIMES})
    .values(revision=games.c.revision + 1)
)
# A player's history and first attempts are ordered by `started_at`. So when the clock steps back,
# ended games that would start in the future move back too, and earlier games move just far enough
# to stay in order.
_SHIFT_ENDED = text("""
    WITH shifted AS (
        SELECT id, player_id,
            CASE WHEN finished_at IS NULL OR started_at > :to
                THEN started_at + CAST(:by AS interval) ELSE started_at END AS at,
            row_number() OVER (PARTITION BY player_id ORDER BY started_at DESC, id DESC)
                * interval '1 microsecond' AS gap
        FROM games WHERE player_id IN (
            SELECT player_id FROM games WHERE finished_at IS NULL OR started_at > :to
        )
    ), ordered AS (
        SELECT id, min(at + gap) OVER (PARTITION BY player_id ORDER BY gap) - gap AS at
        FROM shifted
    )
    UPDATE games SET started_at = at, revision = revision + 1 FROM ordered
    WHERE games.id = ordered.id AND finished_at IS NOT NULL AND started_at <> at
""")


async def any_timed_game_open(queries: Queries) -> bool:
    return await queries.row(_OPEN_TIMED.limit(1)) is not None


async def retime_games(tx: Transaction, event: ClockSet) -> None:
    if event.by < timedelta():
        await tx.execute(_SHIFT_ENDED, event._asdict())
    await tx.execute(_SHIFT_OPEN, {"by": event.by})
