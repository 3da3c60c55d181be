"""Caches open games in this worker's memory and in Redis. Either copy may be behind Postgres."""

from collections.abc import Callable, Iterable
from operator import attrgetter

import msgspec

from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.kinds import Kinds
from pyramid_solitaire.games.packing import last_entry_ms
from pyramid_solitaire.infra.coalescing_queue import CoalescingQueue
from pyramid_solitaire.infra.redis.cache import Cache, Script
from pyramid_solitaire.infra.redis.feed import Feed, GameChanged

_GENERATION_SIZE = 10_000
_TTL_S = 15 * 60

# KEYS: sessions. ARGV: lifetime, then each session's value: a stamp of six digits, and the game.
_SET_IF_NEWER = Script("""
for index, key in ipairs(KEYS) do
  local value = ARGV[index + 1]
  if tonumber(value:sub(1, 6)) > (tonumber(redis.call('GETRANGE', key, 0, 5)) or -1) then
    redis.call('SET', key, value, 'EX', ARGV[1])
  end
end
""")

_encode = msgspec.msgpack.Encoder(enc_hook=attrgetter("name")).encode


class Sessions:
    def __init__(self, cache: Cache, feed: Feed, kinds: Kinds) -> None:
        self._cache = cache
        self._decode = msgspec.msgpack.Decoder(Game, dec_hook=lambda _, name: kinds[name]).decode
        self._prefix = cache.key("game3:")
        self._unshared = CoalescingQueue[str, Game]()
        self._feed = feed
        # Two generations of dicts bound the memory at one write a move, a tenth of an LRU's cost.
        self._recent: dict[str, Game] = {}
        self._older: dict[str, Game] = {}
        self.listeners: list[Callable[[Iterable[Game]], None]] = []
        """Called with every committed state of a game that this worker sees."""

    def cached(self, game_id: str) -> Game | None:
        return self._recent.get(game_id) or self._older.get(game_id)

    async def fetch(self, game_id: str) -> Game | None:
        value = await self._cache.call("GET", self._prefix + game_id)
        return self._decode(value[6:]) if value else None

    async def share(self) -> None:
        """Waits for changes, then writes each changed game's newest state to Redis in one call."""
        games = await self._unshared.take_all()
        values = [b"%06d%b" % (game.stamp, _encode(game)) for game in games.values()]
        await self._cache.run(
            _SET_IF_NEWER, [self._prefix + key for key in games], [_TTL_S, *values]
        )

    async def evict_idle(self) -> None:
        """Evicts games unused since the last call, such as those that ended on another worker."""
        self._recent, self._older = {}, self._recent

    def remember(self, *games: Game) -> None:
        """Caches committed states, and evicts the games that have ended."""
        for game in games:
            if game.end_reason:
                self._recent.pop(game.id, None)
                self._older.pop(game.id, None)
            else:
                self._recent[game.id] = game
        if len(self._recent) > _GENERATION_SIZE:
            self._recent, self._older = {}, self._recent
        for listener in self.listeners:
            listener(games)

    def announce(self, *games: Game) -> None:
        """Caches and publishes states that this worker has just committed."""
        self.remember(*games)
        for game in games:
            self._unshared.put(game.id, game)
            # The listeners have told this worker's watchers of the game, but not those of its race.
            if game.race_code:
                self._feed.publish(_notice_of(game))
            elif self._feed.has_others:
                self._feed.tell_others(_notice_of(game))


def _notice_of(game: Game) -> GameChanged:
    return GameChanged(
        game.id,
        game.stamp,
        game.race_code,
        game.version,
        game.position.cleared,
        game.moves,
        game.elapsed_ms,
        last_entry_ms(game.log),
        game.end_reason is not None,
    )
