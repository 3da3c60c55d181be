"""The `clock` table's one row, which all workers share."""

from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import bindparam, func, select, true, update
from sqlalchemy.dialects.postgresql import insert

from pyramid_solitaire.infra.postgres.database import Queries, Transaction
from pyramid_solitaire.infra.postgres.schema import clock


class Anchor(NamedTuple):
    """The steady time was `steady_at` when the wall clock read `wall_at`."""

    steady_at: datetime
    wall_at: datetime
    set_by: timedelta = timedelta()
    pause_at: datetime | None = None

    @property
    def wall_offset(self) -> timedelta:
        """Wall time minus steady time. It changes only when a worker has noticed a step."""
        return self.wall_at - self.steady_at


_wall = select(func.clock_timestamp().label("now")).subquery()
_READ = select(_wall.c.now, *clock.c[Anchor._fields]).outerjoin_from(_wall, clock, true())
_LOCK = select(clock.c.pause_at).with_for_update(skip_locked=True)
_new = insert(clock)
_REPLACE = _new.on_conflict_do_update(
    constraint=clock.primary_key,
    set_={name: _new.excluded[name] for name in ("steady_at", "wall_at")},
    where=clock.c.wall_at == bindparam("seen"),
)
_CHANGE = update(clock)
_PLAN = _CHANGE.where(clock.c.pause_at.is_(None), clock.c.set_by == bindparam("seen"))


async def read_anchor(queries: Queries) -> tuple[datetime, Anchor | None]:
    """Postgres's wall time, and the anchor if a worker has stored one."""
    [(now, *anchor)] = await queries.rows(_READ)
    return now, Anchor(*anchor) if anchor[0] else None


async def replace_anchor(queries: Queries, seen: Anchor | None, anchor: Anchor) -> None:
    """Does nothing if another worker has already replaced `seen`."""
    await queries.execute(_REPLACE, {"seen": seen and seen.wall_at, **anchor._asdict()})


async def plan_pause(queries: Queries, set_by: timedelta, pause_at: datetime) -> None:
    """Does nothing if a pause is planned, or if the clock was set after `set_by` was read."""
    await queries.execute(_PLAN, {"seen": set_by, "pause_at": pause_at})


async def cancel_pause(queries: Queries) -> None:
    await queries.execute(_CHANGE, {"pause_at": None})


async def lock_pause(tx: Transaction) -> datetime | None:
    """The start of the planned pause. None if there is none, or another worker holds the lock."""
    pause_at: datetime | None = await tx.value(_LOCK)
    return pause_at


async def end_pause(tx: Transaction, set_by: timedelta) -> None:
    await tx.execute(_CHANGE, {"set_by": set_by, "pause_at": None})
