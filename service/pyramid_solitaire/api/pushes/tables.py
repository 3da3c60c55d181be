"""The racers' tables that spectators watch. They are reloaded when the watched race changes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from msgspec import Raw, json

from pyramid_solitaire.api.pushes.races import WatchedRace
from pyramid_solitaire.api.pushes.refresher import Refresher
from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.store import GameStore
from pyramid_solitaire.infra.keyed_semaphore import KeyedSemaphore
from pyramid_solitaire.races.views.tables import cards_shown, newer_games, tables_view


@dataclass(slots=True, eq=False)
class WatchedTables:
    watched_race: WatchedRace
    games: dict[str, Game] = field(default_factory=dict)
    """Keyed by the player's id."""
    watchers: dict[Callable[[], None], None] = field(default_factory=dict)
    encoded: dict[int, Raw] = field(default_factory=dict)
    """The tables as last pushed, by how many of the stock's cards they show."""

    def encode(self, viewer_id: str | None, now: datetime) -> Raw:
        race = self.watched_race.race
        shown = cards_shown(race, self.games, viewer_id)
        if shown not in self.encoded:
            self.encoded[shown] = Raw(json.encode(tables_view(race, self.games, shown, now)))
        return self.encoded[shown]


class TableWatches:
    def __init__(self, games: GameStore) -> None:
        self._games = games
        self._watched: dict[str, WatchedTables] = {}
        self._load_locks = KeyedSemaphore()
        self.refresher = Refresher(self._refresh, batch_size=1)

    async def watch(self, race: WatchedRace, on_change: Callable[[], None]) -> WatchedTables:
        """The caller must also watch the race, and call `refresher.mark` when that changes."""
        code = race.race.code
        async with self._load_locks[code]:
            watched = self._watched.get(code)
            if watched is None:
                watched = WatchedTables(race, await newer_games(self._games, race.race, {}))
                self._watched[code] = watched
                self.refresher.mark(code)  # A game may have changed during the query.
            watched.watchers[on_change] = None
            watched.encoded.clear()  # The reply does not wait for the next push.
        return watched

    def unwatch(self, code: str, on_change: Callable[[], None]) -> None:
        watchers = self._watched[code].watchers
        del watchers[on_change]
        if not watchers:
            del self._watched[code]

    async def _refresh(self, codes: list[str]) -> None:
        for code in codes:
            if watched := self._watched.get(code):
                watched.games |= await newer_games(
                    self._games, watched.watched_race.race, watched.games
                )
                watched.encoded.clear()
                for on_change in list(watched.watchers):
                    on_change()

    async def reconcile(self) -> None:
        await self.refresher.refresh_all(self._watched)
