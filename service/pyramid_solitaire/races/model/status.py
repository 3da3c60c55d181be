"""A race's status. The same rules serve a race in memory and a row in SQL."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from pyramid_solitaire.wire.races import RaceStatus

# The first rule that holds decides. Each is given a `Race` or the table's columns, which is why
# it compares with None by `==`.
STATUS_RULES: list[tuple[RaceStatus, Callable[[Any, Any], Any]]] = [
    ("cancelled", lambda race, _: race.cancelled),
    ("finished", lambda race, _: race.finished_at != None),  # noqa: E711
    ("running", lambda race, _: race.start == "anytime"),
    ("lobby", lambda race, _: race.starts_at == None),  # noqa: E711
    ("countdown", lambda race, now: race.starts_at > now),
]
DEFAULT_STATUS: RaceStatus = "running"


def status_of(race: object, now: datetime) -> RaceStatus:
    for status, holds in STATUS_RULES:
        if holds(race, now):
            return status
    return DEFAULT_STATUS
