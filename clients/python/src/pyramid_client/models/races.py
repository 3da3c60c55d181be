"""Races and their series."""

import datetime as dt

from msgspec import field, structs

from pyramid_client.models.base import ByPasses, Model, _Graded
from pyramid_client.models.players import Player


class Racer(Player, frozen=True):
    ready: bool
    connected: bool
    status: str
    cleared: int
    moves: int
    elapsed_ms: int | None
    rank: int | None
    rating_change: int | None
    game_id: str | None
    racer_type: str = "player"
    """`player`, `house` or `ghost`."""
    points: int | None = None
    """For the series, once the race has finished."""
    provisional: bool = False
    unrated_reason: str | None = None
    level: int | None = None
    """A house rival's, from 1 to 5."""
    ghost_of: str | None = None
    """The id of the player whose game a ghost plays back."""


class SeriesRound(Model, frozen=True):
    """A race's place in its series."""

    code: str
    round: int
    rounds: int | None
    latest_code: str


_NO_SERIES = SeriesRound("", 1, None, "")


class Race(_Graded, frozen=True):
    code: str
    url: str
    version: int
    passes: str
    start: str
    """`together` or `anytime`."""
    status: str
    """`lobby`, `countdown`, `running`, `finished` or `cancelled`."""
    host_id: str
    seed: str | None
    seed_hash: str | None
    verdict: str
    rated: bool
    time_limit_s: int
    max_players: int
    starts_at: dt.datetime | None
    ends_at: dt.datetime | None
    closed_at: dt.datetime | None
    server_time: dt.datetime
    players: list[Racer]
    me: Racer | None
    rematch_code: str | None
    can_start: bool
    created_at: dt.datetime
    format: str = "single"
    """`single`, `party`, `event` or `quick`."""
    title: str | None = None
    rounds: int | None = None
    seated: bool = True
    """Whether the host has a seat."""
    scheduled_for: dt.datetime | None = None
    locked: bool = False
    allow_bots: bool = True
    listed: bool = False
    open_tables: bool = False
    takeover_at: dt.datetime | None = None
    """When a party's guests may start it, unless the host acts."""
    countdown_at: dt.datetime | None = None
    """When the lobby counts down by itself."""
    idle_limit_s: int | None = None
    """While this is set, a game ends so long after its last move: at its `expires_at`."""
    winner_id: str | None = None
    series: SeriesRound = _NO_SERIES
    """From a 1.0 service, each race is a series of its own."""
    asked_difficulty: str | None = None
    rivals: list[int] = field(default_factory=list)
    ghosts: list[str] = field(default_factory=list)
    opponents: str | None = None
    """In a quick race, whom you asked for."""
    club_id: str | None = None
    """The club whose members alone can take a seat."""

    def __post_init__(self) -> None:
        if self.series == _NO_SERIES:
            structs.force_setattr(self, "series", SeriesRound(self.code, 1, None, self.code))

    @property
    def over(self) -> bool:
        return self.status in ("finished", "cancelled")

    @property
    def my_game_id(self) -> str | None:
        """Set once the countdown has begun, or in an `anytime` race once you have started."""
        return self.me.game_id if self.me else None


class Activity(Model, frozen=True):
    online_count: int
    racing_count: int
    waiting_counts: ByPasses[int]


class Table(Model, frozen=True):
    """One racer's cards. None is a card that is gone, or that you may not see."""

    player_id: str
    pyramid: list[str | None]
    waste: list[str | None]
    stock: int
    pass_number: int


class Tables(Model, frozen=True):
    items: list[Table]


class WatchedTables(Tables, frozen=True):
    """From a socket, which may be watching those of several races."""

    race_code: str


class Standing(Model, frozen=True):
    rank: int
    player: Player
    points: int
    wins: int
    by_round: list[int | None]
    """Points for each of the series' `race_codes`."""
    cleared: int
    elapsed_ms: int | None
    racer_type: str = "player"
    level: int | None = None


class Series(Model, frozen=True):
    code: str
    title: str | None
    rounds: int | None
    latest_code: str
    finished: bool
    race_codes: list[str]
    standings: list[Standing]
