"""A player's feed of what has happened in their races."""

import re
from typing import Annotated

from msgspec import Struct

from pyramid_solitaire.rules import MalformedError
from pyramid_solitaire.wire.fields import Id, RaceCode, Timestamp, about, open_set, parsed_by
from pyramid_solitaire.wire.pages import Next, PageQuery
from pyramid_solitaire.wire.players import Player

_TYPES = (
    "invited", "declined", "race_started", "race_finished", "race_cancelled", "next_round",
    "removed", "club_race", "club_removed",
)  # fmt: skip


def event_id(number: int) -> str:
    """Ids sort as text in the order of their events."""
    return f"{number:012d}"


def parse_event_id(value: str | int) -> str:
    if not re.fullmatch("[0-9]{1,12}", text := str(value).strip()):
        raise MalformedError("this is not the `id` of an event; 0 means the start")
    return event_id(int(text))


After = Annotated[
    str,
    about(
        "The `id` of the last event that you received, or 0 for all stored events.",
        event_id(41),
        extra_json_schema={"x-or-type": "integer"},
    ),
    parsed_by(parse_event_id, takes=str | int),
]


class Event(Struct):
    """Something that happened in one of your races, or an invitation to one."""

    id: Annotated[str, about("Send it as `after` to resume from this event.", event_id(42))]
    type: Annotated[str, open_set("What happened.", *_TYPES)]
    at: Annotated[Timestamp, about("When it happened.")]
    race_code: Annotated[RaceCode | None, about("The race. For `next_round`, the new round.")]
    club_id: Annotated[Id | None, about("The club, if the event is about one.")]
    by: Annotated[Player | None, about("Who invited, declined, removed or opened the race.")]


class EventQuery(PageQuery, kw_only=True):
    after: After | None = None


class EventPage(Struct):
    """Events, oldest first."""

    items: Annotated[list[Event], about("This page's events.")]
    next: Next


class Invitations(Struct):
    """The open invitations, and the position in the event feed at which they were read."""

    items: Annotated[list[Event], about("The latest 50 open `invited` events, oldest first.")]
    after: Annotated[str, about("Follow your events from this id to miss none.", event_id(42))]
