"""The notices by which workers tell each other of commits, over Redis pub/sub.

Each race, each game outside a race and each player's event log is a topic with its own channel, so
a worker receives only what its sockets watch. A notice can be lost, so watchers also poll Postgres.
"""

from collections.abc import Callable
from typing import TypeAlias

import msgspec
from msgspec import Struct

from pyramid_solitaire.infra.coalescing_queue import CoalescingQueue
from pyramid_solitaire.infra.redis.cache import Cache, Script
from pyramid_solitaire.infra.redis.subscriptions import Subscriptions

_ALL_WORKERS = ""
"""The topic that every worker follows."""
_MAX_SILENT_BEATS = 2

# Publishes each message that has a subscriber besides its sender.
# ARGV: for each message its channel, 1 if the sender subscribes to that or else 0, and the message.
_PUBLISH = Script("""
for index = 1, #ARGV, 3 do
  if redis.call('PUBSUB', 'NUMSUB', ARGV[index])[2] > tonumber(ARGV[index + 1]) then
    redis.call('PUBLISH', ARGV[index], ARGV[index + 2])
  end
end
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


class Heartbeat(Struct, array_like=True, tag=5):
    """Tells the other workers that they are not alone, so their notices are wanted."""

    @property
    def topic(self) -> str:
        return _ALL_WORKERS


class EventsAdded(Struct, array_like=True, tag=4):
    player_id: str

    @property
    def topic(self) -> str:
        return self.player_id


Notice: TypeAlias = GameChanged | RaceChanged | TokensRevoked | EventsAdded | Heartbeat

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
        self._unsent = CoalescingQueue[str, list[Notice]]()
        self.has_others = True
        """False while no other worker has been heard for a few heartbeats. Nothing is sent then."""
        self._silent_beats = 0
        self.subscriptions = Subscriptions(cache, self._receive, self._on_connected)
        self.subscriptions.add(self._prefix + _ALL_WORKERS)

    def follow(self, topic: str, catch_up: Callable[[], None]) -> None:
        """`catch_up` is called once subscribed, to look for changes made before that."""
        self.subscriptions.add(self._prefix + topic, catch_up)

    def unfollow(self, topic: str) -> None:
        self.subscriptions.remove(self._prefix + topic)

    def tell_others(self, notice: Notice) -> None:
        if self.has_others:
            self._queue(notice)

    async def beat(self) -> None:
        self._silent_beats += 1
        self.has_others = self._silent_beats <= _MAX_SILENT_BEATS
        self._queue(Heartbeat())

    async def send(self) -> None:
        """Waits for notices, then sends them all in one call to Redis."""
        by_topic = await self._unsent.take_all()
        subscribed = self.subscriptions.confirmed
        arguments: list[str | bytes | int] = []
        for topic, notices in by_topic.items():
            channel = self._prefix + topic
            message = self._sender + msgspec.msgpack.encode(notices)
            arguments += channel, int(channel in subscribed), message
        await self._cache.run(_PUBLISH, [], arguments)

    def _queue(self, notice: Notice) -> None:
        if queued := self._unsent.pending.get(notice.topic):
            queued.append(notice)
        else:
            self._unsent.put(notice.topic, [notice])

    def _on_connected(self) -> None:
        """Others may have come while this worker was not listening, or may think that it left."""
        self.has_others, self._silent_beats = True, 0
        self._queue(Heartbeat())

    def _receive(self, message: bytes) -> None:
        if not message.startswith(self._sender):
            self.has_others, self._silent_beats = True, 0
            for notice in _decode_notices(message[len(self._sender) :]):
                self._deliver(notice)
