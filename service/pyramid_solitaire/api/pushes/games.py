"""Watched games."""

import asyncio
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial

from pyramid_solitaire.api.pushes.refresher import Refresher
from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.sessions import Sessions
from pyramid_solitaire.games.store import GameStore
from pyramid_solitaire.infra.clock import ServiceClock
from pyramid_solitaire.infra.redis.feed import Feed, GameChanged, Notice


@dataclass(slots=True)
class WatchedGame:
    game: Game
    watchers: list[Callable[[], None]] = field(default_factory=list)
    counting_down: bool = False


class GameWatches:
    def __init__(
        self, store: GameStore, sessions: Sessions, feed: Feed, clock: ServiceClock
    ) -> None:
        self._store = store
        self._feed = feed
        self._clock = clock
        self._watched: dict[str, WatchedGame] = {}
        self.refresher = Refresher(self._refresh, batch_size=250)
        sessions.listeners.append(self._update)
        feed.listeners.append(self._on_notice)

    async def read(self, player_id: str, game_id: str) -> Game:
        game = await self._store.read_own(player_id, game_id)
        self._update([game])
        return game

    def watch(self, game: Game, on_change: Callable[[], None]) -> WatchedGame:
        watched = self._watched.get(game.id)
        if watched is None:
            watched = self._watched[game.id] = WatchedGame(game)
            watched.counting_down = not game.is_dealt(self._clock())
            self._schedule_countdown_end(game.id)
            self._feed.follow(game.race_code or game.id, partial(self.refresher.mark, game.id))
        watched.watchers.append(on_change)
        return watched

    def unwatch(self, game_id: str, on_change: Callable[[], None]) -> None:
        watched = self._watched[game_id]
        watched.watchers.remove(on_change)
        if not watched.watchers:
            del self._watched[game_id]
            self._feed.unfollow(watched.game.race_code or game_id)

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
        self._clock.synced()  # Raises while the clock is being set, which shifts games' times.
        stamps = {key: self._watched[key].game.stamp for key in game_ids if key in self._watched}
        self._update(await self._store.read_newer(stamps))

    def _update(self, games: Iterable[Game]) -> None:
        for game in games:
            watched = self._watched.get(game.id)
            if watched and game.stamp > watched.game.stamp:
                watched.game = game
                for on_change in watched.watchers:
                    on_change()

    def _schedule_countdown_end(self, game_id: str) -> None:
        if watched := self._watched.get(game_id):
            self._end_countdown(watched)
            if watched.counting_down:
                wait_s = (watched.game.started_at - self._clock()).total_seconds()
                asyncio.get_running_loop().call_later(
                    max(wait_s, 0.002), self._schedule_countdown_end, game_id
                )

    def _end_countdown(self, watched: WatchedGame) -> None:
        if watched.counting_down and watched.game.is_dealt(self._clock()):
            watched.counting_down = False
            for on_change in watched.watchers:
                on_change()
