"""Records outages of the whole service, as long gaps in a heartbeat that all workers share.

A gap is measured by both Postgres's clock and the steady time, and the shorter result counts. So a
step of either clock is not taken for an outage.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from sqlalchemy import bindparam, delete, text, update
from sqlalchemy.dialects.postgresql import insert

from pyramid_solitaire.infra.clock import ClockSet, ServiceClock
from pyramid_solitaire.infra.postgres.database import Database, Transaction
from pyramid_solitaire.infra.postgres.reads import Query, Read, Rows
from pyramid_solitaire.infra.postgres.schema import heartbeat, outages

HEARTBEAT_S = 1
OUTAGE_THRESHOLD = timedelta(seconds=10)

_RETENTION = timedelta(days=1)
"""Far longer than any rated race."""

_WITH_HEARTBEAT = "(SELECT clock_timestamp() AS wall) AS now LEFT JOIN heartbeat ON true"
_LAST_BEAT = text(f"SELECT wall, wall_at, steady_at FROM {_WITH_HEARTBEAT}")
_new = insert(heartbeat)
_BEAT = _new.on_conflict_do_update(
    constraint=heartbeat.primary_key,
    set_={name: _new.excluded[name] for name in ("wall_at", "steady_at")},
    where=heartbeat.c.wall_at == bindparam("seen"),
).returning(heartbeat.c.sole)
# One statement reads both tables. Two could miss an outage that is being recorded between them.
_OUTAGES_SINCE = Query(f"""
    SELECT wall, wall_at, steady_at, began_at, ended_at
    FROM {_WITH_HEARTBEAT} LEFT JOIN outages ON ended_at > :since
""")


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
        if (gap := self._gap(*last)) > OUTAGE_THRESHOLD:
            now = self.clock.synced()
            async with self.database.transaction() as tx:
                if await tx.row(_BEAT, **beat):
                    await tx.execute(delete(outages).where(outages.c.ended_at < now - _RETENTION))
                    await tx.execute(insert(outages), {"began_at": now - gap, "ended_at": now})
                    tx.after_commit(partial(on_outage, now - gap, now))
        elif not last.wall_at or abs(last.wall - last.wall_at).total_seconds() > HEARTBEAT_S / 2:
            await self.database.execute(_BEAT, beat)

    def since(self, start: datetime) -> Read[list[tuple[datetime, datetime]]]:
        """When each outage after `start` began and ended, with any that is not recorded yet.

        Read it ahead of locks in the same statement, or waiting for them would widen the gap.
        """

        def parse(rows: Rows) -> list[tuple[datetime, datetime]]:
            spans = sorted((began_at, ended_at) for *_, began_at, ended_at in rows if ended_at)
            now, gap = self.clock(), self._gap(*rows[0][:3])
            return [*spans, (now - gap, now)] if gap > OUTAGE_THRESHOLD else spans

        return Read(_OUTAGES_SINCE, parse, since=start)

    def _gap(self, wall: datetime, wall_at: datetime | None, steady_at: datetime) -> timedelta:
        """The time since the heartbeat that was stored with `wall_at` and `steady_at`."""
        return min(wall - wall_at, self.clock.steady() - steady_at) if wall_at else timedelta()


def overlaps(spans: Iterable[tuple[datetime, datetime]], start: datetime, end: datetime) -> bool:
    """Whether a single outage overlaps `start` to `end` by more than `OUTAGE_THRESHOLD`."""
    return any(min(until, end) - max(since, start) > OUTAGE_THRESHOLD for since, until in spans)


async def retime_outages(tx: Transaction, event: ClockSet) -> None:
    await tx.execute(update(outages).values({each: each + event.by for each in outages.c}))
