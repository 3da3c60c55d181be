"""Keeps the countdowns, waits and limits of races true when the clock is set."""

from sqlalchemy import Interval, bindparam, case, select, update

from pyramid_solitaire.infra.clock import ClockSet
from pyramid_solitaire.infra.postgres.database import Transaction
from pyramid_solitaire.infra.postgres.schema import race_details, races, seats

_TIMES = ("created_at", "changed_at", "starts_at", "ends_at", "due_at")

_by = bindparam("by", type_=Interval)
_unfinished = races.c.finished_at.is_(None) & ~races.c.cancelled
_MOVE_RACES = (
    update(races)
    .where(_unfinished)
    .values({name: races.c[name] + _by for name in _TIMES})
    .values(revision=races.c.revision + 1)
)
# A scheduled start is a date that people have agreed on, so it stays where it is.
_details = race_details.c
_scheduled = _details.scheduled_for.is_not(None) & _details.countdown_at.is_not(None)
_of_unfinished = (_details.race_code == races.c.code) & _unfinished
_MOVE_DETAILS = (
    update(race_details)
    .where(_of_unfinished)
    .values(
        host_acted_at=_details.host_acted_at + _by,
        countdown_at=case((_scheduled, _details.countdown_at), else_=_details.countdown_at + _by),
    )
)
_KEEP_SCHEDULES = (
    update(races).where(_of_unfinished, _scheduled).values(due_at=_details.countdown_at)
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


async def retime_races(tx: Transaction, event: ClockSet) -> None:
    await tx.execute(_MOVE_RACES, {"by": event.by})
    await tx.execute(_MOVE_DETAILS, {"by": event.by})
    await tx.execute(_KEEP_SCHEDULES)
    await tx.execute(_MOVE_SEATS, event._asdict())
