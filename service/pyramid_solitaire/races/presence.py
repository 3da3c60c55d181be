"""Who is connected to a race. Workers pool what they know in Redis, and do without if they must."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TypeAlias

from pyramid_solitaire import wire
from pyramid_solitaire.infra.clock import ServiceClock
from pyramid_solitaire.infra.postgres.batcher import Batcher
from pyramid_solitaire.infra.redis.cache import Cache, Script

Attendance: TypeAlias = dict[str, float]
"""For each player, the Unix time until which they count as connected."""

NAMELESS = "~"
"""Stands for all who watch a race without a token."""
MOST_PRESENT = 200
"""Beyond this many, only those with a seat count as present. Presence is shared whole."""

_AFTER_REQUEST_S = 30
_WATCH_LEASE_S = 7  # Renewed every two seconds, so a dead worker's watchers lapse.
_RECONNECTING_S = 3
_MEMORY_S = 180
_ROUNDING_S = 0.001  # Of a time in Redis.
_TTL_S = 2 * 24 * 3600

# A field is a player id and a source: a worker's watches, or its requests. Its time is steady time.
# KEYS: races. ARGV: lifetime, then for each race its fields and their times, split by spaces.
_EXCHANGE = Script("""
local answers = {}
for index, key in ipairs(KEYS) do
  for field, time in ARGV[index + 1]:gmatch('(%S+) (%S+)') do
    redis.call('HSET', key, field, time)
  end
  if ARGV[index + 1] ~= '' then redis.call('EXPIRE', key, ARGV[1]) end
  answers[index] = table.concat(redis.call('HGETALL', key), ' ')
end
return answers
""")


def is_connected(attendance: Attendance, player_id: str, now: datetime) -> bool:
    return attendance.get(player_id, 0) > now.timestamp()


def connected_in(attendance: Attendance, now: datetime) -> set[str]:
    return {player_id for player_id in attendance if is_connected(attendance, player_id, now)}


class Presence:
    def __init__(self, cache: Cache, clock: ServiceClock, worker_id: str) -> None:
        self._cache = cache
        self._clock = clock
        self._worker_id = worker_id
        self._watches: dict[str, set[str]] = {}
        self._known: dict[str, dict[str, float]] = {}
        self._unshared: set[str] = set()
        self.reads = Batcher(self._read_each, max_size=500)

    def heard_from(self, code: str, player_id: str) -> None:
        self._note(code, f"{player_id}/r", _AFTER_REQUEST_S)

    def heard_from_spectator(self, code: str, player_id: str) -> None:
        if len(self._known.get(code, ())) < MOST_PRESENT:
            self.heard_from(code, player_id)

    def showed(self, player_id: str, game: wire.Game) -> wire.Game:
        """A racer who has looked at their cards has come to the race, even with no move."""
        if game.race_code and game.status == "playing" and not game.moves:
            self.heard_from(game.race_code, player_id)
        return game

    def watch(self, code: str, player_id: str) -> float:
        """Answers until when this makes the player connected."""
        self._watches.setdefault(code, set()).add(player_id)
        until = self._note(code, f"{player_id}/w", _WATCH_LEASE_S)
        return until + self._clock.set_by.total_seconds()

    def unwatch(self, code: str, player_id: str) -> None:
        watchers = self._watches[code]
        watchers.remove(player_id)
        self._note(code, f"{player_id}/w", 0)
        if not watchers:
            del self._watches[code]

    def brought_up_to_date(self, code: str, attendance: Attendance) -> Attendance:
        """With whoever this worker has heard from since it was read."""
        heard = _latest(self._known.get(code, {}).items(), self._clock.set_by.total_seconds())
        return _latest([*attendance.items(), *heard.items()])

    async def read(self, code: str) -> Attendance:
        return dict(await self.reads.submit(code) or {})

    async def seen_since(self, code: str, since: datetime) -> set[str]:
        """Who has watched the race, or made a request about it, at that time or later."""
        least = (since - self._clock.set_by).timestamp()
        return {
            field.partition("/")[0]
            for field, until in (await self._fields([code]))[code].items()
            if until - (_AFTER_REQUEST_S if "/r" in field else 0) >= least - _ROUNDING_S
        }

    async def read_strictly(self, code: str) -> Attendance:
        """Whoever has stopped watching, and made no request since, has gone a moment later."""
        fields = (await self._fields([code]))[code].items()
        set_by_s = self._clock.set_by.total_seconds()
        attendance = _latest(((field, at) for field, at in fields if "/r" in field), set_by_s)
        for player_id, until in _latest(
            (one for one in fields if "/w" in one[0]), set_by_s
        ).items():
            if attendance.get(player_id, 0) - _AFTER_REQUEST_S <= until + _ROUNDING_S:
                attendance[player_id] = until + _RECONNECTING_S
        return attendance

    async def exchange(self, codes: Sequence[str]) -> dict[str, Attendance]:
        """Tells Redis all that this worker knows of these races, and reads what the others do."""
        set_by_s = self._clock.set_by.total_seconds()
        found = await self._fields(codes)
        return {code: _latest(fields.items(), set_by_s) for code, fields in found.items()}

    async def _fields(self, codes: Sequence[str]) -> dict[str, dict[str, float]]:
        arguments: list[str | bytes | int] = [_TTL_S]
        for code in codes:
            for player_id in self._watches.get(code, ()):
                self._note(code, f"{player_id}/w", _WATCH_LEASE_S)
            self._unshared.discard(code)
            own = self._known.get(code, {}).items()
            arguments.append(" ".join([f"{field}{self._worker_id} {at:.3f}" for field, at in own]))
        keys = [self._cache.key(f"presence1:{code}") for code in codes]
        answers = await self._cache.run(_EXCHANGE, keys, arguments)
        if answers is None:
            self._unshared.update(self._known.keys() & codes)
            answers = [b""] * len(codes)
        return {
            code: self._with_own(code, answer.decode().split())
            for code, answer in zip(codes, answers, strict=True)
        }

    def unshared(self) -> list[str]:
        """The races of which Redis has not had the latest. Old news is forgotten here."""
        long_ago = self._clock.steady().timestamp() - _MEMORY_S
        self._known = {
            code: fresh
            for code, fields in self._known.items()
            if (fresh := {field: until for field, until in fields.items() if until > long_ago})
        }
        return list(self._unshared)

    async def _read_each(self, codes: list[str]) -> list[Attendance]:
        found = await self.exchange(list(set(codes)))
        return [found[code] for code in codes]

    def _note(self, code: str, field: str, lasting_s: float) -> float:
        until = self._clock.steady().timestamp() + lasting_s
        self._known.setdefault(code, {})[field] = until
        self._unshared.add(code)
        return until

    def _with_own(self, code: str, shared: list[str]) -> dict[str, float]:
        own = self._known.get(code, {})
        fields = dict(zip(shared[::2], map(float, shared[1::2]), strict=True))
        fields.update((field + self._worker_id, until) for field, until in own.items())
        return fields


def _latest(fields: Iterable[tuple[str, float]], set_by_s: float = 0) -> Attendance:
    attendance: Attendance = {}
    for field, until in fields:
        player_id = field.partition("/")[0]
        attendance[player_id] = max(until + set_by_s, attendance.get(player_id, 0))
    return attendance
