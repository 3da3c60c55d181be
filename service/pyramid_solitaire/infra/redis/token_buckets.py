"""Rate limits as token buckets. Each is one number: the time at which it will be full again."""

from typing import NamedTuple

from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.redis.cache import Cache, Script

# ARGV: now, the cost of one use, the bucket's depth; all in microseconds.
# The key outlasts its use by a minute, so that the service's time refills it, and not Redis's.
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
    """This many at once, and this many again in each `seconds`."""
    seconds: int


class TokenBuckets:
    """Spending answers 0, or the seconds until it would succeed. A refusal costs nothing."""

    def __init__(self, cache: Cache, clock: Clock) -> None:
        self._cache = cache
        self._clock = clock
        self._full_at: dict[tuple[str, str], int] = {}

    def spend_locally(self, limit: Limit, spender: str) -> float:
        now, depth = self._now(), limit.seconds * 1_000_000
        full_at = max(self._full_at.get((limit.name, spender), 0), now) + depth // limit.uses
        if full_at - now > depth:
            return (full_at - now - depth) / 1e6
        self._full_at[limit.name, spender] = full_at
        return 0

    async def spend(self, limit: Limit, spender: str) -> float:
        """Across all workers; in this one alone while Redis is away."""
        key, depth = self._cache.key(f"limit1:{limit.name}:{spender}"), limit.seconds * 1_000_000
        wait: int | None = await self._cache.run(
            _SPEND, [key], [self._now(), depth // limit.uses, depth]
        )
        return self.spend_locally(limit, spender) if wait is None else wait / 1e6

    async def evict_full(self) -> None:
        now = self._now()
        self._full_at = {key: full_at for key, full_at in self._full_at.items() if full_at > now}

    def _now(self) -> int:
        return int(self._clock().timestamp() * 1e6)
