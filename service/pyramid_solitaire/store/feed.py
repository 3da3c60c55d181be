"""Live sessions in Redis, and the notices by which workers tell each other of commits.

Both are best effort. Whoever needs certainty compares with Postgres.
"""

import asyncio
from collections.abc import Callable
from typing import TypeAlias

import msgspec
from msgspec import Struct

from pyramid_solitaire.store.cache import FAILURES, Cache, Script

_SESSION_TTL_S = 15 * 60
_SILENCE_S = 5

# KEYS: sessions. ARGV: channel, notices, lifetime, then a stamp and a state for each session.
_RAISE_AND_PUBLISH = Script("""
for index, key in ipairs(KEYS) do
  local stamp = ARGV[2 + 2 * index]
  if tonumber(stamp) > (tonumber(redis.call('HGET', key, 'stamp')) or -1) then
    redis.call('HSET', key, 'stamp', stamp, 'state', ARGV[3 + 2 * index])
    redis.call('EXPIRE', key, ARGV[3])
  end
end
return redis.call('PUBLISH', ARGV[1], ARGV[2])
""")


class GameChanged(Struct, array_like=True, tag=1, gc=False):
    """Carries a race game's counts, so that rivals hear of a move without a query."""

    game_id: str
    stamp: int
    race_code: str | None
    version: int
    cleared: int
    moves: int
    elapsed_ms: int
    ended: bool


class RaceChanged(Struct, array_like=True, tag=2):
    code: str


class TokensRevoked(Struct, array_like=True, tag=3):
    token_ids: list[str]


Notice: TypeAlias = GameChanged | RaceChanged | TokensRevoked

_read_notices = msgspec.msgpack.Decoder(list[Notice]).decode


class Feed:
    def __init__(self, cache: Cache, worker_id: str) -> None:
        self._cache = cache
        self._signature = worker_id.encode()
        # The digits are the formats' versions: releases that differ in them share nothing.
        self._channel = cache.key("feed1")
        self._session_prefix = cache.key("game1:")
        self._notices: list[Notice] = []
        self._sessions: dict[str, tuple[int, Struct]] = {}
        self._waiting = asyncio.Event()
        self.listeners: list[Callable[[Notice], None]] = []
        """Each hears every worker's notices, this one's included."""

    def publish(self, notice: Notice) -> None:
        self._deliver(notice)
        self._notices.append(notice)
        self._waiting.set()

    def keep_session(self, game_id: str, stamp: int, state: Struct) -> None:
        """Goes out with the next notice."""
        self._sessions[self._session_prefix + game_id] = (stamp, state)

    async def session(self, game_id: str) -> bytes | None:
        state: bytes | None = await self._cache.call(
            "HGET", self._session_prefix + game_id, "state"
        )
        return state

    async def send(self) -> None:
        """Waits for notices, then sends all that have gathered in one call."""
        await self._waiting.wait()
        self._waiting.clear()
        notices, self._notices = self._notices, []
        sessions, self._sessions = self._sessions, {}
        encode = msgspec.msgpack.encode
        arguments: list[str | bytes | int] = [
            self._channel,
            self._signature + encode(notices),
            _SESSION_TTL_S,
        ]
        for stamp, state in sessions.values():
            arguments += (stamp, encode(state))
        await self._cache.run(_RAISE_AND_PUBLISH, list(sessions), arguments)

    async def listen(self) -> None:
        """Delivers other workers' notices until the connection fails or falls silent."""
        subscriber = self._cache.subscriber()
        try:
            async with asyncio.timeout(_SILENCE_S):
                await subscriber.subscribe(self._channel)
            pinged = False
            while (message := await subscriber.get_message(timeout=_SILENCE_S)) or not pinged:
                pinged = message is None
                if message is None:
                    await subscriber.ping()
                elif message["type"] == "message":
                    self._receive(message["data"])
        except FAILURES:
            return
        finally:
            await subscriber.aclose()

    def _receive(self, signed: bytes) -> None:
        if not signed.startswith(self._signature):
            for notice in _read_notices(signed[len(self._signature) :]):
                self._deliver(notice)

    def _deliver(self, notice: Notice) -> None:
        for listener in self.listeners:
            listener(notice)
