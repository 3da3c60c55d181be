"""Private groups with their own races and leaderboards."""

import datetime as dt

from pyramid_client.models.base import Model
from pyramid_client.models.players import Player


class Club(Model, frozen=True):
    id: str
    name: str
    role: str
    """Yours: `owner`, `admin` or `member`."""
    member_count: int
    invite: str | None
    """Shown to the owner and admins, on a token with `manage`."""
    url: str | None
    """The invitation as a link."""
    created_at: dt.datetime


class ClubInvitation(Model, frozen=True):
    name: str
    member_count: int
    club_id: str | None
    """None unless you are a member already."""


class Member(Model, frozen=True):
    player: Player
    role: str
    joined_at: dt.datetime
