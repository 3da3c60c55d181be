"""A month of dailies, with a player's attempt at each and their best later practice game."""

import datetime
from calendar import monthrange
from dataclasses import dataclass

from pyramid_solitaire import wire
from pyramid_solitaire.games.daily.attempts import games_on_seeds
from pyramid_solitaire.games.daily.store import dailies_between
from pyramid_solitaire.games.outcome import finishing_order
from pyramid_solitaire.games.view import game_status
from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.postgres.database import Database, Row


@dataclass
class Calendars:
    database: Database
    clock: Clock

    async def read(self, player_id: str, query: wire.CalendarQuery) -> wire.Calendar:
        today = self.clock().date()
        month = query.month or today.isoformat()[:7]
        first = datetime.date.fromisoformat(f"{month}-01")
        last = min(today, first.replace(day=monthrange(first.year, first.month)[1]))
        days = await dailies_between(self.database, first, last, query.passes)
        games = await games_on_seeds(
            self.database, player_id, [day.seed for day in days], query.passes
        )
        items = []
        for day in days:
            own = [game for game in games if game.seed == day.seed]
            practice = [game for game in own if day.revealed and not game.date and game.moves]
            items.append(
                wire.CalendarDay(
                    day.date,
                    day.seed if day.revealed else None,
                    _attempt(next((game for game in own if game.date), None)),
                    _attempt(min(practice, key=_finishing_order, default=None)),
                )
            )
        return wire.Calendar(query.passes, month, items)


def _finishing_order(game: Row) -> int:
    return finishing_order(game.cleared, game.elapsed_ms, game.moves)


def _attempt(game: Row | None) -> wire.Attempt | None:
    if game is None:
        return None
    elapsed_ms = game.elapsed_ms if game.end_reason else None
    status = game_status(game.end_reason, dealt=True)
    return wire.Attempt(game.id, status, game.cleared, game.moves, elapsed_ms)
