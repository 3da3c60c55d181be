"""A race and its seats, as they stand. `transitions.py` has the changes."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Literal

from msgspec import Struct
from msgspec.structs import replace

from pyramid_solitaire import wire
from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.kinds import RACING
from pyramid_solitaire.games.outcome import finishing_order
from pyramid_solitaire.games.packing import unpack_deck
from pyramid_solitaire.leaderboards.stats.racing import Experience
from pyramid_solitaire.races.recording import Recording
from pyramid_solitaire.races.status import status_of
from pyramid_solitaire.rules import Passes, Position, Seed, Verdict
from pyramid_solitaire.wire.errors import RaceOverError, RaceStartedError, RefusalError

if TYPE_CHECKING:
    from pyramid_solitaire.races.formats import Format

IDLE_LOBBY_LIFE = timedelta(days=1)
MOST_ROUNDS = 100
"""Even an open-ended series finishes then, which bounds the cost of its standings."""
_UNPLAYED_RACE_LIFE = timedelta(days=7)
_RECHECK = timedelta(seconds=2)
_REMATCH_ATTENTION = timedelta(minutes=10)


class Progress(Struct, frozen=True, gc=False):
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


class Seat(Struct, frozen=True, gc=False):
    player_id: str
    name: str
    bot: bool
    joined_at: datetime
    ready: bool = False
    gone: bool = False
    rating_change: int | None = None
    raced_as_bot: bool | None = None
    """Settled at the deal, or by a win that is too quick. None where release 1.0 dealt."""
    unrated_reason: str | None = None
    """Before the finish, only a reason that cannot be told from the race alone."""
    wants_people: bool = False
    """In a quick race: they would sooner wait than race the computer."""
    experience: Experience = Experience()
    progress: Progress | None = None
    deal_at: datetime | None = None
    """A transition sets this to ask for a game that starts then. Saving the race deals it."""
    recording: Recording | None = None
    """Set only in a `playback.Playback`."""

    @property
    def is_person(self) -> bool:
        return not (self.bot if self.raced_as_bot is None else self.raced_as_bot)

    @property
    def moved(self) -> bool:
        return bool(self.progress and self.progress.moves)

    def counts_for(self, rival: "Seat") -> bool:
        """People are measured against people, and bots against everyone."""
        return self.is_person or not rival.is_person


class Terms(Struct, frozen=True):
    """What a host can set beyond release 1.0's settings. Later rounds inherit it."""

    title: str | None = None
    rounds: int | None = None
    wants_rating: bool = True
    locked: bool = False
    allow_bots: bool = True
    listed: bool = False
    open_tables: bool = False
    barred: tuple[str, ...] = ()
    asked_difficulty: str | None = None
    rivals: tuple[int, ...] = ()
    """The levels of its house rivals."""
    club_id: str | None = None
    title_locked: bool = False
    """The operator has taken the title away."""


