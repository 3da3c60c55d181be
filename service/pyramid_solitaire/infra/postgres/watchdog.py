"""Tells a silent Postgres from a busy one, and ends the waits that it will not end.

Time is counted in beats of the event loop, so a stalled worker does not blame Postgres.
"""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

_DEADLINE = 12
_PING_AFTER = 4
_SILENT_AFTER = 8

PATIENCE = 3
"""How many deadlines a call may wait for a Postgres that is answering others."""
_OVERDUE = _DEADLINE * PATIENCE + 2  # Postgres's own `statement_timeout` comes first.


@dataclass(slots=True, eq=False)
class Wait:
    timeout: asyncio.Timeout
    patient: bool
    """Otherwise it ends at the deadline, whoever else is answered."""
    beats: int = 0
    connected_at: int | None = None
    """The beat at which it got a connection, where its patience begins again."""


class Watchdog:
    def __init__(self, deadline_s: float, ping: Callable[[], None]) -> None:
        self._beat_s = deadline_s / _DEADLINE
        self._ping = ping
        self._unanswered_beats = 0
        self.waits: set[Wait] = set()

    @property
    def silent(self) -> bool:
        return self._unanswered_beats >= _SILENT_AFTER

    def answered(self) -> None:
        self._unanswered_beats = 0

    async def run(self) -> None:
        while True:
            await asyncio.sleep(self._beat_s)
            if self.waits:
                self._beat()

    def _beat(self) -> None:
        self._unanswered_beats += 1
        if self._unanswered_beats >= _PING_AFTER:
            self._ping()
        for wait in list(self.waits):
            wait.beats += 1
            overdue = wait.beats - (wait.connected_at or 0) > _OVERDUE
            if overdue or (wait.beats > _DEADLINE and (self.silent or not wait.patient)):
                self.waits.remove(wait)
                wait.timeout.reschedule(0)
