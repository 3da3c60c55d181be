"""The one row that ties the service's time to the wall clock."""

from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import bindparam, func, select, true, update
from sqlalchemy.dialects.postgresql import insert

from pyramid_solitaire.infra.postgres.database import Queries, Transaction
from pyramid_solitaire.infra.postgres.schema import clock


class Tie(NamedTuple):
    """The steady time was `steady_at` when the wall clock read `wall_at`."""

    steady_at: datetime
    wall_at: datetime
    set_by: timedelta = timedelta()
    pause_at: datetime | None = None

    @property
    def wall_ahead(self) -> timedelta:
        """Of the steady time. It changes only when a worker has noticed a step."""
        return self.wall_at - self.steady_at


_wall = select(func.clock_timestamp().label("now")).subquery()
_READ = select(_wall.c.now, *clock.c[Tie._fields]).outerjoin_from(_wall, clock, true())
_LOCK = select(clock.c.pause_at).with_for_update(skip_locked=True)
_new = insert(clock)
_REPLACE = _new.on_conflict_do_update(
    constraint=clock.primary_key,
    set_={name: _new.excluded[name] for name in ("steady_at", "wall_at")},
    where=clock.c.wall_at == bindparam("seen"),
)
_CHANGE = update(clock)
_PLAN = _CHANGE.where(clock.c.pause_at.is_(None), clock.c.set_by == bindparam("seen"))


async def read_tie(queries: Queries) -> tuple[datetime, Tie | None]:
    """Postgres's wall time, and the tie unless no worker has stored one yet."""
    [(now, *tie)] = await queries.rows(_READ)
    return now, Tie(*tie) if tie[0] else None


async def renew_tie(queries: Queries, seen: Tie | None, tie: Tie) -> None:
    """Does nothing if another worker has been quicker."""
    await queries.execute(_REPLACE, {"seen": seen and seen.wall_at, **tie._asdict()})


async def plan_pause(queries: Queries, set_by: timedelta, pause_at: datetime) -> None:
    """Does nothing if one is planned, or if the clock has been set since `set_by` was read."""
    await queries.execute(_PLAN, {"seen": set_by, "pause_at": pause_at})


async def call_off_pause(queries: Queries) -> None:
    await queries.execute(_CHANGE, {"pause_at": None})


async def lock_pause(tx: Transaction) -> datetime | None:
    """When the planned pause begins. None as well if another worker is setting the clock."""
    pause_at: datetime | None = await tx.value(_LOCK)
    return pause_at


async def end_pause(tx: Transaction, set_by: timedelta) -> None:
    await tx.execute(_CHANGE, {"set_by": set_by, "pause_at": None})
