"""Who is connected to a race, and who is online, which means following their events.

Either lasts while a socket is watching, and for 30 seconds after a request.
"""

from collections.abc import Callable, Collection, Iterable, Sequence, Set
from datetime import datetime
from itertools import islice
from typing import TypeAlias

from pyramid_solitaire import wire
from pyramid_solitaire.infra.clock import ServiceClock
from pyramid_solitaire.infra.coalescing_queue import CoalescingQueue
from pyramid_solitaire.infra.postgres.batcher import Batcher
from pyramid_solitaire.infra.redis.cache import Cache
from pyramid_solitaire.infra.redis.leases import LEASE_S, LeasedSets

Attendance: TypeAlias = dict[str, float]
"""Maps a player's id to the Unix time until which they count as connected to a race."""

ANONYMOUS = "~"
"""The id shared by all spectators who have no token."""
MAX_TRACKED = 200
"""Once a worker tracks this many in a race, it ignores more spectators. Each read fetches all."""

_AFTER_REQUEST_S = 30
_RECONNECT_S = 3
_MAX_BOTS_LISTED = 4000
_ROUNDING_S = 0.001  # Times are stored in whole milliseconds.
_RACE_HISTORY_S = 2 * 24 * 3600
_PEOPLE, _BOTS = "people", "bots"
_BY_REQUEST = "/r"
"""Follows the player's id in a race's set, to tell their requests from their sockets."""


class Presence:
    def __init__(
        self,
        cache: Cache,
        clock: ServiceClock,
        worker_id: str,
        is_alone: Callable[[], bool] = lambda: False,
    ) -> None:
        """`is_alone` says that no other worker is running."""
        self._clock = clock
        self._is_alone = is_alone
        self._races = LeasedSets(cache, clock.steady, worker_id, "presence2:", _RACE_HISTORY_S)
        self._online = LeasedSets(cache, clock.steady, worker_id, "online2:")
        self._online_changes = CoalescingQueue[str, None]()
        self.reads = Batcher(self._read_batch, max_size=500)

    # Connected to a race.

    def note_request(self, code: str, player_id: str) -> None:
        self._races.add(code, player_id + _BY_REQUEST, _AFTER_REQUEST_S)

    def note_spectator_request(self, code: str, player_id: str) -> None:
        if self._races.own_size(code) < MAX_TRACKED:
            self.note_request(code, player_id)

    def note_game_shown(self, player_id: str, game: wire.Game) -> None:
        """A racer who has seen their cards has attended the race, even without a move."""
        if game.race_code and game.status == "playing" and not game.moves:
            self.note_request(game.race_code, player_id)

    def watch_race(self, code: str, player_id: str) -> float:
        """Returns the player's entry for an `Attendance`. Reading the race renews the watch."""
        self._races.hold(code, player_id)
        return self._clock().timestamp() + LEASE_S

    def unwatch_race(self, code: str, player_id: str) -> None:
        self._races.release(code, player_id)

    def unshared_races(self) -> list[str]:
        """The races with changes that other workers cannot see yet. Reading a race shares them."""
        return self._races.unsent()

    async def attendance(self, code: str, of: Collection[str] = ()) -> Attendance:
        """Given `of`, it may leave out other players, which can save a call to Redis."""
        if of and self._is_alone():  # Redis could only add what a worker that has stopped knew.
            own, now_s = self.with_local_changes(code, {}), self._clock().timestamp()
            if all(own.get(player_id, 0) > now_s for player_id in of):
                return own
        return dict(await self.reads.submit(code) or {})

    async def attendances(self, codes: Sequence[str]) -> dict[str, Attendance]:
        found = await self._races.read(codes)
        return {code: self._latest(members, {}) for code, members in found.items()}

    def with_local_changes(self, code: str, attendance: Attendance) -> Attendance:
        """Adds whoever has reached this worker since `attendance` was read."""
        return self._latest(self._races.own(code), dict(attendance))

    async def strict_attendance(self, code: str) -> Attendance:
        """A player who closed their socket, and made no request since, is gone 3 seconds later."""
        members = (await self._races.read([code]))[code]
        attendance = self._latest([one for one in members if _BY_REQUEST in one[0]], {})
        sockets = self._latest([one for one in members if _BY_REQUEST not in one[0]], {})
        for player_id, until in sockets.items():
            if attendance.get(player_id, 0) <= until + _AFTER_REQUEST_S + _ROUNDING_S:
                attendance[player_id] = until + _RECONNECT_S
        return attendance

    async def seen_since(self, code: str, since: datetime) -> set[str]:
        """Who has watched the race, or made a request about it, at that time or later."""
        since_s = (since - self._clock.set_by).timestamp() - _ROUNDING_S
        return {
            member.removesuffix(_BY_REQUEST)
            for member, until_ms in (await self._races.read([code]))[code]
            if until_ms / 1000 - (_AFTER_REQUEST_S if _BY_REQUEST in member else 0) >= since_s
        }

    # Online.

    def watch_events(self, player_id: str, bot: bool) -> None:
        self._online.hold(self._changed_group(bot), player_id)

    def unwatch_events(self, player_id: str, bot: bool) -> None:
        self._online.release(self._changed_group(bot), player_id)

    def note_events_request(self, player_id: str, bot: bool) -> None:
        self._online.add(self._changed_group(bot), player_id, _AFTER_REQUEST_S)

    async def online_among(self, player_ids: Collection[str]) -> set[str]:
        return await self._online.unexpired([_PEOPLE, _BOTS], player_ids) if player_ids else set()

    async def online_bots(self) -> set[str]:
        return set(islice(await self._online.unexpired([_BOTS]), _MAX_BOTS_LISTED))

    async def count_people(self, also: Set[str]) -> int:
        """Counts the people who are online or in `also`, each once."""
        return len(await self._online.unexpired([_PEOPLE]) | also)

    # Background jobs.

    async def share_online_changes(self) -> None:
        """Waits for a change first."""
        await self._online.write(list(await self._online_changes.take_all()))

    async def renew(self) -> None:
        self._races.forget_expired()
        self._online.forget_expired()
        await self._online.write([_PEOPLE, _BOTS])

    def _changed_group(self, bot: bool) -> str:
        group = _BOTS if bot else _PEOPLE
        self._online_changes.put(group, None)
        return group

    async def _read_batch(self, codes: list[str]) -> list[Attendance]:
        found = await self.attendances(list(set(codes)))
        return [found[code] for code in codes]

    def _latest(self, members: Iterable[tuple[str, float]], attendance: Attendance) -> Attendance:
        """Raises each player's entry to their latest expiry, converted from the steady clock."""
        set_by_s = self._clock.set_by.total_seconds()
        for member, until_ms in members:
            player_id, until = member.removesuffix(_BY_REQUEST), until_ms / 1000 + set_by_s
            if until > attendance.get(player_id, 0):
                attendance[player_id] = until
        return attendance
