"""Who is following their events now. Each worker keeps its own players in a set in Redis."""

import asyncio
from collections import Counter
from collections.abc import Collection, Set
from datetime import datetime, timedelta

from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.redis.cache import Cache, Script

_AFTER_REQUEST = timedelta(seconds=30)
_LEASE_S = 7  # Renewed every two seconds, so a dead worker's players lapse.
_MOST_LISTED = 1000
_PLAYERS, _BOTS = "online1", "bots1"

# KEYS: the set of workers' sets, and this one's. ARGV: lifetime, "all" if the set is to be emptied
# first, the ids to add, the ids to remove. Answers the set's size.
_SHARE = Script("""
if ARGV[2] == 'all' then redis.call('DEL', KEYS[2]) end
for id in ARGV[3]:gmatch('%S+') do redis.call('SADD', KEYS[2], id) end
for id in ARGV[4]:gmatch('%S+') do redis.call('SREM', KEYS[2], id) end
if redis.call('EXPIRE', KEYS[2], ARGV[1]) == 1 then
  redis.call('SADD', KEYS[1], KEYS[2])
  redis.call('EXPIRE', KEYS[1], 3600)
end
return redis.call('SCARD', KEYS[2])
""")
# KEYS: as above. ARGV: the ids to look for, or else none and how many to list from each worker.
_ASK = Script("""
local found = {}
for _, key in ipairs(redis.call('SMEMBERS', KEYS[1])) do
  if redis.call('EXISTS', key) == 0 then
    redis.call('SREM', KEYS[1], key)
  elseif key ~= KEYS[2] then
    for id in ARGV[1]:gmatch('%S+') do
      if redis.call('SISMEMBER', key, id) == 1 then found[#found + 1] = id end
    end
    for _, id in ipairs(redis.call('SRANDMEMBER', key, ARGV[2])) do found[#found + 1] = id end
  end
end
return table.concat(found, ' ')
""")
# KEYS: the sets of workers' sets of players and of bots, and one to work in. ARGV: more people.
_COUNT = Script("""
local function gather(index, command)
  for _, key in ipairs(redis.call('SMEMBERS', index)) do
    redis.call(command, KEYS[3], KEYS[3], key)
  end
end
gather(KEYS[1], 'SUNIONSTORE')
gather(KEYS[2], 'SDIFFSTORE')
for id in ARGV[1]:gmatch('%S+') do redis.call('SADD', KEYS[3], id) end
local count = redis.call('SCARD', KEYS[3])
redis.call('UNLINK', KEYS[3])
return count
""")


class Crowd:
    """A set of players that all workers add to. Without Redis, a worker knows only its own."""

    def __init__(self, cache: Cache, name: str, worker_id: str) -> None:
        self._cache = cache
        self._keys = [cache.key(name), cache.key(f"{name}:{worker_id}")]
        self._here: Counter[str] = Counter()
        self._changed: set[str] = set()
        self._any_changed = asyncio.Event()
        self._sharing = asyncio.Lock()

    @property
    def here(self) -> Set[str]:
        """This worker's own."""
        return self._here.keys()

    def enter(self, player_id: str) -> None:
        self._here[player_id] += 1
        self._note(player_id)

    def leave(self, player_id: str) -> None:
        self._here[player_id] -= 1
        if not self._here[player_id]:
            del self._here[player_id]
            self._note(player_id)

    async def among(self, player_ids: Collection[str]) -> set[str]:
        elsewhere = await self._ask(" ".join(player_ids), 0) if player_ids else set()
        return elsewhere | (self._here.keys() & player_ids)

    async def some(self) -> set[str]:
        """All of them, unless a worker has over a thousand."""
        return await self._ask("", _MOST_LISTED) | set(list(self._here)[:_MOST_LISTED])

    async def follow_changes(self) -> None:
        await self._any_changed.wait()
        await self.share()

    async def share(self) -> None:
        async with self._sharing:
            self._any_changed.clear()
            changed, self._changed, size = self._changed, set(), len(self._here)
            if not (changed or size):
                return
            came = changed & self._here.keys()
            if await self._send("changes", came, changed - came) not in (size, None):
                await self._send("all", list(self._here), ())  # Redis has missed or lost some.

    async def _send(self, what: str, came: Collection[str], left: Collection[str]) -> int | None:
        arguments: list[str | int] = [_LEASE_S, what, " ".join(came), " ".join(left)]
        size: int | None = await self._cache.run(_SHARE, self._keys, arguments)
        return size

    async def _ask(self, player_ids: str, listed: int) -> set[str]:
        found = await self._cache.run(_ASK, self._keys, [player_ids, listed])
        return set((found or b"").decode().split())

    def _note(self, player_id: str) -> None:
        self._changed.add(player_id)
        self._any_changed.set()


class Online:
    def __init__(self, cache: Cache, steady: Clock, worker_id: str) -> None:
        self.players = Crowd(cache, _PLAYERS, worker_id)
        self.bots = Crowd(cache, _BOTS, worker_id)
        """Those of them who are bots."""
        self._cache = cache
        self._counted = [cache.key(name) for name in (_PLAYERS, _BOTS, "counting1")]
        self._steady = steady
        self._polling: dict[tuple[str, bool], datetime] = {}

    def enter(self, player_id: str, bot: bool) -> None:
        for crowd in self._crowds(bot):
            crowd.enter(player_id)

    def leave(self, player_id: str, bot: bool) -> None:
        for crowd in self._crowds(bot):
            crowd.leave(player_id)

    def heard_from(self, player_id: str, bot: bool) -> None:
        """For a client that asks for its events, and has no socket."""
        if (player_id, bot) not in self._polling:
            self.enter(player_id, bot)
        self._polling[player_id, bot] = self._steady() + _AFTER_REQUEST

    async def count_people(self, others: Set[str]) -> int:
        """Together with these others, each counted once."""
        count: int | None = await self._cache.run(_COUNT, self._counted, [" ".join(others)])
        return max(count or 0, len(self.players.here - self.bots.here | others))

    async def renew(self) -> None:
        now = self._steady()
        for lapsed in [who for who, until in self._polling.items() if until <= now]:
            del self._polling[lapsed]
            self.leave(*lapsed)
        for crowd in (self.players, self.bots):
            await crowd.share()

    def _crowds(self, bot: bool) -> list[Crowd]:
        return [self.players, self.bots] if bot else [self.players]
