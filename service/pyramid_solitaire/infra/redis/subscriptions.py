"""The Redis channels that a worker listens to, on one connection. They come and go with watches."""

import asyncio
from collections import Counter
from collections.abc import Callable

from redis.asyncio.client import PubSub
from redis.exceptions import ResponseError

from pyramid_solitaire.infra.coalescing_queue import CoalescingQueue
from pyramid_solitaire.infra.redis.cache import FAILURES, Cache

_SILENCE_S = 5
_GATHERING_S = 0.02


class Subscriptions:
    def __init__(self, cache: Cache, receive: Callable[[bytes], None]) -> None:
        self._cache = cache
        self._receive = receive
        self._wanted: Counter[str] = Counter()
        self._changes = CoalescingQueue[str, bool]()
        """Maps a channel to True to subscribe, or to False to unsubscribe."""
        self._waiting: dict[str, list[Callable[[], None]]] = {}
        self.confirmed: set[str] = set()
        """Empty while there is no connection."""

    def add(self, channel: str, then: Callable[[], None] = lambda: None) -> None:
        """`then` is called once nothing more can be missed, or at once without a connection."""
        self._wanted[channel] += 1
        if self._wanted[channel] == 1:
            self._changes.put(channel, True)
        if channel in self.confirmed or not self.confirmed:
            then()
        else:
            self._waiting.setdefault(channel, []).append(then)

    def remove(self, channel: str) -> None:
        self._wanted[channel] -= 1
        if not self._wanted[channel]:
            del self._wanted[channel]
            self._waiting.pop(channel, None)
            self.confirmed.discard(channel)
            self._changes.put(channel, False)

    async def listen(self) -> None:
        """Until the connection fails or falls silent."""
        subscriber = self._cache.subscriber()
        refused = False
        self._changes.pending.clear()
        try:
            async with asyncio.timeout(_SILENCE_S):
                await subscriber.subscribe(*self._wanted)
            async with asyncio.TaskGroup() as group:
                group.create_task(self._send_changes(subscriber))
                await self._read(subscriber)
        except* ResponseError as errors:  # Such as from an ACL that allows no channel.
            self._cache.errors.record(errors.exceptions[0], "SUBSCRIBE")
            refused = True
        except* FAILURES:
            pass
        finally:
            self.confirmed.clear()
            for channel in list(self._waiting):
                self._release(channel)
            await subscriber.aclose()
        if refused:
            await asyncio.sleep(_SILENCE_S)

    async def _send_changes(self, subscriber: PubSub) -> None:
        while True:
            changes = await self._changes.take_all()
            if added := [channel for channel, wanted in changes.items() if wanted]:
                await subscriber.subscribe(*added)
            if removed := changes.keys() - added:
                await subscriber.unsubscribe(*removed)
            await asyncio.sleep(_GATHERING_S)

    async def _read(self, subscriber: PubSub) -> None:
        pinged = False
        while (message := await subscriber.get_message(timeout=_SILENCE_S)) or not pinged:
            pinged = message is None
            if message is None:
                await subscriber.ping()
            elif message["type"] == "message":
                self._receive(message["data"])
            elif message["type"] == "unsubscribe":
                self.confirmed.discard(message["channel"].decode())
            elif message["type"] == "subscribe":
                self._confirm(message["channel"].decode())
        raise TimeoutError

    def _confirm(self, channel: str) -> None:
        if channel in self._wanted:
            self.confirmed.add(channel)
            self._release(channel)

    def _release(self, channel: str) -> None:
        for then in self._waiting.pop(channel, ()):
            then()
