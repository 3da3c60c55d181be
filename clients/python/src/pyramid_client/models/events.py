"""What a player is told of."""

import datetime as dt

from pyramid_client.models.base import Model
from pyramid_client.models.players import Player


class Event(Model, frozen=True):
    id: str
    type: str
    """`invited`, `declined`, `race_started`, `race_finished`, `race_cancelled`, `next_round`,
    `removed` or `club_race`."""
    at: dt.datetime
    race_code: str | None
    """For `next_round`, the new round's."""
    club_id: str | None
    by: Player | None


class Invitations(Model, frozen=True):
    items: list[Event]
    after: str
    """The place in your events at which these were the open ones."""
