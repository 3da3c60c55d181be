"""The types of the public contract. The OpenAPI and AsyncAPI documents are made from them."""

from pyramid_solitaire.wire.deals import Daily, DailyQuery, Deal, Verdicts
from pyramid_solitaire.wire.export import Export, ExportedGame
from pyramid_solitaire.wire.fields import timestamp, timestamp_or_none
from pyramid_solitaire.wire.games import (
    Game,
    GamePage,
    GameQuery,
    GameStatus,
    Hint,
    LoggedMove,
    NewGame,
    NewMove,
    Replay,
    Review,
)
from pyramid_solitaire.wire.leaderboards import BoardName, BoardQuery, Entry, Leaderboard, Period
from pyramid_solitaire.wire.pages import PageQuery
from pyramid_solitaire.wire.players import (
    IssuedToken,
    ModeStats,
    NewPlayer,
    NewToken,
    Player,
    PlayerChange,
    Registration,
    Stats,
    Token,
    TokenPage,
)
from pyramid_solitaire.wire.problems import Problem
from pyramid_solitaire.wire.races import (
    NewRace,
    Race,
    RacePage,
    RaceQuery,
    Racer,
    RaceStatus,
    Readiness,
)

__all__ = [
    "BoardName",
    "BoardQuery",
    "Daily",
    "DailyQuery",
    "Deal",
    "Entry",
    "Export",
    "ExportedGame",
    "Game",
    "GamePage",
    "GameQuery",
    "GameStatus",
    "Hint",
    "IssuedToken",
    "Leaderboard",
    "LoggedMove",
    "ModeStats",
    "NewGame",
    "NewMove",
    "NewPlayer",
    "NewRace",
    "NewToken",
    "PageQuery",
    "Period",
    "Player",
    "PlayerChange",
    "Problem",
    "Race",
    "RacePage",
    "RaceQuery",
    "RaceStatus",
    "Racer",
    "Readiness",
    "Registration",
    "Replay",
    "Review",
    "Stats",
    "Token",
    "TokenPage",
    "Verdicts",
    "timestamp",
    "timestamp_or_none",
]
