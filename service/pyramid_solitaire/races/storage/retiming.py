"""Keeps the countdowns, waits and limits of races true when the service's clock is set."""

from sqlalchemy import Interval, bindparam, case, select, update

from pyramid_solitaire.infra.clock import ClockSet
from pyramid_solitaire.infra.postgres.database import Transaction
from pyramid_solitaire.infra.postgres.schema import entries, races
from pyramid_solitaire.races.storage.searches import IS_UNFINISHED

_TIMES = (
    "created_at",
    "changed_at",
    "host_acted_at",
    "starts_at",
    "ends_at",
    "idle_from",
    "long_wait_from",
    "outages_counted_to",
)
_by = bindparam("by", type_=Interval)
# A scheduled start is a date that people have agreed on, so it stays where it is.
_is_scheduled = races.c.scheduled_for.is_not(None) & races.c.countdown_at.is_not(None)
_SHIFT_RACES = (
    update(races)
    .where(IS_UNFINISHED)
    .values({name: races.c[name] + _by for name in _TIMES})
    .values(
        {
            name: case((_is_scheduled, races.c.countdown_at), else_=races.c[name] + _by)
            for name in ("countdown_at", "due_at")
        }
    )
    .values(revision=races.c.revision + 1)
)
# `joined_at` orders a race's players, and a player's races. None may lie in the future.
_later = entries.alias("later")
_SHIFT_ENTRIES = (
    update(entries)
    .where(
        entries.c.race_code.in_(
            select(races.c.code)
            .where(IS_UNFINISHED)
            .union(select(_later.c.race_code).where(_later.c.joined_at > bindparam("to")))
        )
    )
    .values(joined_at=entries.c.joined_at + _by)
)


async def retime_races(tx: Transaction, step: ClockSet) -> None:
    await tx.execute(_SHIFT_RACES, {"by": step.by})
    await tx.execute(_SHIFT_ENTRIES, step._asdict())
