"""Sets the service's time to the wall clock's, once a step has lasted.

No request may be timed partly before that and partly after. So a pause is announced to all workers
in good time, and in it one transaction moves the clock together with all that is under way.
"""

from collections.abc import Awaitable, Callable, Sequence
from datetime import timedelta

import structlog

from pyramid_solitaire.infra.clock import ClockSet, ServiceClock, store
from pyramid_solitaire.infra.clock.sync import TRUST_S, ClockSync
from pyramid_solitaire.infra.postgres.database import Database, Queries, Transaction

log = structlog.get_logger()

NEGLIGIBLE = timedelta(seconds=5)
PATIENCE = timedelta(seconds=30)
"""A wall clock that is put right within this time is never followed."""
PATIENCE_IN_PLAY = timedelta(minutes=10)
"""The same while a game is played against the clock, which the pause would hold up."""
NOTICE = timedelta(seconds=TRUST_S + 5)
"""After this, each worker either knows of the pause or has stopped trusting its clock."""
PAUSE = timedelta(seconds=4)
"""Time for a change that read the clock just before the pause to be committed."""


class ClockSetter:
    def __init__(
        self,
        database: Database,
        open_patient: Callable[[], Database],
        keeper: ClockSync,
        clock: ServiceClock,
        any_timed_game: Callable[[Queries], Awaitable[bool]],
        shift_times: Sequence[Callable[[Transaction, ClockSet], Awaitable[None]]],
    ) -> None:
        """`open_patient` gives the database with time enough to change every open game."""
        self._database = database
        self._open_patient = open_patient
        self._keeper = keeper
        self._any_timed_game = any_timed_game
        self._shift_times = shift_times
        self._clock = clock
        self._wall_ahead, self._since = timedelta(), clock.steady()

    async def follow_wall_clock(self) -> None:
        clock, ahead = self._clock, self._keeper.wall_ahead
        set_by, now = clock.set_by, clock.steady()
        if abs(ahead - self._wall_ahead) >= NEGLIGIBLE:
            self._wall_ahead, self._since = ahead, now
            if abs(ahead) >= NEGLIGIBLE:
                log.warning("the wall clock has stepped", ahead_s=round(ahead.total_seconds()))
            if clock.pause_at:
                await store.call_off_pause(self._database)
        elif clock.pause_at:
            if now >= clock.pause_at + PAUSE:
                await self._set(ahead)
        elif abs(ahead) >= NEGLIGIBLE and await self._has_lasted(now - self._since):
            await store.plan_pause(self._database, set_by, clock.steady() + NOTICE)

    async def _has_lasted(self, span: timedelta) -> bool:
        return span >= PATIENCE_IN_PLAY or (
            span >= PATIENCE and not await self._any_timed_game(self._database)
        )

    async def _set(self, by: timedelta) -> None:
        clock = self._clock
        pause_at, set_by = clock.pause_at, clock.set_by + by
        try:
            async with self._open_patient() as database, database.transaction() as tx:
                if await store.lock_pause(tx) != pause_at:
                    return
                step = ClockSet(by, clock.steady() + set_by)
                for shift in self._shift_times:
                    await shift(tx, step)
                await store.end_pause(tx, set_by)
        except Exception:
            await store.call_off_pause(self._database)  # A wrong date is better than no play.
            raise
        log.warning("the service's clock was set", by_s=round(by.total_seconds()))
        await self._keeper.sync()
