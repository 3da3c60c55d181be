"""A player's statistics: the totals of their ended games, together with the open ones."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import text

from pyramid_solitaire import wire
from pyramid_solitaire.games.kinds import Kinds
from pyramid_solitaire.games.queries import OPEN_GAMES
from pyramid_solitaire.games.streaks import Streaks, recount_streaks
from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.postgres.database import Database, Row
from pyramid_solitaire.leaderboards.stats.racing import RACE_RECORDS, Experience, experience_of
from pyramid_solitaire.leaderboards.stats.totals import Totals
from pyramid_solitaire.rules import Passes

# One statement, or a game that is ending could count twice. Each row of an array starts with its
# pass mode.
_FACTS = text(f"""
    SELECT ARRAY(
        SELECT (passes, rating, ROW({", ".join(Totals.__struct_fields__)}))
        FROM stats WHERE player_id = :player_id
    ) AS totals, ARRAY(
        SELECT (passes, date, end_reason) FROM games
        WHERE player_id = :player_id AND date <= :today
    ) AS dailies,
    ARRAY(SELECT (passes, date) FROM dailies WHERE closed) AS closed_dailies,
    ARRAY(SELECT (passes, races_played, races_won) FROM ({RACE_RECORDS}) AS records) AS races,
    ARRAY({OPEN_GAMES}) AS playing,
    experience.*
    FROM ({experience_of(":player_id")}) AS experience
""")


@dataclass
class Statistics:
    database: Database
    kinds: Kinds
    clock: Clock

    async def read(self, player_id: str) -> wire.Stats:
        now = self.clock()
        asked = {
            "player_id": player_id,
            "today": now.date(),
            "needing_a_move": self.kinds.needing_a_move,
        }
        [facts] = await self.database.rows(_FACTS, **asked)
        streaks = {}
        # An open game may have been abandoned, which breaks a streak.
        if any(mode in facts.playing and Totals(*row).best_streak for mode, _, row in facts.totals):
            async with self.database.snapshot() as snapshot:
                [facts] = await snapshot.rows(_FACTS, **asked)
                streaks = await recount_streaks(
                    snapshot, self.kinds, [player_id], now, with_open=True
                )
        modes = (_of_mode(mode, facts, streaks.get((player_id, mode)), now) for mode in Passes)
        return wire.Stats(*modes)

    async def export(self, player_id: str, _origin: str) -> dict[str, object]:
        return {"stats": await self.read(player_id)}


def _of_mode(
    passes: Passes, facts: Row, recounted: Streaks | None, now: datetime.datetime
) -> wire.ModeStats:
    def own(rows: Sequence[Sequence[Any]]) -> list[list[Any]]:
        return [rest for mode, *rest in rows if mode == passes]

    [(rating, stored)] = own(facts.totals) or [[None, ()]]
    [(races_played, races_won)] = own(facts.races) or [[0, 0]]
    totals, playing = Totals(*stored), facts.playing.count(passes)
    won, lost, streaks = totals.won, totals.lost, recounted or totals
    days = {date: None for [date] in own(facts.closed_dailies)} | dict(own(facts.dailies))
    return wire.ModeStats(
        played=won + lost + playing,
        won=won,
        lost=lost,
        playing=playing,
        win_rate=won / (won + lost) if won else 0.0,
        streak=min(totals.streak, streaks.streak),
        best_streak=min(totals.best_streak, streaks.best_streak),
        best_time_ms=totals.best_time_ms,
        fewest_moves=totals.fewest_moves,
        daily_streak=_daily_streak(days, now.date()),
        rating=rating,
        provisional=Experience(facts.rated_races, facts.rated_since).is_provisional(now),
        races_played=races_played,
        races_won=races_won,
        skill=totals.skill,
    )


def _daily_streak(days: dict[datetime.date, str | None], today: datetime.date) -> int:
    """Counts consecutive daily wins back from today.

    The streak is not broken by a daily that can still be won (today's, or one started before
    midnight), or by one that was closed before the player could start it.
    """
    days = {today: None, **days}
    streak, day = 0, today
    while day in days and days[day] in ("cleared", None):
        streak += days[day] == "cleared"
        day -= datetime.timedelta(days=1)
    return streak
