"""One socket's watches. Each knows what it last sent, so a slow client gets only the latest."""

from collections.abc import Callable
from typing import Any

from msgspec import Raw

from pyramid_solitaire.api.pushes.events import EventCursor, EventWatches
from pyramid_solitaire.api.pushes.games import GameWatches
from pyramid_solitaire.api.pushes.races import RaceWatches, WatchedRace
from pyramid_solitaire.api.pushes.tables import WatchedTables
from pyramid_solitaire.api.services import Services
from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.view import game_view
from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.players.tokens import Caller
from pyramid_solitaire.races.views.scene import RaceScene
from pyramid_solitaire.races.views.tables import tables_error
from pyramid_solitaire.wire.socket import (
    EventMessage,
    GameMessage,
    OkMessage,
    RaceMessage,
    TablesMessage,
)


class GameWatch:
    __slots__ = ("_clock", "_on_change", "_sent", "_watched", "_watches")

    def __init__(
        self, watches: GameWatches, clock: Clock, game: Game, on_change: Callable[["Watch"], None]
    ) -> None:
        self._watches = watches
        self._clock = clock
        self._on_change = on_change
        self._sent = (-1, False)
        """The stamp of the game as last sent, and whether its countdown had ended."""
        self._watched = watches.watch(game, self._changed)

    def snapshot(self) -> GameMessage:
        game = self._watched.game
        view = game_view(game, self._clock())
        self._sent = max(self._sent, (game.stamp, view.status != "waiting"))
        return GameMessage(game=view)

    def next_push(self) -> GameMessage | None:
        watched = self._watched
        if (watched.game.stamp, not watched.counting_down) > self._sent:
            return self.snapshot()
        return None

    def note_move(self, game: Game, *, short: bool) -> None:
        """Skips the push of the socket's own move, unless a short reply left other changes out."""
        if not short or self._sent == (game.stamp - 1, True):
            self._sent = max(self._sent, (game.stamp, True))

    def stop(self) -> None:
        self._watches.unwatch(self._watched.game.id, self._changed)

    def _changed(self) -> None:
        self._on_change(self)


class RaceWatch:
    __slots__ = (
        "_clock",
        "_on_change",
        "_origin",
        "_sent",
        "_viewer_id",
        "_wants_changes",
        "_watched",
        "_watches",
    )

    _watched: WatchedRace

    def __init__(
        self,
        watches: RaceWatches,
        clock: Clock,
        viewer_id: str | None,
        origin: str,
        on_change: Callable[["Watch"], None],
        *,
        changes: bool,
    ) -> None:
        self._wants_changes = changes
        self._watches = watches
        self._clock = clock
        self._viewer_id = viewer_id
        self._origin = origin
        self._on_change = on_change
        self._sent: RaceScene | None = None

    async def start(self, code: str) -> None:
        self._watched = await self._watches.watch(
            code, self._viewer_id, self._changed, full=not self._wants_changes
        )

    def snapshot(self) -> RaceMessage:
        scene = self._sent = self._watched.scene
        return scene.message(self._viewer_id, self._origin, self._clock())

    def next_push(self) -> RaceMessage | Raw | None:
        scene, sent = self._watched.scene, self._sent
        if scene is sent:
            return None
        changes = (
            self._wants_changes and sent and scene.changes_since(sent, self._viewer_id, self._clock)
        )
        self._sent = scene
        return changes or self.snapshot()

    def stop(self) -> None:
        self._watches.unwatch(self._watched.race.code, self._viewer_id, self._changed)

    def _changed(self) -> None:
        self._on_change(self)


class TablesWatch:
    """Pushes nothing while the viewer may not see the tables, as when the host hides them."""

    __slots__ = ("_code", "_on_change", "_sent", "_services", "_viewer_id", "_watched")

    _watched: WatchedTables

    def __init__(
        self,
        services: Services,
        code: str,
        viewer_id: str | None,
        on_change: Callable[["Watch"], None],
    ) -> None:
        self._services = services
        self._code = code
        self._viewer_id = viewer_id
        self._on_change = on_change
        self._sent: Any = []
        """The tables, already encoded."""

    async def start(self) -> None:
        races = self._services.race_watches
        race = await races.watch(self._code, self._viewer_id, self._race_changed, full=False)
        try:
            if error := tables_error(race.race, self._viewer_id):
                raise error
            self._watched = await self._services.table_watches.watch(race, self._changed)
        except BaseException:
            races.unwatch(self._code, self._viewer_id, self._race_changed)
            raise

    def snapshot(self) -> TablesMessage:
        if not tables_error(self._watched.watched_race.race, self._viewer_id):
            self._sent = self._watched.encode(self._viewer_id, self._services.clock())
        return TablesMessage(race_code=self._code, items=self._sent)

    def next_push(self) -> TablesMessage | None:
        sent, message = self._sent, self.snapshot()
        return None if message.items == sent else message

    def stop(self) -> None:
        self._services.table_watches.unwatch(self._code, self._changed)
        self._services.race_watches.unwatch(self._code, self._viewer_id, self._race_changed)

    def _race_changed(self) -> None:
        self._services.table_watches.refresher.mark(self._code)

    def _changed(self) -> None:
        self._on_change(self)


class EventsWatch:
    """Unlike the other watches this skips nothing: `next_push` returns every event in turn."""

    __slots__ = ("_cursor", "_on_change", "_watches")

    _cursor: EventCursor

    def __init__(self, watches: EventWatches, on_change: Callable[["Watch"], None]) -> None:
        self._watches = watches
        self._on_change = on_change

    async def start(self, caller: Caller, after: str | None) -> None:
        self._cursor = await self._watches.watch(caller, after, self._changed)

    def snapshot(self) -> OkMessage:
        self._changed()  # Pushes wait for the reply, so the open invitations follow it.
        return OkMessage()

    def next_push(self) -> EventMessage | None:
        event = self._watches.take(self._cursor)
        return EventMessage(event=event) if event else None

    def stop(self) -> None:
        self._watches.unwatch(self._cursor)

    def _changed(self) -> None:
        self._on_change(self)


Watch = GameWatch | RaceWatch | TablesWatch | EventsWatch
