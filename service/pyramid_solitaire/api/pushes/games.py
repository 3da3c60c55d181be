"""Watched games."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial

from pyramid_solitaire.api.pushes.refresher import Refresher
from pyramid_solitaire.api.pushes.watch import OnChange, Watch
from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.sessions import Sessions
from pyramid_solitaire.games.store import GameStore
from pyramid_solitaire.games.view import game_view
from pyramid_solitaire.infra.clock import ServiceClock
from pyramid_solitaire.infra.redis.feed import Feed, GameChanged, Notice
from pyramid_solitaire.wire.socket import GameMessage


@dataclass(slots=True)
class WatchedGame:
    game: Game
    watchers: list[Watch] = field(default_factory=list)
    counting_down: bool = False

    def notify(self) -> None:
        for watch in self.watchers:
            watch.on_change(watch)


@dataclass(slots=True, eq=False)
class GameWatch(Watch):
    watches: "GameWatches"
    watched: WatchedGame
    sent: tuple[int, bool] = (-1, False)
    """The stamp of the game as last sent, and whether its countdown had ended."""

    def snapshot(self) -> GameMessage:
        view = game_view(self.watched.game, self.watches.clock())
        self.sent = max(self.sent, (self.watched.game.stamp, view.status != "waiting"))
        return GameMessage(game=view)

    def next_push(self) -> GameMessage | None:
        is_new = (self.watched.game.stamp, not self.watched.counting_down) > self.sent
        return self.snapshot() if is_new else None

    def note_move(self, game: Game, *, short: bool) -> None:
        """Skips the push of the socket's own move, unless a short reply left other changes out."""
        if not short or self.sent == (game.stamp - 1, True):
            self.sent = max(self.sent, (game.stamp, True))

    def stop(self) -> None:
        self.watches.unwatch(self)


class GameWatches:
    def __init__(
        self, store: GameStore, sessions: Sessions, feed: Feed, clock: ServiceClock
    ) -> None:
        self._store = store
        self._feed = feed
        self.clock = clock
        self._watched: dict[str, WatchedGame] = {}
        self.refresher = Refresher(self._refresh, batch_size=250)
        sessions.listeners.append(self._update)
        feed.listeners.append(self._on_notice)

    async def read(self, player_id: str, game_id: str) -> Game:
        game = await self._store.read_own(player_id, game_id)
        self._update([game])
        return game

    def watch(self, game: Game, on_change: OnChange) -> GameWatch:
        watched = self._watched.get(game.id)
        if watched is None:
            watched = self._watched[game.id] = WatchedGame(game)
            watched.counting_down = not game.is_dealt(self.clock())
            self._schedule_countdown_end(game.id)
            self._feed.follow(game.race_code or game.id, partial(self.refresher.mark, game.id))
        watched.watchers.append(watch := GameWatch(on_change, self, watched))
        return watch

    def unwatch(self, watch: GameWatch) -> None:
        watchers, game = watch.watched.watchers, watch.watched.game
        watchers.remove(watch)
        if not watchers:
            del self._watched[game.id]
            self._feed.unfollow(game.race_code or game.id)

    async def reconcile(self) -> None:
        for watched in self._watched.values():
            self._end_countdown(watched)
        await self.refresher.refresh_all(self._watched)

    def _on_notice(self, notice: Notice) -> None:
        if isinstance(notice, GameChanged):
            watched = self._watched.get(notice.game_id)
            if watched and notice.stamp > watched.game.stamp:
                self.refresher.mark(notice.game_id)

    async def _refresh(self, game_ids: list[str]) -> None:
        self.clock.synced()  # Raises while the clock is being set, which shifts games' times.
        stamps = {key: self._watched[key].game.stamp for key in game_ids if key in self._watched}
        self._update(await self._store.read_newer(stamps))

    def _update(self, games: Iterable[Game]) -> None:
        for game in games:
            watched = self._watched.get(game.id)
            if watched and game.stamp > watched.game.stamp:
                watched.game = game
                watched.notify()

    def _schedule_countdown_end(self, game_id: str) -> None:
        if watched := self._watched.get(game_id):
            self._end_countdown(watched)
            if watched.counting_down:
                wait_s = (watched.game.started_at - self.clock()).total_seconds()
                asyncio.get_running_loop().call_later(
                    max(wait_s, 0.002), self._schedule_countdown_end, game_id
                )

    def _end_countdown(self, watched: WatchedGame) -> None:
        if watched.counting_down and watched.game.is_dealt(self.clock()):
            watched.counting_down = False
            watched.notify()
