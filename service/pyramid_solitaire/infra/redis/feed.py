"""The notices by which workers tell each other of commits, over Redis pub/sub.

Each race, each game outside a race and each player's event log is a topic with its own channel, so
a worker receives only what its sockets watch. A notice can be lost, so watchers also poll Postgres.
"""

import asyncio
from collections.abc import Callable, Mapping
from typing import TypeAlias

import msgspec
from msgspec import Struct

from pyramid_solitaire.infra.coalescing_queue import CoalescingQueue
from pyramid_solitaire.infra.redis.cache import Cache, Script
from pyramid_solitaire.infra.redis.subscriptions import Subscriptions

_ALL_WORKERS = ""
"""The topic that every worker follows."""
_SOLE_WORKER_PAUSE_S = 0.2

# Publishes each message that has a subscriber besides its sender. Returns the number of workers.
# ARGV: the channel of all workers; then for each message its channel, 1 if the sender subscribes
# to that channel or else 0, and the message.
_PUBLISH = Script("""
for index = 2, #ARGV, 3 do
  if redis.call('PUBSUB', 'NUMSUB', ARGV[index])[2] > tonumber(ARGV[index + 1]) then
    redis.call('PUBLISH', ARGV[index], ARGV[index + 2])
  end
end
return redis.call('PUBSUB', 'NUMSUB', ARGV[1])[2]
""")


class GameChanged(Struct, array_like=True, tag=1, gc=False):
    """Carries a race game's progress, so that a move reaches the rivals without a query."""

    game_id: str
    stamp: int
    race_code: str | None
    version: int
    cleared: int
    moves: int
    elapsed_ms: int
    last_move_ms: int
    ended: bool

    @property
    def topic(self) -> str:
        return self.race_code or self.game_id


class RaceChanged(Struct, array_like=True, tag=2):
    code: str

    @property
    def topic(self) -> str:
        return self.code


class TokensRevoked(Struct, array_like=True, tag=3):
    token_ids: list[str]

    @property
    def topic(self) -> str:
        return _ALL_WORKERS


class EventsAdded(Struct, array_like=True, tag=4):
    player_id: str

    @property
    def topic(self) -> str:
        return self.player_id


Notice: TypeAlias = GameChanged | RaceChanged | TokensRevoked | EventsAdded

_decode_notices = msgspec.msgpack.Decoder(list[Notice]).decode


class LocalFeed:
    """For a process without Redis, such as a command. Workers find its changes in Postgres."""

    def __init__(self) -> None:
        self.listeners: list[Callable[[Notice], None]] = []
        """Called with what this worker publishes, and with others' notices on followed topics."""

    def publish(self, notice: Notice) -> None:
        self._deliver(notice)
        self.tell_others(notice)

    def tell_others(self, notice: Notice) -> None:
        """Like `publish`, but skips this worker's listeners."""

    def _deliver(self, notice: Notice) -> None:
        for listener in self.listeners:
            listener(notice)


class Feed(LocalFeed):
    def __init__(self, cache: Cache, worker_id: str) -> None:
        super().__init__()
        self._cache = cache
        self._sender = worker_id.encode()
        self._prefix = cache.key("feed2:")
        self._shared_channel = self._prefix + _ALL_WORKERS
        self._unsent = CoalescingQueue[str, list[Notice]]()
        self._sole_worker = False
        """True if the last send found no other worker. Notices are then dropped unencoded."""
        self.subscriptions = Subscriptions(cache, self._receive)
        self.subscriptions.add(self._shared_channel)

    def follow(self, topic: str, catch_up: Callable[[], None]) -> None:
        """`catch_up` is called once subscribed, to look for changes made before that."""
        self.subscriptions.add(self._prefix + topic, catch_up)

    def unfollow(self, topic: str) -> None:
        self.subscriptions.remove(self._prefix + topic)

    def tell_others(self, notice: Notice) -> None:
        topic = notice.topic
        if queued := self._unsent.pending.get(topic):
            queued.append(notice)
        else:
            self._unsent.put(topic, [notice])

    async def send(self) -> None:
        """Waits for notices, then sends them all in one call to Redis."""
        notices = await self._unsent.take_all()
        # An empty send only counts the workers. A worker that subscribes later catches up itself.
        if not (self._sole_worker and await self._send({})):
            self._sole_worker = await self._send(notices)
        if self._sole_worker:
            await asyncio.sleep(_SOLE_WORKER_PAUSE_S)

    async def _send(self, by_topic: Mapping[str, list[Notice]]) -> bool:
        """Returns whether this worker is the only one subscribed."""
        subscribed = self.subscriptions.confirmed
        arguments: list[str | bytes | int] = [self._shared_channel]
        for topic, notices in by_topic.items():
            channel = self._prefix + topic
            message = self._sender + msgspec.msgpack.encode(notices)
            arguments += channel, int(channel in subscribed), message
        worker_count = await self._cache.run(_PUBLISH, [], arguments)
        return worker_count == 1 and self._shared_channel in subscribed

    def _receive(self, message: bytes) -> None:
        if not message.startswith(self._sender):
            for notice in _decode_notices(message[len(self._sender) :]):
                self._deliver(notice)
