"""What the service answers.

A later release may add fields, which are dropped here, and values, so kinds, statuses, reasons and
the like are plain strings. A field has a default if an earlier release's service leaves it out.
"""

from pyramid_client.models.base import ByPasses, Item, Model, Page
from pyramid_client.models.clubs import Club, ClubInvitation, Member
from pyramid_client.models.deals import (
    Attempt,
    Calendar,
    CalendarDay,
    Daily,
    Deal,
    FairDeal,
    FairDeals,
)
from pyramid_client.models.events import Event, Invitations
from pyramid_client.models.export import Export, ExportedGame
from pyramid_client.models.games import Analysis, Decision, Game, Hint, LoggedMove, Replay, Review
from pyramid_client.models.leaderboards import Entry, Leaderboard
from pyramid_client.models.players import (
    DeviceLink,
    Friend,
    IssuedToken,
    ModeStats,
    Player,
    Registration,
    Token,
)
from pyramid_client.models.problems import Problem
from pyramid_client.models.profiles import BoardEntry, HeadToHead, ModeProfile, Profile, Report
from pyramid_client.models.races import (
    Activity,
    Race,
    Racer,
    Series,
    SeriesRound,
    Standing,
    Table,
    Tables,
    WatchedTables,
)

__all__ = [
    "Activity",
    "Analysis",
    "Attempt",
    "BoardEntry",
    "ByPasses",
    "Calendar",
    "CalendarDay",
    "Club",
    "ClubInvitation",
    "Daily",
    "Deal",
    "Decision",
    "DeviceLink",
    "Entry",
    "Event",
    "Export",
    "ExportedGame",
    "FairDeal",
    "FairDeals",
    "Friend",
    "Game",
    "HeadToHead",
    "Hint",
    "Invitations",
    "IssuedToken",
    "Item",
    "Leaderboard",
    "LoggedMove",
    "Member",
    "ModeProfile",
    "ModeStats",
    "Model",
    "Page",
    "Player",
    "Problem",
    "Profile",
    "Race",
    "Racer",
    "Registration",
    "Replay",
    "Report",
    "Review",
    "Series",
    "SeriesRound",
    "Standing",
    "Table",
    "Tables",
    "Token",
    "WatchedTables",
]
