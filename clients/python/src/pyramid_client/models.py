"""What the service answers.

A later release may add fields, which are dropped here, and values, so kinds, statuses, reasons and
the like are plain strings. A field has a default if an earlier release's service leaves it out.
"""

import datetime as dt
from typing import Generic, TypeVar

from msgspec import Struct, field, structs

Item = TypeVar("Item")


class Model(Struct, frozen=True):
    """An immutable answer. `msgspec.to_builtins` turns one back into plain data."""


class Page(Model, Generic[Item], frozen=True):
    items: list[Item]
    next: str | None
    """The `cursor` of the next page."""


class _Private(Model, frozen=True, kw_only=True):
    """What only you are told. It is not compared, so `entry.player == client.me.get()` holds."""

    invites: str | None = None
    """Who may invite you: `friends`, `anyone` or `nobody`."""

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and _public(self) == _public(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(_public(self))


def _public(player: _Private) -> tuple[object, ...]:
    return structs.astuple(structs.replace(player, invites=None))


class Player(_Private, frozen=True):
    id: str
    name: str
    bot: bool


class Friend(Model, frozen=True):
    player: Player
    online: bool
    raced_at: dt.datetime


class Registration(Model, frozen=True):
    player: Player
    token: str


class Token(Model, frozen=True):
    id: str
    label: str | None
    created_at: dt.datetime
    current: bool


class DeviceLink(Model, frozen=True):
    link: str
    expires_at: dt.datetime


class IssuedToken(Token, frozen=True):
    token: str


class ModeStats(Model, frozen=True):
    played: int
    won: int
    lost: int
    playing: int
    win_rate: float
    streak: int
    best_streak: int
    best_time_ms: int | None
    fewest_moves: int | None
    daily_streak: int
    rating: int | None
    provisional: bool = False
    races_played: int = 0
    races_won: int = 0


class ByPasses(Model, Generic[Item], frozen=True):
    """One value for each pass mode, also as `stats[game.passes]`."""

    one: Item = field(name="1")
    three: Item = field(name="3")
    unlimited: Item

    def __getitem__(self, passes: str | int) -> Item:
        return {"1": self.one, "3": self.three, "unlimited": self.unlimited}[str(passes)]


class _Graded(Model, frozen=True, kw_only=True):
    difficulty: str | None = None
    """`easy`, `medium` or `hard`, where the server picked the deal."""


class _Played(_Graded, frozen=True, kw_only=True):
    offline: bool = False
    """It was imported, so it sets no record and counts for no board or streak."""


class Game(_Played, frozen=True):
    id: str
    kind: str
    """`practice`, `ranked`, `daily` or `race`."""
    passes: str
    seed: str | None
    seed_hash: str | None
    revealed: bool
    race_code: str | None
    date: dt.date | None
    status: str
    """`waiting` for a countdown, `playing`, `won` or `lost`."""
    end_reason: str | None
    """`cleared`, `stuck`, `resigned` or `timeout`."""
    stuck: bool
    assisted: bool
    version: int
    moves: int
    cleared: int
    pass_number: int
    pyramid: list[str | None]
    """28 places from the apex, left to right; None where a card is gone."""
    stock: int
    waste: list[str]
    """From bottom to top."""
    legal_moves: list[str]
    started_at: dt.datetime
    expires_at: dt.datetime
    finished_at: dt.datetime | None
    elapsed_ms: int | None

    @property
    def over(self) -> bool:
        return self.finished_at is not None

    @property
    def rows(self) -> list[list[str | None]]:
        """The pyramid as seven rows, from the apex."""
        return [self.pyramid[row * (row + 1) // 2 :][: row + 1] for row in range(7)]


class Hint(Model, frozen=True):
    verdict: str
    """`winnable`, `unwinnable` or `unknown`."""
    move: str | None
    undo_count: int | None
    version: int


class LoggedMove(Model, frozen=True):
    move: str
    at_ms: int


class Replay(_Played, frozen=True):
    id: str
    kind: str
    passes: str
    seed: str | None
    deck: list[str]
    player: Player
    log: list[LoggedMove]
    status: str
    end_reason: str | None
    assisted: bool
    cleared: int
    moves: int
    elapsed_ms: int | None
    finished_at: dt.datetime | None
    racer_type: str = "player"
    """`house` for a game of the computer's."""


class Decision(Model, frozen=True):
    index: int
    """Into the replay's `log`."""
    move: str
    chance: float
    """That the game can still be won after the move, from 0 to 1."""
    best_move: str
    best_chance: float
    judgement: str
    """`best`, `good`, `inaccuracy`, `mistake` or `blunder`."""


class Analysis(Model, frozen=True):
    decisions: list[Decision]
    accuracy: float | None
    outcome: str
    """`won`, `misplayed`, `unlucky` or `unfinished`."""


class Review(Model, frozen=True):
    verdict: str
    losing_move: int | None
    """An index into the replay's `log`."""
    solution: list[str] | None


class Deal(Model, frozen=True):
    seed: str
    deck: list[str]
    verdicts: ByPasses[str]
    difficulties: ByPasses[str] | None = None


class FairDeal(_Graded, frozen=True):
    seed: str
    deck: list[str]


class FairDeals(Model, frozen=True):
    passes: str
    items: list[FairDeal]


class Daily(_Graded, frozen=True):
    date: dt.date
    passes: str
    seed_hash: str | None
    seed: str | None
    resets_at: dt.datetime
    player_count: int
    game_id: str | None
    closed_reason: str | None = None
    """Why nobody can begin it any more, if it was closed before its time."""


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


class Event(Model, frozen=True):
    id: str
    type: str
    """`invited`, `declined`, `race_started`, `race_finished`, `race_cancelled`, `next_round` or
    `removed`."""
    at: dt.datetime
    race_code: str | None
    """For `next_round`, the new round's."""
    club_id: str | None
    by: Player | None


class Invitations(Model, frozen=True):
    items: list[Event]
    after: str
    """The place in your events at which these were the open ones."""


class Entry(Model, frozen=True):
    rank: int
    player: Player
    value: int
    achieved_at: dt.datetime
    game_id: str | None
    cleared: int | None
    moves: int | None
    elapsed_ms: int | None


class Leaderboard(Page[Entry], frozen=True):
    passes: str
    board: str
    total: int
    my_entry: Entry | None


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


class Problem(Model, frozen=True):
    """Why something was refused. Act on `code`; show `detail` to people."""

    type: str
    title: str
    status: int
    code: str
    detail: str
    reason: str | None = None
    field: str | None = None
    game: Game | None = None
    retry_after_s: int | None = None
