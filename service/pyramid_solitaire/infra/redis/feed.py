"""The notices by which workers tell each other of commits.

A race, a game outside a race and a player's events each have a channel, so a worker hears only of
what its own sockets watch. Notices are best effort. Whoever needs certainty compares with Postgres.
"""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import TypeAlias

import msgspec
from msgspec import Struct

from pyramid_solitaire.infra.redis.cache import Cache, Script
from pyramid_solitaire.infra.redis.subscriptions import Subscriptions

_ALONE_PAUSE_S = 0.2

# ARGV: the channel of all workers, and that of all but release 1.0's, which hear no other; then for
# each message its channel, whether the sender listens to that, and the message.
_PUBLISH = Script("""
local workers = redis.call('PUBSUB', 'NUMSUB', ARGV[1], ARGV[2])
for index = 3, #ARGV, 3 do
  if workers[2] > workers[4] then
    redis.call('PUBLISH', ARGV[1], ARGV[index + 2])
  elseif redis.call('PUBSUB', 'NUMSUB', ARGV[index])[2] > tonumber(ARGV[index + 1]) then
    redis.call('PUBLISH', ARGV[index], ARGV[index + 2])
  end
end
return workers[2]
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

    @property
    def topic(self) -> str:
        return self.race_code or self.game_id


class RaceChanged(Struct, array_like=True, tag=2):
    code: str
    told: list[str] = []
    """One player who has a new event. Release 1.0 would choke on a notice of another kind."""

    @property
    def topic(self) -> str:
        return self.told[0] if self.told else self.code


class TokensRevoked(Struct, array_like=True, tag=3):
    token_ids: list[str]

    @property
    def topic(self) -> None:
        return None


Notice: TypeAlias = GameChanged | RaceChanged | TokensRevoked

_read_notices = msgspec.msgpack.Decoder(list[Notice]).decode


class LocalFeed:
    """For a process with no Redis, such as a command. Workers find out from Postgres."""

    def __init__(self) -> None:
        self.listeners: list[Callable[[Notice], None]] = []
        """Each hears what this worker publishes, and others' notices on the topics followed."""

    def tell_others(self, notice: Notice) -> None:
        pass


class Feed(LocalFeed):
    def __init__(self, cache: Cache, worker_id: str) -> None:
        super().__init__()
        self._cache = cache
        self._signature = worker_id.encode()
        # The digit is the format's version: releases that differ in it share nothing.
        self._everyone, self._prefix = cache.key("feed1"), cache.key("feed1:")
        self._notices: defaultdict[str | None, list[Notice]] = defaultdict(list)
        self._waiting = asyncio.Event()
        self._alone = False
        """Only this worker listened when it last asked, so there is no hurry and nobody to tell."""
        self.subscriptions = Subscriptions(cache, self._receive)
        self.subscriptions.add(self._prefix)
        self.subscriptions.add(self._everyone)

    def follow(self, topic: str, catch_up: Callable[[], None]) -> None:
        """`catch_up` is to look for what changed before the notices began to come."""
        self.subscriptions.add(self._prefix + topic, catch_up)

    def unfollow(self, topic: str) -> None:
        self.subscriptions.remove(self._prefix + topic)

    def publish(self, notice: Notice) -> None:
        self._deliver(notice)
        self.tell_others(notice)

    def tell_others(self, notice: Notice) -> None:
        if not self._notices:
            self._waiting.set()
        self._notices[notice.topic].append(notice)

    async def send(self) -> None:
        """Waits for notices, then sends all that have gathered in one call."""
        await self._waiting.wait()
        self._waiting.clear()
        gathered, self._notices = self._notices, defaultdict(list)
        # Whoever subscribes after this check catches up from Postgres.
        if not (self._alone and await self._send({})):
            self._alone = await self._send(gathered)
        if self._alone:
            await asyncio.sleep(_ALONE_PAUSE_S)

    async def _send(self, gathered: Mapping[str | None, list[Notice]]) -> bool:
        """Answers whether this worker alone listens."""
        arguments: list[str | bytes | int] = [self._everyone, self._prefix]
        for topic, notices in gathered.items():
            channel = self._prefix + topic if topic else self._everyone
            signed = self._signature + msgspec.msgpack.encode(notices)
            arguments += channel, int(channel in self.subscriptions.confirmed), signed
        listening = await self._cache.run(_PUBLISH, [], arguments)
        return listening == 1 and self._everyone in self.subscriptions.confirmed

    def _receive(self, signed: bytes) -> None:
        if not signed.startswith(self._signature):
            for notice in _read_notices(signed[len(self._signature) :]):
                self._deliver(notice)

    def _deliver(self, notice: Notice) -> None:
        for listener in self.listeners:
            listener(notice)
