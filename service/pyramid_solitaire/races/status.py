"""A race's status, for one in memory and for rows in SQL."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from sqlalchemy import bindparam, case

from pyramid_solitaire.infra.postgres.schema import races
from pyramid_solitaire.wire import RaceStatus

# The first rule that holds decides. Each is given a `Race` or the table's columns, which is why
# it compares with None by `==`.
_RULES: list[tuple[RaceStatus, Callable[[Any, Any], Any]]] = [
    ("cancelled", lambda race, _: race.cancelled),
    ("finished", lambda race, _: race.finished_at != None),  # noqa: E711
    ("running", lambda race, _: race.start == "anytime"),
    ("lobby", lambda race, _: race.starts_at == None),  # noqa: E711
    ("countdown", lambda race, now: race.starts_at > now),
]
_OTHERWISE: RaceStatus = "running"

STATUS_OF_ROW = case(
    *((holds(races.c, bindparam("now")), status) for status, holds in _RULES), else_=_OTHERWISE
)


def status_of(race: object, now: datetime) -> RaceStatus:
    for status, holds in _RULES:
        if holds(race, now):
            return status
    return _OTHERWISE
