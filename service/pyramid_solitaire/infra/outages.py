"""Records outages of the whole service, as long gaps in a heartbeat that all workers share.

A gap is measured by both Postgres's clock and the steady time, and the shorter result counts. So a
step of either clock is not taken for an outage.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from sqlalchemy import bindparam, delete, func, select, true, update
from sqlalchemy.dialects.postgresql import insert

from pyramid_solitaire.infra.clock import ClockSet, ServiceClock
from pyramid_solitaire.infra.postgres.database import Database, Queries, Row, Transaction
from pyramid_solitaire.infra.postgres.schema import heartbeat, outages

HEARTBEAT_S = 1
OUTAGE_THRESHOLD = timedelta(seconds=10)

_RETENTION = timedelta(days=1)
"""Far longer than any rated race."""

_wall = select(func.clock_timestamp().label("wall")).subquery()
_LAST_BEAT = select(_wall.c.wall, *heartbeat.c["wall_at", "steady_at"]).outerjoin_from(
    _wall, heartbeat, true()
)
_new = insert(heartbeat)
_BEAT = _new.on_conflict_do_update(
    constraint=heartbeat.primary_key,
    set_={name: _new.excluded[name] for name in ("wall_at", "steady_at")},
    where=heartbeat.c.wall_at == bindparam("seen"),
).returning(heartbeat.c.sole)
# One statement reads both tables. Two could miss an outage that is being recorded between them.
_OUTAGES_SINCE = _LAST_BEAT.add_columns(outages).outerjoin(
    outages, outages.c.ended_at > bindparam("since")
)


@dataclass
class Outages:
    database: Database
    clock: ServiceClock

    async def beat(self, on_outage: Callable[[datetime, datetime], None]) -> None:
        """Only the worker that records an outage calls `on_outage`, with its start and end."""
        # Both stored times are read before the write, so a delayed write cannot hide a gap.
        steady_at = self.clock.steady()
        [last] = await self.database.rows(_LAST_BEAT)
        beat = {"seen": last.wall_at, "wall_at": last.wall, "steady_at": steady_at}
        if (gap := self._gap_since(last)) > OUTAGE_THRESHOLD:
            now = self.clock.synced()
            async with self.database.transaction() as tx:
                if await tx.row(_BEAT, **beat):
                    await tx.execute(delete(outages).where(outages.c.ended_at < now - _RETENTION))
                    await tx.execute(insert(outages), {"began_at": now - gap, "ended_at": now})
                    tx.after_commit(partial(on_outage, now - gap, now))
        elif not last.wall_at or abs(last.wall - last.wall_at).total_seconds() > HEARTBEAT_S / 2:
            await self.database.execute(_BEAT, beat)

    async def since(self, queries: Queries, start: datetime) -> list[tuple[datetime, datetime]]:
        """When each outage after `start` began and ended, with any that is not recorded yet."""
        rows = await queries.rows(_OUTAGES_SINCE, since=start)
        spans = sorted((row.began_at, row.ended_at) for row in rows if row.ended_at)
        now, gap = self.clock(), self._gap_since(rows[0])
        return [*spans, (now - gap, now)] if gap > OUTAGE_THRESHOLD else spans

    async def interrupted(self, queries: Queries, start: datetime, end: datetime) -> bool:
        return overlaps(await self.since(queries, start), start, end)

    def _gap_since(self, last: Row) -> timedelta:
        if not last.wall_at:
            return timedelta()
        gap: timedelta = min(last.wall - last.wall_at, self.clock.steady() - last.steady_at)
        return gap


def overlaps(spans: Iterable[tuple[datetime, datetime]], start: datetime, end: datetime) -> bool:
    """Whether a single outage overlaps `start` to `end` by more than `OUTAGE_THRESHOLD`."""
    return any(min(until, end) - max(since, start) > OUTAGE_THRESHOLD for since, until in spans)


async def retime_outages(tx: Transaction, event: ClockSet) -> None:
    await tx.execute(update(outages).values({each: each + event.by for each in outages.c}))
