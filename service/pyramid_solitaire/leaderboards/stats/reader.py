"""A player's statistics: the totals of their ended games, together with the open ones."""

import datetime
from dataclasses import dataclass

from sqlalchemy import select

from pyramid_solitaire import wire
from pyramid_solitaire.games.daily.attempts import daily_end_reasons
from pyramid_solitaire.games.kinds import Kinds
from pyramid_solitaire.games.queries import count_open
from pyramid_solitaire.games.streaks import recount_streaks
from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.infra.postgres.schema import dailies
from pyramid_solitaire.leaderboards.stats.racing import experiences, read_race_records
from pyramid_solitaire.leaderboards.stats.store import read_ratings, read_totals
from pyramid_solitaire.leaderboards.stats.totals import Totals
from pyramid_solitaire.rules import Passes

_CLOSED_DAYS = select(*dailies.c["date", "passes"]).where(dailies.c.closed)


@dataclass
class Statistics:
    database: Database
    kinds: Kinds
    clock: Clock

    async def read(self, player_id: str) -> wire.Stats:
        now = self.clock()
        today = now.date()
        async with self.database.snapshot() as snapshot:  # Or a game ending now counts twice.
            ended = await read_totals(snapshot, [player_id])
            ratings = {
                each.passes: each.shown for each in await read_ratings(snapshot, [player_id])
            }
            playing = await count_open(snapshot, self.kinds, player_id)
            streaks = (
                await recount_streaks(snapshot, self.kinds, [player_id], now, with_open=True)
                if any(
                    playing[Passes(passes)] and totals.best_streak
                    for (_, passes), totals in ended.items()
                )
                else {}
            )
            attempts = await daily_end_reasons(snapshot, player_id, today)
            closed = await snapshot.rows(_CLOSED_DAYS)
            races = await read_race_records(snapshot, player_id)
            experience = (await snapshot.read(experiences([player_id])))[player_id]

        def of_mode(passes: Passes) -> wire.ModeStats:
            totals = ended.get((player_id, passes), Totals())
            won, lost = totals.won, totals.lost
            recounted = streaks.get((player_id, passes), totals)
            races_played, races_won = races.get(passes, (0, 0))
            days = dict.fromkeys(day.date for day in closed if day.passes == passes)
            days |= {day.date: day.end_reason for day in attempts if day.passes == passes}
            return wire.ModeStats(
                played=won + lost + playing[passes],
                won=won,
                lost=lost,
                playing=playing[passes],
                win_rate=won / (won + lost) if won else 0.0,
                streak=min(totals.streak, recounted.streak),
                best_streak=min(totals.best_streak, recounted.best_streak),
                best_time_ms=totals.best_time_ms,
                fewest_moves=totals.fewest_moves,
                daily_streak=_daily_streak(days, today),
                rating=ratings.get(passes),
                provisional=experience.is_provisional(now),
                races_played=races_played,
                races_won=races_won,
            )

        return wire.Stats(*map(of_mode, Passes))

    async def export(self, player_id: str, _origin: str) -> dict[str, object]:
        return {"stats": await self.read(player_id)}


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
