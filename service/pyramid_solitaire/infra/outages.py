"""All workers keep one heartbeat in Postgres. A long gap in it is an outage.

A gap counts only as far as Postgres's clock and the service's steady time agree on it, so that a
step of either is none.
"""

from collections.abc import Callable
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

_KEPT = timedelta(days=1)
"""Far longer than any race that is rated."""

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
# One statement, or a gap that is being recorded just then could be missed in both tables.
_SINCE = _LAST_BEAT.add_columns(outages).outerjoin(outages, outages.c.ended_at > bindparam("since"))


@dataclass
class Outages:
    database: Database
    clock: ServiceClock

    async def beat(self, on_outage: Callable[[datetime, datetime], None]) -> None:
        """The one worker that records an outage tells `on_outage` when it began and ended."""
        # Both times that are stored are from before any wait, so a late write hides no gap.
        asked_at = self.clock.steady()
        [last] = await self.database.urgent.rows(_LAST_BEAT)
        beat = {"seen": last.wall_at, "wall_at": last.wall, "steady_at": asked_at}
        if (silence := self._silence(last)) > OUTAGE_THRESHOLD:
            now = self.clock.synced()
            async with self.database.transaction(urgent=True) as tx:
                if await tx.row(_BEAT, **beat):
                    await tx.execute(delete(outages).where(outages.c.ended_at < now - _KEPT))
                    await tx.execute(insert(outages), {"began_at": now - silence, "ended_at": now})
                    tx.after_commit(partial(on_outage, now - silence, now))
        elif not last.wall_at or abs(last.wall - last.wall_at).total_seconds() > HEARTBEAT_S / 2:
            await self.database.urgent.execute(_BEAT, beat)

    async def interrupted(self, queries: Queries, start: datetime, end: datetime) -> bool:
        """Whether one outage took more than is bearable out of this span."""
        rows = await queries.rows(_SINCE, since=start)
        spans = [(row.began_at, row.ended_at) for row in rows if row.ended_at]
        now = self.clock()
        spans.append((now - self._silence(rows[0]), now))
        return any(min(until, end) - max(since, start) > OUTAGE_THRESHOLD for since, until in spans)

    def _silence(self, last: Row) -> timedelta:
        if not last.wall_at:
            return timedelta()
        silence: timedelta = min(last.wall - last.wall_at, self.clock.steady() - last.steady_at)
        return silence


async def retime_outages(tx: Transaction, event: ClockSet) -> None:
    await tx.execute(update(outages).values({each: each + event.by for each in outages.c}))
