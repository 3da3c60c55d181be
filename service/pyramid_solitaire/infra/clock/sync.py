"""Keeps a worker's steady time equal to the other workers'.

The stored anchor and the wall clock together give the steady time, which each worker compares with
its own timer. If the two disagree, the wall clock has stepped. The worker then corrects the anchor,
so that steady time runs on as before.
"""

import asyncio
from contextlib import suppress
from datetime import datetime, timedelta
from time import monotonic
from typing import NamedTuple

from pyramid_solitaire.infra.clock import Clock, ServiceClock
from pyramid_solitaire.infra.clock.store import Anchor, read_anchor, replace_anchor
from pyramid_solitaire.infra.postgres.database import Queries
from pyramid_solitaire.wire.errors import UnavailableError

SYNC_INTERVAL_S = 0.5
TRUST_S = 30
"""How long a worker goes on timing games without a successful sync."""

_RENEW_AFTER = timedelta(seconds=SYNC_INTERVAL_S / 2)
_FRESH_FOR = timedelta(seconds=2 * SYNC_INTERVAL_S)
_MAX_DRIFT = timedelta(milliseconds=10)
"""A larger difference between two readings is a step."""


class _Reading(NamedTuple):
    stored: Anchor | None
    anchor: Anchor
    """The stored anchor, or a substitute if there is none."""
    wall: datetime
    sent: datetime
    received: datetime
    """The wall clock was read between `sent` and `received`, by the worker's timer."""

    @property
    def anchor_age(self) -> timedelta:
        return self.wall - self.anchor.wall_at

    @property
    def is_fresh(self) -> bool:
        return timedelta() <= self.anchor_age <= _FRESH_FOR

    @property
    def steady(self) -> datetime:
        """True only if the wall clock has not stepped since the anchor was stored."""
        return self.anchor.steady_at + self.anchor_age

    @property
    def offset_bounds(self) -> tuple[timedelta, timedelta]:
        return self.steady - self.received, self.steady - self.sent


class ClockSync:
    def __init__(self, database: Queries, clock: ServiceClock, wall: Clock | None) -> None:
        """`wall`, if given, is used in place of Postgres's clock."""
        self._database = database
        self._clock = clock
        self._wall = wall
        # The timer's offset is known only within bounds, because a reading takes a round trip.
        self._min_offset = self._max_offset = timedelta()
        self._lock = asyncio.Lock()
        self._anchor: Anchor | None = None

    @property
    def wall_ahead(self) -> timedelta:
        """Wall time minus service time."""
        assert self._anchor
        return self._anchor.wall_offset - self._anchor.set_by

    async def start(self) -> None:
        """Learns the steady time, before the worker serves any request."""
        # A stale anchor means that the service was down, or that the wall clock has just stepped.
        # After a step, a running worker corrects the anchor within this wait.
        wait_until = monotonic() + _FRESH_FOR.total_seconds()
        reading = await self._read()
        while not reading.is_fresh and monotonic() < wait_until:
            await asyncio.sleep(SYNC_INTERVAL_S / 10)
            reading = await self._read()
        if reading.anchor_age < timedelta():
            # The wall clock stepped back while no worker ran. Resume where steady time stopped.
            offset = reading.anchor.steady_at + _FRESH_FOR - reading.sent
            self._min_offset = self._max_offset = offset
        else:
            self._min_offset, self._max_offset = reading.offset_bounds
        self._anchor = reading.anchor
        await self.sync()

    async def sync(self) -> None:
        async with self._lock:
            began, clock = monotonic(), self._clock
            reading = await self._read()
            stepped = not self._update_bounds(reading)
            clock.timer_offset = min(max(clock.timer_offset, self._min_offset), self._max_offset)
            clock.set_by, clock.pause_at = reading.anchor.set_by, reading.anchor.pause_at
            clock.trusted_until = began + TRUST_S
            # Round the corrected steady time down, so that it pushes no other worker forward.
            steady = reading.sent + self._min_offset if stepped else reading.steady
            self._anchor = reading.anchor._replace(steady_at=steady, wall_at=reading.wall)
            should_store = stepped or not reading.stored or reading.anchor_age >= _RENEW_AFTER
            if should_store and not clock.paused:  # During the pause, the setter locks the row.
                with suppress(UnavailableError):  # Postgres may be read-only.
                    await replace_anchor(self._database, reading.stored, self._anchor)

    def _update_bounds(self, reading: _Reading) -> bool:
        """Returns False, and changes nothing, if the reading shows a step of the wall clock."""
        low, high = reading.offset_bounds
        if low > self._max_offset + _MAX_DRIFT and self._timer_fell_behind(reading):
            self._min_offset, self._max_offset = low, high
        elif low > self._max_offset + _MAX_DRIFT or high < self._min_offset - _MAX_DRIFT:
            return False
        else:
            self._min_offset = min(max(self._min_offset, low), high)
            self._max_offset = max(min(self._max_offset, high), low)
        return True

    def _timer_fell_behind(self, reading: _Reading) -> bool:
        """Whether another worker has counted more time, as after a pause of this worker's VM."""
        assert self._anchor
        if not (reading.stored and reading.is_fresh):
            return False
        corrected_by_another = reading.stored.wall_offset != self._anchor.wall_offset
        overtaken = reading.stored.steady_at > reading.received + self._max_offset
        return corrected_by_another or overtaken

    async def _read(self) -> _Reading:
        sent = self._clock.timer()
        wall, stored = await read_anchor(self._database)
        if self._wall:
            wall = self._wall()
        # No anchor is stored on the first start, or after a restore.
        anchor = stored or self._anchor or Anchor(steady_at=wall, wall_at=wall)
        return _Reading(stored, anchor, wall, sent, self._clock.timer())
