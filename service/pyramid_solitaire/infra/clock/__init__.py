"""The service's time, which runs on evenly whatever a host's wall clock does.

It is passed in, so that tests cross midnight without sleeping. `keeper.py` keeps it the same on
every worker, and `setter.py` sets it once a
step of the wall clock has lasted.
"""

import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import NamedTuple, TypeAlias

from pyramid_solitaire.wire.errors import UnavailableError

Clock: TypeAlias = Callable[[], datetime]

MILLISECOND = timedelta(milliseconds=1)
BEING_SET = "The server's clock is being set"

# Both go on counting while a laptop sleeps, which `time.monotonic` does on neither Linux nor macOS.
_SINCE_BOOT = getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)


def system_clock() -> datetime:
    return datetime.now(UTC)


def host_timer() -> Clock:
    """Begins at this host's wall time, and takes no notice of its steps."""
    booted_at = system_clock().timestamp() - time.clock_gettime(_SINCE_BOOT)
    return lambda: datetime.fromtimestamp(booted_at + time.clock_gettime(_SINCE_BOOT), UTC)


def timer_from(wall: Clock) -> Clock:
    """For a clock that comes with no timer: a jump back is a step, and one forward is time gone."""
    latest, lost = wall(), timedelta()

    def timer() -> datetime:
        nonlocal latest, lost
        now = wall() + lost
        if now < latest:
            lost += latest - now
        else:
            latest = now
        return latest

    return timer


class ClockSet(NamedTuple):
    """The service's time is being set. Handlers move the times of all that is under way with it."""

    by: timedelta
    to: datetime


class ServiceClock:
    """Called, it answers the service's time: the steady time, plus all that it has been set by."""

    def __init__(self, timer: Clock) -> None:
        self.timer = timer
        self.timer_behind = timedelta()
        """What this worker's timer lacks of the steady time."""
        self.set_by = timedelta()
        self.pause_at: datetime | None = None
        """The steady time from which play waits for the clock to be set, if that is planned."""
        self.trusted_until = 0.0
        """By `time.monotonic`. Later, the clock may have been set without this worker knowing."""

    def __call__(self) -> datetime:
        return self.timer() + self.timer_behind + self.set_by

    @property
    def paused(self) -> bool:
        return self.pause_at is not None and self.steady() >= self.pause_at

    def steady(self) -> datetime:
        """Never set, so it is no date. For spans that are kept outside Postgres."""
        return self.timer() + self.timer_behind

    def synced(self, steady: datetime | None = None) -> datetime:
        """The service's time, now or at a steady time, for what stores it or ends something by it.

        It matches the rows just read. Ask again after any wait, in which the clock may be set.
        """
        if self.paused:
            raise UnavailableError(BEING_SET)
        if time.monotonic() > self.trusted_until:
            raise UnavailableError("The database is not answering")
        return (steady or self.steady()) + self.set_by
