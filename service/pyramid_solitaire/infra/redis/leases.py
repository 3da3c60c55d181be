"""Named sets that all workers add to, and whose members expire.

A member is either held until it is released, as by an open socket, or added until a set time.
Each worker keeps its part of a set in a sorted set of its own, scored by expiry, and sends only
what has changed. The held members of a part share one lease, which every sync renews. So renewing
thousands costs the same as renewing one, and a dead worker's members expire.

Times are milliseconds of the steady clock. Without Redis, a worker sees only its own members.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import count
from math import inf

from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.redis.cache import Cache, Script

LEASE_S = 7
"""Sync a set that has held members every two seconds, so that this never runs out."""

_KEPT_IN_MEMORY_S = 180

# A held member's score is infinite. A part also has two members of its own: `*` is scored by the
# lease, and `#` by the number of the last write, which is negative so that it never expires.
#
# Returns the sets that had missed a write, and for each of KEYS the parts of all workers.
# KEYS: the sets to read. A set's own key lists its parts.
# ARGV: the worker's id, the lease, the number of this write, the keys' lifetime, and the time up to
# which members are deleted; then for each set to write, its key, the number of its last write or 0
# if it is sent whole, and the members with their scores.
_SYNC = Script("""
local missed, sets = {}, {}
for at = 6, #ARGV, 3 do
  local part = ARGV[at] .. ':' .. ARGV[1]
  if ARGV[at + 1] == '0' then
    redis.call('ZREMRANGEBYSCORE', part, 'inf', 'inf')
  elseif redis.call('ZSCORE', part, '#') ~= ARGV[at + 1] then
    missed[#missed + 1] = ARGV[at]
  end
  redis.call('ZADD', part, ARGV[2], '*', ARGV[3], '#')
  for member, score in ARGV[at + 2]:gmatch('(%S+) (%S+)') do
    redis.call('ZADD', part, score, member)
  end
  if ARGV[5] ~= '0' then redis.call('ZREMRANGEBYSCORE', part, 0, ARGV[5]) end
  redis.call('EXPIRE', part, ARGV[4])
  redis.call('SADD', ARGV[at], part)
  redis.call('EXPIRE', ARGV[at], ARGV[4])
end
for at, key in ipairs(KEYS) do
  sets[at] = {}
  for index, part in ipairs(redis.call('SMEMBERS', key)) do
    sets[at][index] = table.concat(redis.call('ZRANGE', part, 0, -1, 'WITHSCORES'), ' ')
  end
end
return {missed, sets}
""")
# Returns other workers' members. KEYS: sets. ARGV: the worker's id, the members to look for or
# '' for all, and the time.
_FIND = Script("""
local found = {}
for _, key in ipairs(KEYS) do
  for _, part in ipairs(redis.call('SMEMBERS', key)) do
    if redis.call('EXISTS', part) == 0 then
      redis.call('SREM', key, part)
    elseif part ~= key .. ':' .. ARGV[1] then
      if ARGV[2] == '' then
        local members = redis.call('ZRANGEBYSCORE', part, '(' .. ARGV[3], 'inf')
        found[#found + 1] = table.concat(members, ' ')
      end
      for member in ARGV[2]:gmatch('%S+') do
        local expiry = tonumber(redis.call('ZSCORE', part, member) or 0)
        if expiry > tonumber(ARGV[3]) then found[#found + 1] = member end
      end
    end
  end
end
return table.concat(found, ' ')
""")


@dataclass(slots=True)
class _Part:
    """This worker's share of a set."""

    held: Counter[str] = field(default_factory=Counter)
    until: dict[str, int] = field(default_factory=dict)
    unsent: set[str] = field(default_factory=set)
    last_write: int = 0
    """Zero if the part has to be sent whole."""

    def take_unsent(self) -> str:
        members = self.unsent if self.last_write else self.held.keys() | self.until
        self.unsent = set()
        return " ".join(
            [f"{one} {inf if one in self.held else self.until.get(one, 0)}" for one in members]
        )


class LeasedSets:
    def __init__(
        self, cache: Cache, steady: Clock, worker_id: str, prefix: str, history_s: int = 0
    ) -> None:
        """Redis keeps expired members for `read` until a set has been idle for `history_s`."""
        self._cache = cache
        self._steady = steady
        self._worker_id = worker_id
        self._prefix = cache.key(prefix)
        self._history_s = history_s
        self._parts: dict[str, _Part] = {}
        self._write_numbers = count(-1, -1)

    def hold(self, name: str, member: str) -> None:
        """Holds are counted: each needs its own `release`."""
        self._change(name, member).held[member] += 1

    def release(self, name: str, member: str) -> None:
        part = self._change(name, member)
        part.held[member] -= 1
        if not part.held[member]:
            del part.held[member]
            part.until[member] = max(self._now(), part.until.get(member, 0))

    def add(self, name: str, member: str, for_s: int) -> None:
        self._change(name, member).until[member] = self._now() + for_s * 1000

    def own_size(self, name: str) -> int:
        part = self._parts.get(name)
        return len(part.held) + len(part.until) if part else 0

    def own(self, name: str) -> list[tuple[str, float]]:
        """This worker's members with their expiry, also those that expired in the last minutes."""
        part, lease = self._parts.get(name), self._now() + LEASE_S * 1000
        return [*part.until.items(), *[(one, lease) for one in part.held]] if part else []

    def unsent(self) -> list[str]:
        return [name for name, part in self._parts.items() if part.unsent]

    def forget_expired(self) -> None:
        cutoff = self._now() - _KEPT_IN_MEMORY_S * 1000
        for name, part in list(self._parts.items()):
            part.until = {one: until for one, until in part.until.items() if until > cutoff}
            if not (part.held or part.until):
                del self._parts[name]

    async def write(self, names: Sequence[str]) -> None:
        await self._sync(names, read=False)

    async def read(self, names: Sequence[str]) -> dict[str, list[tuple[str, float]]]:
        """Writes the sets first. Lists members with their expiry; a member can come repeatedly."""
        found = {}
        for name, parts in zip(names, await self._sync(names, read=True), strict=True):
            found[name] = members = self.own(name)
            for words in map(str.split, map(bytes.decode, parts)):
                scores = dict(zip(words[::2], map(float, words[1::2]), strict=True))
                lease, _ = scores.pop("*", 0), scores.pop("#", 0)
                members += [(one, lease if at == inf else at) for one, at in scores.items()]
        return found

    async def unexpired(self, names: Sequence[str], among: Collection[str] = ()) -> set[str]:
        """Only for sets without history. If `among` is given, just those members are looked up."""
        keys, now = [self._prefix + name for name in names], self._now()
        others = await self._cache.run(_FIND, keys, [self._worker_id, " ".join(among), now])
        found = set((others or b"").decode().split()) - {"*", "#"}
        for part in filter(None, map(self._parts.get, names)):
            found |= part.held.keys() & among if among else part.held.keys()
            found.update(one for one in among or part.until if part.until.get(one, 0) > now)
        return found

    async def _sync(self, names: Sequence[str], *, read: bool) -> list[list[bytes]]:
        now, number = self._now(), next(self._write_numbers)
        lifetime_s, delete_until = (self._history_s, 0) if self._history_s else (LEASE_S, now)
        arguments: list[str | int] = [self._worker_id, now + LEASE_S * 1000, number]
        arguments += lifetime_s, delete_until
        parts = {name: self._parts[name] for name in names if name in self._parts}
        changed = {name: part.unsent for name, part in parts.items()}
        for name, part in parts.items():
            arguments += self._prefix + name, part.last_write, part.take_unsent()
            part.last_write = number
        keys = [self._prefix + name for name in names] if read else []
        reply = await self._cache.run(_SYNC, keys, arguments) if keys or parts else None
        if reply is None:
            for name, part in parts.items():
                part.unsent |= changed[name]
            return [[] for _ in keys]
        # Redis was emptied or rewound, or a write failed or was overtaken.
        if missed := [key.decode().removeprefix(self._prefix) for key in reply[0]]:
            for name in missed:
                parts[name].last_write = 0
            await self.write(missed)
        sets: list[list[bytes]] = reply[1]
        return sets

    def _change(self, name: str, member: str) -> _Part:
        part = self._parts.get(name) or self._parts.setdefault(name, _Part())
        part.unsent.add(member)
        return part

    def _now(self) -> int:
        return int(self._steady().timestamp() * 1000)
