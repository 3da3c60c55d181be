"""What anyone may know of a player, and a complaint about one."""

import datetime as dt

from pyramid_client.models.base import ByPasses, Model
from pyramid_client.models.leaderboards import Entry
from pyramid_client.models.players import Player


class BoardEntry(Entry, frozen=True):
    board: str


class ModeProfile(Model, frozen=True):
    rating: int | None
    entries: list[BoardEntry]
    """One for each all-time board that the player is on."""


class HeadToHead(Model, frozen=True):
    races_played: int
    ahead_count: int
    """The races in which you did better."""
    behind_count: int
    race_codes: list[str]
    """The last ten, newest first."""


class Profile(Model, frozen=True):
    player: Player
    created_at: dt.datetime
    modes: ByPasses[ModeProfile]
    head_to_head: HeadToHead | None
    """None without a token, and on your own profile."""


class Report(Model, frozen=True):
    id: str
    player_id: str
    complaint: str
    game_id: str | None
    created_at: dt.datetime
