"""All that is stored about a player."""

import datetime as dt

from msgspec import field

from pyramid_client.models.base import ByPasses, Model
from pyramid_client.models.clubs import Club
from pyramid_client.models.events import Event
from pyramid_client.models.games import Game, LoggedMove
from pyramid_client.models.players import ModeStats, Player, Token
from pyramid_client.models.profiles import Report
from pyramid_client.models.races import Race


class ExportedGame(Game, frozen=True):
    deck: list[str] | None
    log: list[LoggedMove]


class Export(Model, frozen=True):
    player: Player
    created_at: dt.datetime
    hidden: bool
    stats: ByPasses[ModeStats]
    tokens: list[Token]
    games: list[ExportedGame]
    races: list[Race]
    events: list[Event] = field(default_factory=list)
    blocks: list[Player] = field(default_factory=list)
    clubs: list[Club] = field(default_factory=list)
    reports: list[Report] = field(default_factory=list)
    """Those that you have made."""
    banned: bool = False
    name_locked: bool = False
    """The operator has set your name."""
