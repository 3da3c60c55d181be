"""A worker's Redis pub/sub subscriptions, reference-counted, on one connection."""

import asyncio
from collections import Counter
from collections.abc import Callable

from redis.asyncio.client import PubSub
from redis.exceptions import ResponseError

from pyramid_solitaire.infra.coalescing_queue import CoalescingQueue
from pyramid_solitaire.infra.redis.cache import FAILURES, Cache

_TIMEOUT_S = 5
_BATCH_INTERVAL_S = 0.02


class Subscriptions:
    def __init__(
        self, cache: Cache, receive: Callable[[bytes], None], on_connected: Callable[[], None]
    ) -> None:
        self._cache = cache
        self._receive = receive
        self._on_connected = on_connected
        self._ref_counts: Counter[str] = Counter()
        self._changes = CoalescingQueue[str, bool]()
        """Maps a channel to True to subscribe, or to False to unsubscribe."""
        self._callbacks: dict[str, list[Callable[[], None]]] = {}
        self.confirmed: set[str] = set()
        """The channels that Redis has confirmed. Empty while there is no connection."""

    def add(self, channel: str, on_subscribed: Callable[[], None] = lambda: None) -> None:
        """Calls `on_subscribed` once Redis confirms, or at once if there is no connection."""
        self._ref_counts[channel] += 1
        if self._ref_counts[channel] == 1:
            self._changes.put(channel, True)
        if channel in self.confirmed or not self.confirmed:
            on_subscribed()
        else:
            self._callbacks.setdefault(channel, []).append(on_subscribed)

    def remove(self, channel: str) -> None:
        self._ref_counts[channel] -= 1
        if not self._ref_counts[channel]:
            del self._ref_counts[channel]
            self._callbacks.pop(channel, None)
            self.confirmed.discard(channel)
            self._changes.put(channel, False)

    async def listen(self) -> None:
        """Returns when the connection fails or stops answering pings."""
        subscriber = self._cache.subscriber()
        refused = False
        self._changes.pending.clear()
        try:
            async with asyncio.timeout(_TIMEOUT_S):
                await subscriber.subscribe(*self._ref_counts)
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
            for channel in list(self._callbacks):
                self._run_callbacks(channel)
            await subscriber.aclose()
        if refused:
            await asyncio.sleep(_TIMEOUT_S)

    async def _send_changes(self, subscriber: PubSub) -> None:
        while True:
            changes = await self._changes.take_all()
            if added := [channel for channel, wanted in changes.items() if wanted]:
                await subscriber.subscribe(*added)
            if removed := changes.keys() - added:
                await subscriber.unsubscribe(*removed)
            await asyncio.sleep(_BATCH_INTERVAL_S)

    async def _read(self, subscriber: PubSub) -> None:
        pinged = False
        while (message := await subscriber.get_message(timeout=_TIMEOUT_S)) or not pinged:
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
        if channel in self._ref_counts:
            if not self.confirmed:
                self._on_connected()
            self.confirmed.add(channel)
            self._run_callbacks(channel)

    def _run_callbacks(self, channel: str) -> None:
        for on_subscribed in self._callbacks.pop(channel, ()):
            on_subscribed()
