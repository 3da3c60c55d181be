"""Keeps a worker's steady time the same as all the others'.

Each worker counts on a timer of its own, and compares that with the stored tie and the wall clock.
If they part, the wall clock has stepped: the tie is mended, and the steady time runs on as it was.
"""

import asyncio
from contextlib import suppress
from datetime import datetime, timedelta
from time import monotonic
from typing import NamedTuple

from pyramid_solitaire.infra.clock import Clock, ServiceClock
from pyramid_solitaire.infra.clock.store import Tie, read_tie, renew_tie
from pyramid_solitaire.infra.postgres.database import Queries
from pyramid_solitaire.wire.errors import UnavailableError

SYNC_INTERVAL_S = 0.5
TRUST_S = 30
"""How long a worker plays on without a reading."""

_RENEWED_AFTER = timedelta(seconds=SYNC_INTERVAL_S / 2)
_FRESH_FOR = timedelta(seconds=2 * SYNC_INTERVAL_S)
_DRIFT = timedelta(milliseconds=10)  # Less than this between two readings is not taken for a step.


class _Reading(NamedTuple):
    stored: Tie | None
    tie: Tie
    wall: datetime
    sent: datetime
    received: datetime
    """The wall clock was read between these two times of the worker's timer."""

    @property
    def age(self) -> timedelta:
        return self.wall - self.tie.wall_at

    @property
    def fresh(self) -> bool:
        return timedelta() <= self.age <= _FRESH_FOR

    @property
    def bounds(self) -> tuple[timedelta, timedelta]:
        """The least and the most that the timer is behind the steady time, if nothing stepped."""
        steady = self.tie.steady_at + self.age
        return steady - self.received, steady - self.sent


class ClockSync:
    def __init__(self, database: Queries, clock: ServiceClock, wall: Clock | None) -> None:
        """A `wall` takes the place of Postgres's clock."""
        self._database = database
        self._clock = clock
        self._wall = wall
        self._least = self._most = timedelta()
        self._comparing = asyncio.Lock()
        self._tie: Tie | None = None

    @property
    def wall_ahead(self) -> timedelta:
        """Of the service's time."""
        assert self._tie
        return self._tie.wall_ahead - self._tie.set_by

    async def start(self) -> None:
        """Learns the steady time, before the worker serves anyone."""
        # An old tie means that the service was down, or else that the wall clock has just stepped.
        # In that case another worker is about to mend it.
        patient_until = monotonic() + _FRESH_FOR.total_seconds()
        reading = await self._read()
        while not reading.fresh and monotonic() < patient_until:
            await asyncio.sleep(SYNC_INTERVAL_S / 10)
            reading = await self._read()
        if reading.age < timedelta():
            # Nobody knows how long the service was down. It goes on from where it stopped.
            self._least = self._most = reading.tie.steady_at + _FRESH_FOR - reading.sent
        else:
            self._least, self._most = reading.bounds
        self._tie = reading.tie
        await self.sync()

    async def sync(self) -> None:
        async with self._comparing:
            asked_at, clock = monotonic(), self._clock
            reading = await self._read()
            stepped = not self._learn_from(reading)
            clock.timer_behind = min(max(clock.timer_behind, self._least), self._most)
            clock.set_by, clock.pause_at = reading.tie.set_by, reading.tie.pause_at
            clock.trusted_until = asked_at + TRUST_S
            # A mended tie errs on the early side, so that it drags no other worker forward.
            steady = reading.sent + self._least if stepped else reading.tie.steady_at + reading.age
            self._tie = reading.tie._replace(steady_at=steady, wall_at=reading.wall)
            wanted = stepped or not reading.stored or reading.age >= _RENEWED_AFTER
            if wanted and not clock.paused:  # In the pause, the row may be locked for long.
                with suppress(UnavailableError):  # Postgres may take reads alone.
                    await renew_tie(self._database, reading.stored, self._tie)

    def _learn_from(self, reading: _Reading) -> bool:
        """False if the reading is not to be believed, because the wall clock has stepped."""
        least, most = reading.bounds
        if least > self._most + _DRIFT and self._fell_behind(reading):
            self._least, self._most = least, most
        elif least > self._most + _DRIFT or most < self._least - _DRIFT:
            return False
        else:
            self._least = min(max(self._least, least), most)
            self._most = max(min(self._most, most), least)
        return True

    def _fell_behind(self, reading: _Reading) -> bool:
        """Whether another worker has counted further, as when this one's machine was paused."""
        assert self._tie
        mended_by_another = reading.stored and reading.tie.wall_ahead != self._tie.wall_ahead
        overtaken = reading.stored and reading.tie.steady_at > reading.received + self._most
        return reading.fresh and bool(mended_by_another or overtaken)

    async def _read(self) -> _Reading:
        sent = self._clock.timer()
        wall, stored = await read_tie(self._database)
        if self._wall:
            wall = self._wall()
        # There is none on the first start, or after a restore.
        tie = stored or self._tie or Tie(steady_at=wall, wall_at=wall)
        return _Reading(stored, tie, wall, sent, self._clock.timer())
