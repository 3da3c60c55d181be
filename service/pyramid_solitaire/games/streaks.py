"""Runs of wins, with each abandoned game in its place: at its last move, and not at its end.

A game that is still open counts as abandoned once its player has won a later one.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import text

from pyramid_solitaire.games.kinds import Kinds
from pyramid_solitaire.games.queries import PLAYED
from pyramid_solitaire.infra.postgres.database import Queries

# A log ends with five bytes of milliseconds since the deal.
_LAST_MOVE_AT = """
    started_at + interval '1 millisecond' * CAST(CAST(
        'x' || lpad(encode(substring(log FROM length(log) - 4), 'hex'), 10, '0')
    AS bit(40)) AS bigint)
"""
# An end that lies in the future was stored before the clock was set back.
_RUNS = text(f"""
    WITH placed AS (
        SELECT player_id, passes, started_at, finished_at IS NULL AS is_open,
            end_reason IS NOT DISTINCT FROM 'cleared' AS won,
            CASE WHEN end_reason <> 'timeout' AND finished_at <= :now
                THEN finished_at ELSE {_LAST_MOVE_AT} END AS at
        FROM games
        WHERE player_id = ANY(:ids) AND {PLAYED} AND NOT offline
          AND NOT (assisted AND end_reason IS NOT DISTINCT FROM 'cleared')
          AND (finished_at IS NOT NULL OR :with_open)
    ), numbered AS (
        SELECT *, count(*) FILTER (WHERE NOT won) OVER (
            PARTITION BY player_id, passes ORDER BY at, is_open, started_at ROWS UNBOUNDED PRECEDING
        ) AS run
        FROM placed
    ), runs AS (
        SELECT player_id, passes, run, count(*) FILTER (WHERE won) AS wins
        FROM numbered WHERE NOT is_open GROUP BY player_id, passes, run
    )
    SELECT player_id, passes, (array_agg(wins ORDER BY run DESC))[1], max(wins)
    FROM runs GROUP BY player_id, passes
""")


class Streaks(NamedTuple):
    streak: int = 0
    best_streak: int = 0


async def recount_streaks(
    queries: Queries, kinds: Kinds, player_ids: Sequence[str], now: datetime, *, with_open: bool
) -> dict[tuple[str, str], Streaks]:
    """By player and pass mode. It reads all their games, so it is for when one is out of order."""
    rows = await queries.rows(
        _RUNS, needing_a_move=kinds.needing_a_move, ids=player_ids, now=now, with_open=with_open
    )
    return {(player_id, passes): Streaks(*counts) for player_id, passes, *counts in rows}
