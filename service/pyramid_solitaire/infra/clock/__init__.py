"""The service's time, which runs evenly even when a host's wall clock steps.

Games are timed from stored timestamps, so a step of the clock would otherwise give a false record,
reveal a daily deal early, or lock players out. There are four kinds of time:

- Wall time is the clock of Postgres's host. It may step.
- A timer counts on one worker's host, and never steps.
- Steady time is a timer plus an offset that makes it equal on all workers. `sync.py` keeps that
  offset. Steady time never steps, so it is good for durations but may be wrong as a date.
- Service time is steady time plus `set_by`, and is what rows store. Once a step of the wall clock
  has lasted, `setter.py` changes `set_by`, and shifts the timestamps of everything in progress.
"""

import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import NamedTuple, TypeAlias

from pyramid_solitaire.wire.errors import UnavailableError

Clock: TypeAlias = Callable[[], datetime]

MILLISECOND = timedelta(milliseconds=1)
BEING_SET = "The server's clock is being set"

# Linux's BOOTTIME and macOS's MONOTONIC count while the machine sleeps. `time.monotonic` does not.
_SINCE_BOOT = getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)


def system_clock() -> datetime:
    return datetime.now(UTC)


def host_timer() -> Clock:
    """A timer that starts at this host's wall time."""
    booted_at = system_clock().timestamp() - time.clock_gettime(_SINCE_BOOT)
    return lambda: datetime.fromtimestamp(booted_at + time.clock_gettime(_SINCE_BOOT), UTC)


class ClockSet(NamedTuple):
    """Service time changes `by` this much, `to` this time. Handlers shift their rows to match."""

    by: timedelta
    to: datetime


class ServiceClock:
    """Call it for the service time. `ClockSync` keeps its attributes up to date."""

    def __init__(self, timer: Clock) -> None:
        self.timer = timer
        self.timer_offset = timedelta()
        """Steady time minus this worker's timer."""
        self.set_by = timedelta()
        """Service time minus steady time."""
        self.pause_at: datetime | None = None
        """The steady time at which play pauses so that the clock can be set, if that is planned."""
        self.trusted_until = 0.0
        """By `time.monotonic`. Later, the clock may have been set without this worker knowing."""

    def __call__(self) -> datetime:
        return self.timer() + self.timer_offset + self.set_by

    @property
    def paused(self) -> bool:
        return self.pause_at is not None and self.steady() >= self.pause_at

    def steady(self) -> datetime:
        """For durations that are kept outside Postgres, where nothing would shift them."""
        return self.timer() + self.timer_offset

    def synced(self, steady: datetime | None = None) -> datetime:
        """The service time, now or at `steady`. Raises if other workers might disagree on it.

        Use it for a time that is stored or compared with stored times. Call it again after any
        wait, because the clock may have been set meanwhile.
        """
        if self.paused:
            raise UnavailableError(BEING_SET)
        if time.monotonic() > self.trusted_until:
            raise UnavailableError("The database is not answering")
        return (steady or self.steady()) + self.set_by
