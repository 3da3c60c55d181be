"""Games in play, in this worker's memory and in Redis. Either copy may be behind Postgres."""

from collections.abc import Callable

import msgspec

from pyramid_solitaire.games.game import Game
from pyramid_solitaire.store.feed import Feed, GameChanged, Notice

_GENERATION = 10_000

_decode = msgspec.msgpack.Decoder(Game).decode


class Sessions:
    def __init__(self, feed: Feed) -> None:
        self._feed = feed
        # Two generations bound the memory with one dict write a move. An LRU costs ten times that.
        self._recent: dict[str, Game] = {}
        self._older: dict[str, Game] = {}
        self.listeners: list[Callable[[Game], None]] = []
        """Each is shown every committed state that passes through this worker."""
        feed.listeners.append(self._hear)

    def held(self, game_id: str) -> Game | None:
        return self._recent.get(game_id) or self._older.get(game_id)

    async def fetch(self, game_id: str) -> Game | None:
        state = await self._feed.session(game_id)
        return _decode(state) if state else None

    def remember(self, game: Game) -> None:
        """Takes a committed state. An ended game takes no more moves, so it is let go."""
        if game.end_reason:
            self._forget(game.id)
        else:
            self._recent[game.id] = game
            if len(self._recent) > _GENERATION:
                self._recent, self._older = {}, self._recent
        for listener in self.listeners:
            listener(game)

    def announce(self, game: Game) -> None:
        """Takes a state that this worker has just committed."""
        self.remember(game)
        stamp = game.stamp
        self._feed.keep_session(game.id, stamp, game)
        self._feed.publish(
            GameChanged(
                game.id,
                stamp,
                game.race_code,
                game.version,
                game.position.cleared,
                game.moves,
                game.elapsed_ms,
                game.end_reason is not None,
            )
        )

    def _hear(self, notice: Notice) -> None:
        if isinstance(notice, GameChanged) and notice.ended:
            self._forget(notice.game_id)

    def _forget(self, game_id: str) -> None:
        self._recent.pop(game_id, None)
        self._older.pop(game_id, None)
