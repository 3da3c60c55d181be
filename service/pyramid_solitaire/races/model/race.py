"""A race: one deal, its clock and its entries."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.kinds import RACING
from pyramid_solitaire.races.model.deal import Deal
from pyramid_solitaire.races.model.entry import Entry, Progress
from pyramid_solitaire.races.model.formats import Format
from pyramid_solitaire.races.model.recording import Recording
from pyramid_solitaire.races.model.room import RaceSettings, Room
from pyramid_solitaire.races.model.series import MAX_ROUNDS, Series
from pyramid_solitaire.races.model.status import status_of
from pyramid_solitaire.wire.races import RaceStatus

IDLE_LOBBY_LIFE = timedelta(days=1)
_UNPLAYED_RACE_LIFE = timedelta(days=7)
_PRESENCE_CHECK = timedelta(seconds=2)
_REMATCH_WATCHED_FOR = timedelta(minutes=10)


class Race(Struct, frozen=True, kw_only=True, gc=False):
    code: str
    room: Room
    """Once the room has moved on, its host, title and settings stay here as they last were."""
    series: Series
    round: int = 1
    previous_code: str | None = None
    rematch_code: str | None = None
    revision: int = 0

    deal: Deal
    seed_author_id: str
    """Who chose the deal, and so may see a typed seed before it is played."""

    start: Literal["together", "anytime"]
    created_at: datetime
    changed_at: datetime
    host_acted_at: datetime | None = None
    """Kept only where ready guests can take over from an idle host."""
    scheduled_for: datetime | None = None
    countdown_at: datetime | None = None
    """When the lobby is to count down by itself."""
    starts_at: datetime | None = None
    ends_at: datetime | None = None
    closed_at: datetime | None = None
    finished_at: datetime | None = None
    cancelled: bool = False
    interrupted: bool = False
    """By an outage of the whole service, which leaves the race unrated."""

    entries: tuple[Entry, ...] = ()
    """The real players', in the order in which they joined."""
    recordings: tuple[Recording, ...] = ()
    reserves: tuple[Recording, ...] = ()
    """The computer rivals that a quick race gets if nobody comes."""

    # Its room and series

    @property
    def format(self) -> Format:
        return self.room.format

    @property
    def settings(self) -> RaceSettings:
        return self.room.settings

    @property
    def host_id(self) -> str:
        return self.room.host_id

    @property
    def title(self) -> str | None:
        return self.room.title.text if self.room.title else None

    @property
    def is_current(self) -> bool:
        return self.room.current_code == self.code

    @property
    def latest_code(self) -> str:
        """The series' newest round. A series whose only race was cancelled has just that race."""
        return self.series.race_codes[-1] if self.series.race_codes else self.code

    @property
    def is_last_round(self) -> bool:
        closed_here = self.series.closed and self.code == self.latest_code
        return closed_here or self.round >= (self.settings.rounds or MAX_ROUNDS)

    # Who is in it

    @property
    def racers(self) -> list[Entry]:
        """The entries that hold a seat: all but the removed."""
        return [entry for entry in self.entries if entry.departure != "removed"]

    @property
    def staying_ids(self) -> list[str]:
        """The racers who may go on to the next round, longest seated first."""
        return [
            entry.player_id
            for entry in self.entries
            if not entry.departure and entry.player_id not in self.room.barred
        ]

    @property
    def capacity(self) -> int:
        """The seats that recordings leave for players."""
        return self.settings.max_players - len(self.recordings)

    @property
    def is_full(self) -> bool:
        return len(self.racers) >= self.capacity

    @property
    def ghosts(self) -> tuple[Recording, ...]:
        return tuple(each for each in self.recordings if each.ghost_of)

    @property
    def rival_levels(self) -> tuple[int, ...]:
        return tuple(each.level for each in self.recordings if each.level)

    @property
    def unseated_host_id(self) -> str | None:
        unseated = self.format.keeps_host and not self.racer(self.host_id)
        return self.host_id if unseated else None

    @property
    def audience(self) -> list[str]:
        """The players who get the race's events."""
        return [*(each.player_id for each in self.racers), *filter(None, [self.unseated_host_id])]

    def entry(self, player_id: str | None) -> Entry | None:
        return next((entry for entry in self.entries if entry.player_id == player_id), None)

    def racer(self, player_id: str | None) -> Entry | None:
        entry = self.entry(player_id)
        return entry if entry and entry.departure != "removed" else None

    # How far it has got

    @property
    def time_limit(self) -> timedelta:
        return timedelta(seconds=self.settings.time_limit_s)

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
    def awaits_schedule(self) -> bool:
        return self.in_lobby and self.countdown_at is not None and self.scheduled_for is not None

    @property
    def is_quick_lobby(self) -> bool:
        return self.in_lobby and self.format.is_matchmade

    @property
    def takes_strangers(self) -> bool:
        """A quick race's rematch is for its own racers."""
        return self.is_quick_lobby and not self.previous_code

    @property
    def has_games(self) -> bool:
        return any(entry.progress for entry in self.entries)

    @property
    def has_idle_limit(self) -> bool:
        """True once half the people are done; among bots alone, half of the bots."""
        if not (self.format.has_idle_limit and self.starts_at) or self.over:
            return False
        field = [entry for entry in self.entries if entry.is_person] or self.entries
        done = [entry for entry in field if entry.progress and entry.progress.end_reason]
        return 2 * len(done) >= len(field)

    @property
    def is_played_out(self) -> bool:
        """No game is open, and no other will be started, so the race is ready to finish."""
        if self.over or any(entry.has_open_game or entry.deal_at for entry in self.entries):
            return False
        return not self.takes_players or (self.is_full and all(e.progress for e in self.racers))

    @property
    def delete_at(self) -> datetime | None:
        """When the race is deleted, if nobody played it and it is alone in its room."""
        is_kept = self.has_games or self.previous_code or self.rematch_code
        if is_kept or not (self.over and self.closed_at):
            return None
        return self.closed_at + _UNPLAYED_RACE_LIFE

    def due_at(self, now: datetime) -> datetime | None:
        """The next deadline. A running race has none: it ends with its last game, which has one."""
        if self.awaits_schedule:
            return self.countdown_at
        if self.in_lobby:
            # Rematches and quick races go by who has disconnected, and no request marks that.
            may_start = self.previous_code and len(self.entries) > 1
            if self.is_quick_lobby or (may_start and now < self.changed_at + _REMATCH_WATCHED_FOR):
                return min(filter(None, [now + _PRESENCE_CHECK, self.countdown_at]))
            return self.countdown_at or self.changed_at + IDLE_LOBBY_LIFE
        if self.is_played_out:  # Its last game ended while the operator had it cancelled.
            return now
        return self.ends_at if self.takes_players else self.delete_at

    def status(self, now: datetime) -> RaceStatus:
        return status_of(self, now)

    def version(self, now: datetime) -> int:
        """The end of the countdown is not stored anywhere, but counts as a change."""
        dealt = self.starts_at is not None and self.status(now) != "countdown"
        games = sum(entry.progress.version for entry in self.entries if entry.progress)
        return self.revision + dealt + games

    # Changed copies

    def with_room(self, **changes: object) -> "Race":
        return replace(self, room=replace(self.room, **changes))

    def with_entry(self, player_id: str, **changes: object) -> "Race":
        entries = [
            replace(entry, **changes) if entry.player_id == player_id else entry
            for entry in self.entries
        ]
        return replace(self, entries=tuple(entries))

    def with_game(self, game: Game) -> "Race":
        return self.with_entry(game.player_id, progress=Progress.of(game), deal_at=None)

    def with_recordings(self, recordings: Iterable[Recording]) -> "Race":
        """Raises `revision` by the old recordings' moves, so that `version` cannot fall."""
        gain = sum(len(each.log) + 1 for each in self.recordings) if self.start == "anytime" else 0
        return replace(self, recordings=tuple(recordings), revision=self.revision + gain)

    def in_step_with(self, other: "Race") -> "Race":
        """This race, after `other` has changed what the two share in their room and series."""
        race = self.with_room(current_code=other.room.current_code, barred=other.room.barred)
        return replace(race, series=other.series) if self.series.code == other.series.code else race

    def new_game(self, game_id: str, player_id: str, at: datetime) -> Game:
        return replace(
            Game.deal(game_id, player_id, RACING, self.deal.position, self.deal.seed, at),
            race_code=self.code,
            secret=self.deal.secret,
            revealed=self.finished_at is not None,
            expires_at=at + self.time_limit,
            difficulty=self.deal.difficulty,
        )
