"""Times out calls to Postgres: soon if Postgres is silent, later if it is only busy.

Time is counted in ticks of the event loop, so that a stalled worker does not blame Postgres.
"""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

BUSY_FACTOR = 3
"""How many deadlines a call may wait while Postgres is answering other calls."""

_DEADLINE_TICKS = 12
_PING_AFTER_TICKS = 4
_SILENT_AFTER_TICKS = 8
_MAX_TICKS = _DEADLINE_TICKS * BUSY_FACTOR + 2  # Postgres's own `statement_timeout` comes first.


@dataclass(slots=True, eq=False)
class Wait:
    """One call in progress."""

    timeout: asyncio.Timeout
    extendable: bool
    """If False, the call ends at the deadline even while Postgres answers other calls."""
    ticks: int = 0
    connected_tick: int | None = None
    """When the call got its connection. `_MAX_TICKS` is counted again from here."""


class Watchdog:
    def __init__(self, deadline_s: float, ping: Callable[[], None]) -> None:
        self._tick_s = deadline_s / _DEADLINE_TICKS
        self._ping = ping
        self._unanswered_ticks = 0
        self.waits: set[Wait] = set()

    @property
    def postgres_silent(self) -> bool:
        return self._unanswered_ticks >= _SILENT_AFTER_TICKS

    def answered(self) -> None:
        self._unanswered_ticks = 0

    async def run(self) -> None:
        while True:
            await asyncio.sleep(self._tick_s)
            if self.waits:
                self._tick()

    def _tick(self) -> None:
        self._unanswered_ticks += 1
        if self._unanswered_ticks >= _PING_AFTER_TICKS:
            self._ping()
        for wait in list(self.waits):
            wait.ticks += 1
            if wait.extendable and not self.postgres_silent:
                timed_out = wait.ticks - (wait.connected_tick or 0) > _MAX_TICKS
            else:
                timed_out = wait.ticks > _DEADLINE_TICKS
            if timed_out:
                self.waits.remove(wait)
                wait.timeout.reschedule(0)
