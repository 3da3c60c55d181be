"""One socket's watches. Each knows what it last sent, so a slow reader gets only the newest."""

from collections.abc import Callable

from pyramid_solitaire import wire
from pyramid_solitaire.clock import Clock
from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.view import game_view
from pyramid_solitaire.races.view import RaceScene
from pyramid_solitaire.watching.games import GameWatches
from pyramid_solitaire.watching.races import RaceWatches, WatchedRace
from pyramid_solitaire.wire.socket import GameMessage, RaceMessage


class GameWatch:
    __slots__ = ("_clock", "_on_change", "_sent", "_watched", "_watches")

    def __init__(
        self, watches: GameWatches, clock: Clock, game: Game, on_change: Callable[["Watch"], None]
    ) -> None:
        self._watches = watches
        self._clock = clock
        self._on_change = on_change
        self._sent = (-1, False)
        self._watched = watches.watch(game, self._changed)

    def snapshot(self) -> GameMessage:
        game = self._watched.game
        view = game_view(game, self._clock())
        self.note_sent(game, view)
        return GameMessage(game=view)

    def news(self) -> GameMessage | None:
        watched = self._watched
        if (watched.game.stamp, not watched.counting_down) > self._sent:
            return self.snapshot()
        return None

    def note_sent(self, game: Game, view: wire.Game) -> None:
        """The reply to a move is a snapshot too, and needs no push after it."""
        self._sent = max(self._sent, (game.stamp, view.status != "waiting"))

    def stop(self) -> None:
        self._watches.unwatch(self._watched.game.id, self._changed)

    def _changed(self) -> None:
        self._on_change(self)


class RaceWatch:
    __slots__ = ("_clock", "_on_change", "_origin", "_sent", "_viewer_id", "_watched", "_watches")

    _watched: WatchedRace

    def __init__(
        self,
        watches: RaceWatches,
        clock: Clock,
        viewer_id: str | None,
        origin: str,
        on_change: Callable[["Watch"], None],
    ) -> None:
        self._watches = watches
        self._clock = clock
        self._viewer_id = viewer_id
        self._origin = origin
        self._on_change = on_change
        self._sent: RaceScene | None = None

    async def begin(self, code: str) -> None:
        self._watched = await self._watches.watch(code, self._viewer_id, self._changed)

    def snapshot(self) -> RaceMessage:
        scene = self._sent = self._watched.scene
        return RaceMessage(race=scene.view(self._viewer_id, self._origin, self._clock()))

    def news(self) -> RaceMessage | None:
        return None if self._watched.scene is self._sent else self.snapshot()

    def stop(self) -> None:
        self._watches.unwatch(self._watched.race.code, self._viewer_id, self._changed)

    def _changed(self) -> None:
        self._on_change(self)


Watch = GameWatch | RaceWatch
