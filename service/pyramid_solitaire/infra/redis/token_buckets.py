"""Rate limits as token buckets. A bucket is stored as the time at which it is full again."""

from typing import NamedTuple

from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.keyed_semaphore import KeyedSemaphore
from pyramid_solitaire.infra.redis.cache import Cache, Script

# ARGV: now, the cost of one use and the bucket's capacity, in microseconds; how many uses to take.
# Returns how many it took, or else minus the microseconds to wait.
# The key expires a minute late, so that the service's clock decides the refill, and not Redis's.
_TAKE = Script("""
local now, cost = tonumber(ARGV[1]), tonumber(ARGV[2])
local full_at = math.max(tonumber(redis.call('GET', KEYS[1])) or 0, now)
local left = now + ARGV[3] - full_at
if left < cost then return left - cost end
local taken = math.min(math.floor(left / cost), tonumber(ARGV[4]))
full_at = full_at + taken * cost
local kept_s = math.ceil((full_at - now) / 1e6) + 60
redis.call('SET', KEYS[1], string.format('%d', full_at), 'EX', kept_s)
return taken
""")


class Limit(NamedTuple):
    name: str
    uses: int
    """The largest burst, and also how many uses are refilled every `seconds`."""
    seconds: int


class TokenBuckets:
    """Spending returns 0, or else the seconds to wait. A refused use takes no token."""

    def __init__(self, cache: Cache, clock: Clock) -> None:
        self._cache = cache
        self._clock = clock
        self._full_at: dict[tuple[str, str], int] = {}
        self._in_hand: dict[tuple[str, str], int] = {}
        """Uses that were taken from Redis, and are not spent yet."""
        self._taking = KeyedSemaphore()

    def spend_locally(self, limit: Limit, client: str) -> float:
        now, capacity = self._now(), limit.seconds * 1_000_000
        full_at = max(self._full_at.get((limit.name, client), 0), now) + capacity // limit.uses
        if full_at - now > capacity:
            return (full_at - now - capacity) / 1e6
        self._full_at[limit.name, client] = full_at
        return 0

    async def spend(self, limit: Limit, client: str) -> float:
        """Counts in this worker, and then across all workers unless Redis is down.

        A second's worth of uses is taken from Redis at a time, so most calls never reach it.
        """
        if wait_s := self.spend_locally(limit, client):
            return wait_s
        key = limit.name, client
        if in_hand := self._in_hand.pop(key, 0):
            self._in_hand[key] = in_hand - 1
            return 0
        async with self._taking[key]:
            taken = self._in_hand.pop(key, 0) or await self._take(limit, client)
        if taken > 0:
            self._in_hand[key] = taken - 1
            return 0
        if key in self._full_at:
            self._full_at[key] -= limit.seconds * 1_000_000 // limit.uses
        return -taken / 1e6

    async def evict_full(self) -> None:
        now = self._now()
        self._full_at = {key: full_at for key, full_at in self._full_at.items() if full_at > now}
        self._in_hand = {key: uses for key, uses in self._in_hand.items() if key in self._full_at}

    async def _take(self, limit: Limit, client: str) -> int:
        key, capacity = self._cache.key(f"limit1:{limit.name}:{client}"), limit.seconds * 1_000_000
        wanted = max(limit.uses // limit.seconds, 1)
        arguments = [self._now(), capacity // limit.uses, capacity, wanted]
        taken: int | None = await self._cache.run(_TAKE, [key], arguments)
        return taken or 1

    def _now(self) -> int:
        return int(self._clock().timestamp() * 1e6)
