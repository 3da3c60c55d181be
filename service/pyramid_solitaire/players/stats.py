"""A player's statistics: counted as each game ends, and read together with the open games."""

import datetime
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from pyramid_solitaire import wire
from pyramid_solitaire.leaderboards.boards import Result
from pyramid_solitaire.rules import Passes
from pyramid_solitaire.store.database import Database, Transaction
from pyramid_solitaire.store.statement import Statement, by_column, matches
from pyramid_solitaire.store.tables import games, stats

# A loss multiplies the streak by nought; a win adds its step to it.
_COUNT_GAMES = Statement("""
    INSERT INTO stats AS old (
        player_id, passes, won, lost, streak, best_streak, ranked_streak, best_time_ms, fewest_moves
    )
    SELECT player_id, passes, won, 1 - won, step, step, ranked_step, elapsed_ms, moves FROM unnest(
        CAST(:all_player_id AS text[]), CAST(:all_passes AS text[]), CAST(:all_won AS int[]),
        CAST(:all_step AS int[]), CAST(:all_ranked_step AS int[]),
        CAST(:all_elapsed_ms AS bigint[]), CAST(:all_moves AS int[])
    ) AS ended (player_id, passes, won, step, ranked_step, elapsed_ms, moves)
    ON CONFLICT (player_id, passes) DO UPDATE SET
        won = old.won + excluded.won,
        lost = old.lost + excluded.lost,
        streak = old.streak * excluded.won + excluded.streak,
        best_streak = greatest(old.best_streak, old.streak * excluded.won + excluded.streak),
        ranked_streak = CASE
            WHEN old.player_id = ANY(:ranked_losers) THEN 0
            ELSE old.ranked_streak + excluded.ranked_streak
        END,
        best_time_ms = least(old.best_time_ms, excluded.best_time_ms),
        fewest_moves = least(old.fewest_moves, excluded.fewest_moves)
    RETURNING player_id, ranked_streak
""")
_ENDED = Statement(select(stats).where(*matches(stats.c.player_id)))
_OPEN = Statement(
    select(games.c.passes).where(
        *matches(games.c.player_id),
        games.c.finished_at.is_(None),
        (games.c.kind != "practice") | (func.length(games.c.log) > 0),
    )
)
_DAILIES = Statement(
    select(*games.c["passes", "date", "end_reason"]).where(
        *matches(games.c.player_id), games.c.date <= bindparam("today")
    )
)


class Ending(NamedTuple):
    """What the statistics need to know of an ended game."""

    player_id: str
    result: Result
    won: bool
    assisted: bool
    ranked: bool
    first_attempt: bool


async def count_games(tx: Transaction, endings: Sequence[Ending]) -> dict[str, int]:
    """Takes at most one game for each player, and answers their runs of ranked wins."""
    if not endings:
        return {}
    rows = await tx.rows(
        _COUNT_GAMES,
        ranked_losers=[ending.player_id for ending in endings if ending.ranked and not ending.won],
        **by_column([_steps(ending) for ending in endings]),
    )
    return {row["player_id"]: row["ranked_streak"] for row in rows}


def _steps(ending: Ending) -> dict[str, object]:
    won, result = ending.won, ending.result
    record = won and ending.first_attempt
    return {
        "player_id": ending.player_id,
        "passes": result.passes,
        "won": int(won),
        "step": int(won and not ending.assisted),
        "ranked_step": int(won and ending.ranked),
        "elapsed_ms": result.elapsed_ms if record else None,
        "moves": result.moves if record else None,
    }


async def read_stats(database: Database, player_id: str, today: datetime.date) -> wire.Stats:
    async with database.snapshot() as snapshot:  # Or a game that ends now would count twice.
        ended = {
            row["passes"]: dict(row) for row in await snapshot.rows(_ENDED, player_id=player_id)
        }
        playing = Counter(row["passes"] for row in await snapshot.rows(_OPEN, player_id=player_id))
        dailies = await snapshot.rows(_DAILIES, player_id=player_id, today=today)

    def of_mode(passes: Passes) -> wire.ModeStats:
        row = ended.get(passes, {})
        won, lost = row.get("won", 0), row.get("lost", 0)
        endings = {day["date"]: day["end_reason"] for day in dailies if day["passes"] == passes}
        return wire.ModeStats(
            played=won + lost + playing[passes],
            won=won,
            lost=lost,
            playing=playing[passes],
            win_rate=won / (won + lost) if won else 0.0,
            streak=row.get("streak", 0),
            best_streak=row.get("best_streak", 0),
            best_time_ms=row.get("best_time_ms"),
            fewest_moves=row.get("fewest_moves"),
            daily_streak=_daily_streak(endings, today),
            rating=row.get("rating"),
        )

    return wire.Stats(*map(of_mode, Passes))


def _daily_streak(endings: dict[datetime.date, str | None], today: datetime.date) -> int:
    """A daily that can still be won, today's or one begun before midnight, breaks nothing."""
    endings = {today: None, **endings}
    streak, day = 0, today
    while day in endings and endings[day] in ("cleared", None):
        streak += endings[day] == "cleared"
        day -= datetime.timedelta(days=1)
    return streak
