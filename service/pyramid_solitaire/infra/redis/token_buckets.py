"""Rate limits as token buckets. A bucket is stored as the time at which it is full again."""

from typing import NamedTuple

from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.redis.cache import Cache, Script

# ARGV: now, the cost of one use, the bucket's capacity; all in microseconds.
# The key expires a minute late, so that the service's clock decides the refill, and not Redis's.
_SPEND = Script("""
local now = tonumber(ARGV[1])
local full_at = math.max(tonumber(redis.call('GET', KEYS[1])) or 0, now) + ARGV[2]
local wait = full_at - now - ARGV[3]
if wait > 0 then return wait end
local kept_s = math.ceil((full_at - now) / 1e6) + 60
redis.call('SET', KEYS[1], string.format('%d', full_at), 'EX', kept_s)
return 0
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

    def spend_locally(self, limit: Limit, client: str) -> float:
        now, capacity = self._now(), limit.seconds * 1_000_000
        full_at = max(self._full_at.get((limit.name, client), 0), now) + capacity // limit.uses
        if full_at - now > capacity:
            return (full_at - now - capacity) / 1e6
        self._full_at[limit.name, client] = full_at
        return 0

    async def spend(self, limit: Limit, client: str) -> float:
        """Counts across all workers, or only in this worker while Redis is down."""
        key, capacity = self._cache.key(f"limit1:{limit.name}:{client}"), limit.seconds * 1_000_000
        wait: int | None = await self._cache.run(
            _SPEND, [key], [self._now(), capacity // limit.uses, capacity]
        )
        return self.spend_locally(limit, client) if wait is None else wait / 1e6

    async def evict_full(self) -> None:
        now = self._now()
        self._full_at = {key: full_at for key, full_at in self._full_at.items() if full_at > now}

    def _now(self) -> int:
        return int(self._clock().timestamp() * 1e6)
