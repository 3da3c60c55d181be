"""The racers' tables that spectators watch. They are reloaded when the watched race changes."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from msgspec import Raw, json

from pyramid_solitaire.api.pushes.races import RaceWatch, RaceWatches, WatchedRace
from pyramid_solitaire.api.pushes.refresher import Refresher
from pyramid_solitaire.api.pushes.watch import OnChange, Watch
from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.store import GameStore
from pyramid_solitaire.infra.keyed_semaphore import KeyedSemaphore
from pyramid_solitaire.races.views.tables import cards_shown, newer_games, tables_error, tables_view
from pyramid_solitaire.wire.socket import TablesMessage


@dataclass(slots=True, eq=False)
class WatchedTables:
    watched_race: WatchedRace
    games: dict[str, Game] = field(default_factory=dict)
    """Keyed by the player's id."""
    watchers: dict[Watch, None] = field(default_factory=dict)
    encoded: dict[int, Raw] = field(default_factory=dict)
    """The tables as last pushed, by how many of the stock's cards they show."""

    def encode(self, viewer_id: str | None, now: datetime) -> Raw:
        race = self.watched_race.race
        shown = cards_shown(race, self.games, viewer_id)
        if shown not in self.encoded:
            self.encoded[shown] = Raw(json.encode(tables_view(race, self.games, shown, now)))
        return self.encoded[shown]


@dataclass(slots=True, eq=False)
class TablesWatch(Watch):
    """Pushes nothing while the viewer may not see the tables, as when the host hides them."""

    watches: "TableWatches"
    watched: WatchedTables
    race_watch: RaceWatch
    sent: Any = ()
    """The tables, already encoded."""

    def snapshot(self) -> TablesMessage:
        race, viewer_id = self.watched.watched_race.race, self.race_watch.viewer_id
        if not tables_error(race, viewer_id):
            self.sent = self.watched.encode(viewer_id, self.race_watch.watches.clock())
        return TablesMessage(race_code=race.code, items=self.sent)

    def next_push(self) -> TablesMessage | None:
        sent, message = self.sent, self.snapshot()
        return None if self.sent == sent else message

    def stop(self) -> None:
        self.watches.unwatch(self)


class TableWatches:
    def __init__(self, games: GameStore, races: RaceWatches) -> None:
        self._games = games
        self._races = races
        self._watched: dict[str, WatchedTables] = {}
        self._load_locks = KeyedSemaphore()
        self.refresher = Refresher(self._refresh, batch_size=1)

    async def watch(self, code: str, viewer_id: str | None, on_change: OnChange) -> TablesWatch:
        race_watch = await self._races.watch(
            code, viewer_id, "", lambda _: self.refresher.mark(code), changes=True
        )
        try:
            if error := tables_error(race_watch.watched.race, viewer_id):
                raise error
            async with self._load_locks[code]:
                if (watched := self._watched.get(code)) is None:
                    games = await newer_games(self._games, race_watch.watched.race, {})
                    watched = self._watched[code] = WatchedTables(race_watch.watched, games)
                    self.refresher.mark(code)  # A game may have changed during the query.
        except BaseException:
            race_watch.stop()
            raise
        watch = TablesWatch(on_change, self, watched, race_watch)
        watched.watchers[watch] = None
        watched.encoded.clear()  # The reply does not wait for the next push.
        return watch

    def unwatch(self, watch: TablesWatch) -> None:
        del watch.watched.watchers[watch]
        if not watch.watched.watchers:
            del self._watched[watch.watched.watched_race.race.code]
        watch.race_watch.stop()

    async def _refresh(self, codes: list[str]) -> None:
        for code in codes:
            if watched := self._watched.get(code):
                watched.games |= await newer_games(
                    self._games, watched.watched_race.race, watched.games
                )
                watched.encoded.clear()
                for watch in watched.watchers:
                    watch.on_change(watch)

    async def reconcile(self) -> None:
        await self.refresher.refresh_all(self._watched)