class Race(Struct, frozen=True, kw_only=True, gc=False):
    code: str
    format: "Format"
    passes: Passes
    start: Literal["together", "anytime"]
    seed: Seed
    deck: bytes
    secret: bool
    verdict: Verdict
    difficulty: str | None = None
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
    terms: Terms = Terms()
    scheduled_for: datetime | None = None
    countdown_at: datetime | None = None
    """When the lobby is to count down by itself."""
    host_acted_at: datetime | None = None
    """Kept only where the guests can take over."""
    series_code: str
    round: int = 1
    closes_series: bool = False
    latest_code: str
    """The series' newest round that was not cancelled. It is looked up, and not stored."""
    seats: tuple[Seat, ...] = ()
    """The real players', longest seated first."""
    recordings: tuple[Recording, ...] = ()
    reserves: tuple[Recording, ...] = ()
    """The house rivals that a quick race gets if nobody comes."""

    @property
    def room(self) -> int:
        """The seats that recordings leave for players."""
        return self.max_players - len(self.recordings)

    @property
    def ghosts(self) -> tuple[Recording, ...]:
        return tuple(one for one in self.recordings if one.ghost_of)

    @property
    def is_gathering(self) -> bool:
        return self.in_lobby and self.format.gathering is not None

    @property
    def takes_strangers(self) -> bool:
        """A quick race's rematch is for its own racers."""
        return self.is_gathering and not self.previous_code

    @property
    def unrated_reason(self) -> str | None:
        if self.start == "anytime":
            return "anytime"
        if not self.secret:
            return "typed_seed"
        if self.terms.open_tables:
            return "open_tables"
        if not self.terms.wants_rating:
            return "opted_out"
        return "outage" if self.seats and self.seats[0].unrated_reason == "outage" else None

    @property
    def rated(self) -> bool:
        return self.unrated_reason is None

    @property
    def is_last_round(self) -> bool:
        return self.closes_series or self.round >= (self.terms.rounds or MOST_ROUNDS)

    @property
    def awaits_schedule(self) -> bool:
        return self.in_lobby and self.countdown_at is not None and self.scheduled_for is not None

    @property
    def unseated_host_id(self) -> str | None:
        """A host who is in charge without a seat."""
        unseated = self.format.keeps_host and not self.seat_of(self.host_id)
        return self.host_id if unseated else None

    @property
    def audience(self) -> list[str]:
        """Who is told of what happens to it."""
        return [*(seat.player_id for seat in self.seats), *filter(None, [self.unseated_host_id])]

    @property
    def time_limit(self) -> timedelta:
        return timedelta(seconds=self.time_limit_s)

    @property
    def over(self) -> bool:
        return self.cancelled or self.finished_at is not None

    @property
    def takes_players(self) -> bool:
        return not (self.starts_at or self.closed_at or self.over)

    @property
    def in_lobby(self) -> bool:
        return self.start == "together" and self.takes_players

    @property
    def is_played_out(self) -> bool:
        """No game is open, and no other will be started."""
        games = [seat.progress for seat in self.seats if seat.progress]
        settled = not self.takes_players or len(games) == self.room
        return settled and not self.over and all(game.end_reason for game in games)

    @property
    def swept_at(self) -> datetime | None:
        """When it is deleted, if nobody played it and no other race names it."""
        played = any(seat.progress for seat in self.seats)
        if not (self.over and self.closed_at) or played or self.previous_code or self.rematch_code:
            return None
        return self.closed_at + _UNPLAYED_RACE_LIFE

    def due_at(self, now: datetime) -> datetime | None:
        """A race under way has none: it ends with its last game, which has its own deadline."""
        if self.awaits_schedule:
            return self.countdown_at
        if self.in_lobby:
            # Rematches and quick races go by who has disconnected, and no request marks that.
            awaited = self.previous_code and len(self.seats) > 1
            if self.is_gathering or (awaited and now < self.changed_at + _REMATCH_ATTENTION):
                return min(filter(None, [now + _RECHECK, self.countdown_at]))
            return self.countdown_at or self.changed_at + IDLE_LOBBY_LIFE
        return self.ends_at if self.takes_players else self.swept_at

    def status(self, now: datetime) -> wire.RaceStatus:
        return status_of(self, now)

    def version(self, now: datetime) -> int:
        """The end of the countdown is not stored anywhere, but counts as a change."""
        dealt = self.starts_at is not None and self.status(now) != "countdown"
        games = sum(seat.progress.version for seat in self.seats if seat.progress)
        return self.revision + dealt + games

    def interrupted(self) -> "Race":
        """By an outage of the whole service, which leaves it unrated."""
        seats = tuple(replace(seat, unrated_reason="outage") for seat in self.seats)
        return replace(self, seats=seats)

    def seat_of(self, player_id: str | None) -> Seat | None:
        return next((seat for seat in self.seats if seat.player_id == player_id), None)

    def standings(self) -> list[Seat]:
        """Those who have a game, best first. Between equals the seating order stands."""
        ranked = [(_order(seat.progress), seat) for seat in self.seats if seat.progress]
        return [seat for _, seat in sorted(ranked, key=lambda pair: pair[0])]

    def winner(self) -> Seat | None:
        """Coming first is a win only with a card cleared, and against someone who played."""
        first = next(iter(self.standings()), None) if self.finished_at else None
        if not (first and first.progress and first.progress.cleared):
            return None
        field = [seat for seat in self.seats if seat.moved and seat.counts_for(first)]
        return first if len(field) > 1 else None

    def scorers(self) -> list[Seat]:
        """Those who score for the series, best first. A ghost does not."""
        ranked = self.standings() if self.finished_at else []
        return [seat for seat in ranked if not (seat.recording and seat.recording.ghost_of)]

    def points(self) -> dict[str, int]:
        """What each racer with a game scores for the series, once it has finished."""
        ranked = self.scorers()
        return {
            seat.player_id: 1 + below + 2 * (game.end_reason == "cleared") if game.cleared else 0
            for below, seat in enumerate(reversed(ranked))
            if (game := seat.progress)
        }

    def deal_game(self, game_id: str, player_id: str, at: datetime) -> Game:
        position = Position.deal(unpack_deck(self.deck), self.passes)
        return replace(
            Game.deal(game_id, player_id, RACING, position, self.seed, at),
            race_code=self.code,
            secret=self.secret,
            revealed=self.finished_at is not None,
            expires_at=at + self.time_limit,
            difficulty=self.difficulty,
        )

    def with_terms(self, **changes: object) -> "Race":
        return replace(self, terms=replace(self.terms, **changes))

    def with_recordings(self, recordings: Iterable[Recording]) -> "Race":
        """The version counts their games, so it gains the most that the old ones can have had."""
        gain = sum(len(one.log) + 1 for one in self.recordings) if self.start == "anytime" else 0
        race = replace(self, recordings=tuple(recordings), revision=self.revision + gain)
        return race.with_terms(rivals=tuple(one.level for one in race.recordings if one.level))

    def with_seat(self, player_id: str, **changes: object) -> "Race":
        seats = [
            replace(seat, **changes) if seat.player_id == player_id else seat for seat in self.seats
        ]
        return replace(self, seats=tuple(seats))

    def with_game(self, game: Game) -> "Race":
        return self.with_seat(game.player_id, progress=Progress.of(game), deal_at=None)


def race_over(race: Race) -> RaceOverError:
    state = "was cancelled" if race.cancelled else "has finished" if race.over else "is closed"
    return RaceOverError(f"This race {state}")


def too_late(race: Race) -> RefusalError:
    running = not race.over and (race.starts_at or race.takes_players)
    return RaceStartedError("This race has started") if running else race_over(race)


def _order(game: Progress) -> tuple[int, float]:
    finished = game.game_finished_at.timestamp() if game.game_finished_at else float("inf")
    return finishing_order(game.cleared, game.elapsed_ms, game.moves), finished
