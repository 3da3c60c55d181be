"""What the service answers.

A later release may add fields, which are dropped here, and values, so kinds, statuses, reasons and
the like are plain strings.
"""

import datetime as dt
from typing import Generic, TypeVar

from msgspec import Struct, field

Item = TypeVar("Item")


class Model(Struct, frozen=True):
    """An immutable answer. `msgspec.to_builtins` turns one back into plain data."""


class Page(Model, Generic[Item], frozen=True):
    items: list[Item]
    next: str | None
    """The `cursor` of the next page."""


class Player(Model, frozen=True):
    id: str
    name: str
    bot: bool


class Registration(Model, frozen=True):
    player: Player
    token: str


class Token(Model, frozen=True):
    id: str
    label: str | None
    created_at: dt.datetime
    current: bool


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


class ByPasses(Model, Generic[Item], frozen=True):
    """One value for each pass mode, also as `stats[game.passes]`."""

    one: Item = field(name="1")
    three: Item = field(name="3")
    unlimited: Item

    def __getitem__(self, passes: str | int) -> Item:
        return {"1": self.one, "3": self.three, "unlimited": self.unlimited}[str(passes)]


class Game(Model, frozen=True):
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


class Replay(Model, frozen=True):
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


class Review(Model, frozen=True):
    verdict: str
    losing_move: int | None
    """An index into the replay's `log`."""
    solution: list[str] | None


class Deal(Model, frozen=True):
    seed: str
    deck: list[str]
    verdicts: ByPasses[str]


class Daily(Model, frozen=True):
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


class Race(Model, frozen=True):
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

    @property
    def over(self) -> bool:
        return self.status in ("finished", "cancelled")

    @property
    def my_game_id(self) -> str | None:
        """Set once the countdown has begun, or in an `anytime` race once you have started."""
        return self.me.game_id if self.me else None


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
