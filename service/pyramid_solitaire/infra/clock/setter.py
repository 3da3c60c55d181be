"""Sets the service time to the wall time, once a step of the wall clock has lasted.

No request may be timed partly before the change and partly after it. So a pause is announced to all
workers in advance. During the pause, one transaction sets the clock and calls the `ClockSet`
handlers, which shift the timestamps of everything in progress.
"""

from collections.abc import Awaitable, Callable, Sequence
from datetime import timedelta

import structlog

from pyramid_solitaire.infra.clock import ClockSet, ServiceClock, store
from pyramid_solitaire.infra.clock.sync import TRUST_S, ClockSync
from pyramid_solitaire.infra.postgres.database import Database, Queries, Transaction

log = structlog.get_logger()

MIN_STEP = timedelta(seconds=5)
"""A smaller step is never followed."""
FOLLOW_AFTER = timedelta(seconds=30)
"""A step that is undone within this time is never followed."""
FOLLOW_AFTER_IN_PLAY = timedelta(minutes=10)
"""Replaces `FOLLOW_AFTER` while a timed game is open, because the pause would cost it time."""
NOTICE = timedelta(seconds=TRUST_S + 5)
"""Within this time, each worker either learns of the pause or stops trusting its clock."""
PAUSE = timedelta(seconds=4)
"""Lets a transaction that read the clock just before the pause commit first."""


class ClockSetter:
    def __init__(
        self,
        database: Database,
        open_long_database: Callable[[], Database],
        sync: ClockSync,
        clock: ServiceClock,
        any_timed_game: Callable[[Queries], Awaitable[bool]],
        shift_times: Sequence[Callable[[Transaction, ClockSet], Awaitable[None]]],
    ) -> None:
        """`open_long_database` connects with a deadline long enough to shift every open game."""
        self._database = database
        self._open_long_database = open_long_database
        self._sync = sync
        self._any_timed_game = any_timed_game
        self._shift_times = shift_times
        self._clock = clock
        self._wall_ahead, self._stepped_at = timedelta(), clock.steady()

    async def follow_wall_clock(self) -> None:
        clock, ahead = self._clock, self._sync.wall_ahead
        set_by, now = clock.set_by, clock.steady()
        if abs(ahead - self._wall_ahead) >= MIN_STEP:
            self._wall_ahead, self._stepped_at = ahead, now
            if abs(ahead) >= MIN_STEP:
                log.warning("the wall clock has stepped", ahead_s=round(ahead.total_seconds()))
            if clock.pause_at:
                await store.cancel_pause(self._database)
        elif clock.pause_at:
            if now >= clock.pause_at + PAUSE:
                await self._set(ahead)
        elif abs(ahead) >= MIN_STEP and await self._has_lasted(now - self._stepped_at):
            await store.plan_pause(self._database, set_by, clock.steady() + NOTICE)

    async def _has_lasted(self, span: timedelta) -> bool:
        return span >= FOLLOW_AFTER_IN_PLAY or (
            span >= FOLLOW_AFTER and not await self._any_timed_game(self._database)
        )

    async def _set(self, by: timedelta) -> None:
        clock = self._clock
        pause_at, set_by = clock.pause_at, clock.set_by + by
        try:
            async with self._open_long_database() as database, database.transaction() as tx:
                if await store.lock_pause(tx) != pause_at:
                    return
                step = ClockSet(by, clock.steady() + set_by)
                for shift in self._shift_times:
                    await shift(tx, step)
                await store.end_pause(tx, set_by)
        except Exception:
            await store.cancel_pause(self._database)  # A wrong date is better than no play.
            raise
        log.warning("the service's clock was set", by_s=round(by.total_seconds()))
        await self._sync.sync()
