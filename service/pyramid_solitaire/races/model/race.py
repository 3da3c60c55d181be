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

IDLE_LIMIT = timedelta(seconds=45)
"""How long a race goes on without a move once someone is waiting for its end."""
IDLE_LOBBY_LIFE = timedelta(days=1)
_UNPLAYED_RACE_LIFE = timedelta(days=7)
_PRESENCE_CHECK = timedelta(seconds=2)
_PRESENCE_CHECKED_FOR = timedelta(seconds=10)
"""Before the idle limit runs out."""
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
    idle_from: datetime | None = None
    """When the idle limit began to apply: at the first ending that leaves someone waiting."""
    long_wait_from: datetime | None = None
    """The `quiet_since` of a silence in which a racer was seen to be disconnected."""
    outages_counted_to: datetime | None = None
    """Its deadlines have been put off for every outage up to this time."""
    closed_at: datetime | None = None
    finished_at: datetime | None = None
    cancelled: bool = False
    interrupted: bool = False
    """By an outage of the whole service, which leaves the race unrated."""
    among_strangers: bool = False
    """Someone came to its room from a public list or a quick match, so it makes no friends."""
    host_may_score: bool = True
    """When it opened, its host had the role that its club asks for a race to give points."""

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
        title = self.room.title
        return title.text if title and not title.withheld else None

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
    def removed_ids(self) -> tuple[str, ...]:
        """The barred, unless they were barred in a later series that anyone could come to host."""
        applies = self.format.keeps_host or self.room.current_code in self.series.race_codes
        return self.room.barred if applies or self.is_current else ()

    @property
    def staying_ids(self) -> list[str]:
        """The racers who may go on to the next round, longest seated first."""
        return [each.player_id for each in self.entries if not (each.has_left or each.removed)]

    @property
    def capacity(self) -> int:
        """The seats that recordings leave for players."""
        return self.settings.max_players - len(self.recordings)

    @property
    def is_full(self) -> bool:
        return len(self.entries) >= self.capacity

    @property
    def ghosts(self) -> tuple[Recording, ...]:
        return tuple(each for each in self.recordings if each.ghost_of)

    @property
    def rival_levels(self) -> tuple[int, ...]:
        return tuple(each.level for each in self.recordings if each.level)

    @property
    def unseated_host_id(self) -> str | None:
        unseated = self.format.keeps_host and not self.entry(self.host_id)
        return self.host_id if unseated else None

    @property
    def audience(self) -> list[str]:
        """The players who get the race's events."""
        return [*(each.player_id for each in self.entries), *filter(None, [self.unseated_host_id])]

    def entry(self, player_id: str | None) -> Entry | None:
        return next((entry for entry in self.entries if entry.player_id == player_id), None)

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
    def is_revealed(self) -> bool:
        """Its seed and games are public. A cancelled race's are once its last game has ended."""
        if self.cancelled:
            return self.has_games and not any(entry.has_open_game for entry in self.entries)
        return self.finished_at is not None

    @property
    def has_games_to_reveal(self) -> bool:
        hidden = (entry.progress and not entry.progress.revealed for entry in self.entries)
        return self.is_revealed and any(hidden)

    @property
    def quiet_since(self) -> datetime | None:
        """While the idle limit applies: when it began to, or else the last move in any game."""
        if not (self.idle_from and self.starts_at) or self.over:
            return None
        games = (each.progress for each in self.entries if each.progress)
        last_move_ms = max((game.last_move_ms for game in games), default=0)
        return max(self.idle_from, self.starts_at + timedelta(milliseconds=last_move_ms))

    @property
    def is_played_out(self) -> bool:
        """No game is open, and no other will be started, so the race is ready to finish."""
        if self.over or any(entry.has_open_game or entry.deal_at for entry in self.entries):
            return False
        return not self.takes_players or (self.is_full and all(e.progress for e in self.entries))

    @property
    def delete_at(self) -> datetime | None:
        """When the race is deleted, if nobody played it and it is alone in its room."""
        is_kept = self.has_games or self.previous_code or self.rematch_code
        if is_kept or not (self.over and self.closed_at):
            return None
        return self.closed_at + _UNPLAYED_RACE_LIFE

    def due_at(self, now: datetime) -> datetime | None:
        """The next deadline. Time limits and last calls are deadlines of the games themselves."""
        if self.awaits_schedule:
            return self.countdown_at
        if self.in_lobby:
            # Rematches and quick races go by who has disconnected, and no request marks that.
            may_start = self.previous_code and len(self.entries) > 1
            if self.is_quick_lobby or (may_start and now < self.changed_at + _REMATCH_WATCHED_FOR):
                return min(filter(None, [now + _PRESENCE_CHECK, self.countdown_at]))
            return self.countdown_at or self.changed_at + IDLE_LOBBY_LIFE
        if self.is_played_out or self.has_games_to_reveal:  # After an operator's change.
            return now
        if since := self.quiet_since:
            limit_at = since + IDLE_LIMIT
            next_check = max(now + _PRESENCE_CHECK, limit_at - _PRESENCE_CHECKED_FOR)
            return min(next_check, limit_at) if now < limit_at else next_check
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

    def with_bars(self, barred: tuple[str, ...]) -> "Race":
        race = self.with_room(barred=barred)
        removed = race.removed_ids
        entries = (replace(each, removed=each.player_id in removed) for each in race.entries)
        return replace(race, entries=tuple(entries))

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
        race = self.with_room(current_code=other.room.current_code)
        if race.series.code == other.series.code:
            race = replace(race, series=other.series)
        host_id = race.host_id if race.is_current else None  # A room never bars its own host.
        return race.with_bars(tuple(each for each in other.room.barred if each != host_id))

    def new_game(self, game_id: str, player_id: str, at: datetime) -> Game:
        return replace(
            Game.deal(game_id, player_id, RACING, self.deal.position, self.deal.seed, at),
            race_code=self.code,
            secret=self.deal.secret,
            revealed=self.is_revealed,
            expires_at=at + self.time_limit,
            difficulty=self.deal.difficulty,
        )
