"""Keeps the countdowns, waits and limits of races true when the clock is set."""

from collections.abc import Sequence

from sqlalchemy import Interval, bindparam, select, update

from pyramid_solitaire.clock import ClockSet
from pyramid_solitaire.store.database import Transaction
from pyramid_solitaire.store.tables import races, seats

_TIMES = ("created_at", "changed_at", "starts_at", "ends_at", "due_at")

_by = bindparam("by", type_=Interval)
_unfinished = races.c.finished_at.is_(None) & ~races.c.cancelled
_MOVE_RACES = (
    update(races)
    .where(_unfinished)
    .values({name: races.c[name] + _by for name in _TIMES})
    .values(revision=races.c.revision + 1)
)
# Seats give the order of a race's players, and of a player's races. None may lie in the future.
_later = seats.alias("later")
_MOVE_SEATS = (
    update(seats)
    .where(
        seats.c.race_code.in_(
            select(races.c.code)
            .where(_unfinished)
            .union(select(_later.c.race_code).where(_later.c.joined_at > bindparam("to")))
        )
    )
    .values(joined_at=seats.c.joined_at + _by)
)


async def retime_races(tx: Transaction, events: Sequence[ClockSet]) -> None:
    for event in events:
        await tx.execute(_MOVE_RACES, {"by": event.by})
        await tx.execute(_MOVE_SEATS, event._asdict())
