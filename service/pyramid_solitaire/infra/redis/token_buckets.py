"""Rate limits as token buckets. A bucket is stored as the time at which it is full again."""

from typing import NamedTuple

from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.keyed_semaphore import KeyedSemaphore
from pyramid_solitaire.infra.redis.cache import Cache, Script

# ARGV: now, the cost of one use and the bucket's capacity, in microseconds; the fewest and the most
# uses to take. Returns how many it took, or else minus the microseconds to wait.
# The key expires a minute late, so that the service's clock decides the refill, and not Redis's.
_TAKE = Script("""
local now, cost = tonumber(ARGV[1]), tonumber(ARGV[2])
local full_at = math.max(tonumber(redis.call('GET', KEYS[1])) or 0, now)
local left = now + ARGV[3] - full_at
if left < cost * ARGV[4] then return left - cost * ARGV[4] end
local taken = math.min(math.floor(left / cost), tonumber(ARGV[5]))
full_at = full_at + taken * cost
local kept_s = math.ceil((full_at - now) / 1e6) + 60
redis.call('SET', KEYS[1], string.format('%d', full_at), 'EX', kept_s)
return taken
""")
# ARGV: now, and the microseconds to add.
_ADJUST = Script("""
local now = tonumber(ARGV[1])
local full_at = math.max(math.max(tonumber(redis.call('GET', KEYS[1])) or 0, now) + ARGV[2], now)
local kept_s = math.ceil((full_at - now) / 1e6) + 60
redis.call('SET', KEYS[1], string.format('%d', full_at), 'EX', kept_s)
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

    def spend_locally(self, limit: Limit, client: str, uses: int = 1) -> float:
        now, capacity = self._now(), limit.seconds * 1_000_000
        cost = uses * capacity // limit.uses
        full_at = max(self._full_at.get((limit.name, client), 0), now) + cost
        if full_at - now > capacity:
            return (full_at - now - capacity) / 1e6
        self._full_at[limit.name, client] = full_at
        return 0

    async def spend(self, limit: Limit, client: str, uses: int = 1) -> float:
        """Counts in this worker, and then across all workers unless Redis is down.

        A second's worth of uses is taken from Redis at a time, so most calls never reach it.
        """
        if wait_s := self.spend_locally(limit, client, uses):
            return wait_s
        key = limit.name, client
        if self._spend_in_hand(key, uses):
            return 0
        async with self._taking[key]:
            while not self._spend_in_hand(key, uses):
                taken = await self._take(limit, client, uses - self._in_hand.get(key, 0))
                if taken < 0:
                    self._adjust_locally(limit, client, -uses)
                    return -taken / 1e6
                self._in_hand[key] = self._in_hand.get(key, 0) + taken
        return 0

    async def adjust(self, limit: Limit, client: str, uses: int) -> None:
        """Takes uses whether or not the bucket has them, or gives them back if negative."""
        self._adjust_locally(limit, client, uses)
        arguments = [self._now(), uses * limit.seconds * 1_000_000 // limit.uses]
        await self._cache.run(_ADJUST, [self._key(limit, client)], arguments)

    async def evict_full(self) -> None:
        now = self._now()
        self._full_at = {key: full_at for key, full_at in self._full_at.items() if full_at > now}
        self._in_hand = {key: uses for key, uses in self._in_hand.items() if key in self._full_at}

    def _spend_in_hand(self, key: tuple[str, str], uses: int) -> bool:
        if (left := self._in_hand.get(key, 0) - uses) < 0:
            return False
        self._in_hand[key] = left
        return True

    def _adjust_locally(self, limit: Limit, client: str, uses: int) -> None:
        full_at = max(self._full_at.get((limit.name, client), 0), self._now())
        self._full_at[limit.name, client] = full_at + uses * limit.seconds * 1_000_000 // limit.uses

    async def _take(self, limit: Limit, client: str, needed: int) -> int:
        capacity, wanted = limit.seconds * 1_000_000, max(limit.uses // limit.seconds, needed)
        arguments = [self._now(), max(capacity // limit.uses, 1), capacity, needed, wanted]
        taken: int | None = await self._cache.run(_TAKE, [self._key(limit, client)], arguments)
        return taken or needed

    def _key(self, limit: Limit, client: str) -> str:
        return self._cache.key(f"limit1:{limit.name}:{client}")

    def _now(self) -> int:
        return int(self._clock().timestamp() * 1e6)
