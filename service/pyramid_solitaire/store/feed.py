"""The notices by which workers tell each other of commits.

They are best effort. Whoever needs certainty compares with Postgres.
"""

import asyncio
from collections.abc import Callable
from typing import TypeAlias

import msgspec
from msgspec import Struct
from redis.exceptions import ResponseError

from pyramid_solitaire.store.cache import FAILURES, Cache

_SILENCE_S = 5
_ALONE_PAUSE_S = 0.2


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
    told: list[str] = []
    """The players who have a new event. Release 1.0 would choke on a notice of another kind."""


class TokensRevoked(Struct, array_like=True, tag=3):
    token_ids: list[str]


Notice: TypeAlias = GameChanged | RaceChanged | TokensRevoked

_read_notices = msgspec.msgpack.Decoder(list[Notice]).decode


class LocalFeed:
    """For a process with no Redis, such as a command. Workers find out from Postgres."""

    def __init__(self) -> None:
        self.listeners: list[Callable[[Notice], None]] = []
        """Each hears every worker's notices, this one's included."""

    def tell_others(self, notice: Notice) -> None:
        pass


class Feed(LocalFeed):
    def __init__(self, cache: Cache, worker_id: str) -> None:
        super().__init__()
        self._cache = cache
        self._signature = worker_id.encode()
        # The digit is the format's version: releases that differ in it share nothing.
        self._channel = cache.key("feed1")
        self._notices: list[Notice] = []
        self._waiting = asyncio.Event()

    def publish(self, notice: Notice) -> None:
        self._deliver(notice)
        self.tell_others(notice)

    def tell_others(self, notice: Notice) -> None:
        if not self._notices:
            self._waiting.set()
        self._notices.append(notice)

    async def send(self) -> None:
        """Waits for notices, then sends all that have gathered in one call."""
        await self._waiting.wait()
        self._waiting.clear()
        notices, self._notices = self._notices, []
        signed = self._signature + msgspec.msgpack.encode(notices)
        if await self._cache.call("PUBLISH", self._channel, signed) == 1:
            await asyncio.sleep(_ALONE_PAUSE_S)  # Only this worker listens, so there is no hurry.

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
        except ResponseError as error:  # Such as from an ACL that allows no channel.
            self._cache.complaints.note(error, "SUBSCRIBE")
            await asyncio.sleep(_SILENCE_S)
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
