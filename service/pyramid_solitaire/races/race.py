"""A race and its seats. Nothing here does I/O."""

from datetime import datetime, timedelta
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from pyramid_solitaire import wire
from pyramid_solitaire.games.game import Game
from pyramid_solitaire.rules import Passes, Seed, Verdict

COUNTDOWN = timedelta(seconds=3)
LAST_CALL = timedelta(seconds=60)
"""How long rivals have left after the first win."""
HOST_PATIENCE = timedelta(minutes=2)
REMATCH_WAIT = timedelta(seconds=15)
IDLE_LOBBY_LIFE = timedelta(days=1)
ANYTIME_LIFE = timedelta(days=7)
UNPLAYED_RACE_LIFE = timedelta(days=7)


class Progress(Struct, frozen=True):
    """What a race knows of one of its games."""

    game_id: str
    version: int
    cleared: int
    moves: int
    elapsed_ms: int
    end_reason: str | None
    game_finished_at: datetime | None

    @classmethod
    def of(cls, game: Game) -> "Progress":
        return cls(
            game.id,
            game.version,
            game.position.cleared,
            game.moves,
            game.elapsed_ms,
            game.end_reason,
            game.finished_at,
        )


class Seat(Struct, frozen=True):
    player_id: str
    name: str
    bot: bool
    joined_at: datetime
    ready: bool = False
    gone: bool = False
    rating_change: int | None = None
    progress: Progress | None = None


class Race(Struct, frozen=True, kw_only=True):
    code: str
    passes: Passes
    start: Literal["together", "anytime"]
    seed: Seed
    deck: bytes
    secret: bool
    verdict: Verdict
    creator_id: str
    host_id: str
    time_limit_s: int
    max_players: int
    created_at: datetime
    changed_at: datetime
    revision: int = 0
    starts_at: datetime | None = None
    ends_at: datetime | None = None
    closed_at: datetime | None = None
    finished_at: datetime | None = None
    cancelled: bool = False
    previous_code: str | None = None
    rematch_code: str | None = None
    seats: tuple[Seat, ...] = ()
    """Longest seated first."""

    @property
    def rated(self) -> bool:
        return self.start == "together" and self.secret

    @property
    def over(self) -> bool:
        return self.cancelled or self.finished_at is not None

    @property
    def swept_at(self) -> datetime | None:
        """When it is deleted, if nobody played it and no other race names it."""
        played = any(seat.progress for seat in self.seats)
        if not (self.over and self.closed_at) or played or self.previous_code or self.rematch_code:
            return None
        return self.closed_at + UNPLAYED_RACE_LIFE

    @property
    def in_lobby(self) -> bool:
        return self.start == "together" and not self.starts_at and not self.over

    @property
    def takes_players(self) -> bool:
        return not (self.starts_at or self.closed_at or self.over)

    @property
    def is_played_out(self) -> bool:
        """No game is open, and no other will be started."""
        games = [seat.progress for seat in self.seats if seat.progress]
        settled = not self.takes_players or len(games) == self.max_players
        return settled and not self.over and all(game.end_reason for game in games)

    def status(self, now: datetime) -> wire.RaceStatus:
        if self.over:
            return "cancelled" if self.cancelled else "finished"
        if self.in_lobby:
            return "lobby"
        return "countdown" if self.starts_at and now < self.starts_at else "running"

    def version(self, now: datetime) -> int:
        """The end of the countdown is not stored anywhere, but counts as a change."""
        dealt = self.starts_at is not None and self.status(now) != "countdown"
        games = sum(seat.progress.version for seat in self.seats if seat.progress)
        return self.revision + dealt + games

    def seat_of(self, player_id: str | None) -> Seat | None:
        return next((seat for seat in self.seats if seat.player_id == player_id), None)

    def standings(self) -> list[Seat]:
        """Those who have a game, best first. Between equals the seating order stands."""
        ranked = [(_order(seat.progress), seat) for seat in self.seats if seat.progress]
        return [seat for _, seat in sorted(ranked, key=lambda pair: pair[0])]

    def with_seat(self, player_id: str, **changes: object) -> "Race":
        seats = [
            replace(seat, **changes) if seat.player_id == player_id else seat for seat in self.seats
        ]
        return replace(self, seats=tuple(seats))

    def with_a_host(self) -> "Race":
        """A host who has left hands over to the longest seated, once there is anyone."""
        staying = [seat.player_id for seat in self.seats if not seat.gone]
        if self.over or not staying or self.host_id in staying:
            return self
        return replace(self, host_id=staying[0])

    def with_game(self, game: Game) -> "Race":
        return self.with_seat(game.player_id, progress=Progress.of(game))


def _order(game: Progress) -> tuple[int, int, int, float]:
    finished = game.game_finished_at.timestamp() if game.game_finished_at else float("inf")
    return -game.cleared, game.elapsed_ms, game.moves, finished
