"""What a racer or a spectator sees of a race."""

from datetime import datetime
from itertools import count

from msgspec import Raw, json
from msgspec.structs import replace

from pyramid_solitaire import wire
from pyramid_solitaire.games.game import RACE_IDLE_LIMIT
from pyramid_solitaire.games.view import game_status
from pyramid_solitaire.players.presence import Attendance, is_connected
from pyramid_solitaire.races.changes import changes_between
from pyramid_solitaire.races.playback import play_back
from pyramid_solitaire.races.race import Race, Seat
from pyramid_solitaire.races.transitions import objection_to_start
from pyramid_solitaire.rules import seed_hash
from pyramid_solitaire.wire.socket import RaceChangesMessage

_serials = count()


class RaceScene:
    """A race at one moment. What everyone sees is worked out once, however many look."""

    def __init__(self, race: Race, attendance: Attendance, now: datetime) -> None:
        self.race = race
        self.status = status = race.status(now)
        self._serial = next(_serials)
        self._changes: dict[int, Raw | None] = {}
        self._dealt = status != "countdown"
        shown, _, self.next_change = play_back(race, now)
        """When a recording moves on."""
        ranked = shown.standings() if self._dealt else []
        unranked = [seat for seat in shown.seats if not (self._dealt and seat.progress)]
        seats = [*enumerate(ranked, 1), *((None, seat) for seat in unranked)]
        self._places = {seat.player_id: (index, seat) for index, (_, seat) in enumerate(seats)}
        self._starters = _starters(race, attendance, now)
        self._points = shown.points()
        self._people = sum(seat.is_person for seat in race.seats)
        terms, winner = race.terms, race.winner()
        self._public = wire.Race(
            code=race.code,
            url="",
            version=shown.version(now),
            passes=race.passes,
            start=race.start,
            status=status,
            host_id=race.host_id,
            seed=race.seed if race.finished_at else None,
            seed_hash=seed_hash(race.seed) if race.secret else None,
            verdict=race.verdict,
            rated=race.rated,
            time_limit_s=race.time_limit_s,
            max_players=race.max_players,
            starts_at=wire.timestamp_or_none(race.starts_at),
            ends_at=wire.timestamp_or_none(race.ends_at),
            closed_at=wire.timestamp_or_none(race.closed_at),
            server_time="",
            players=[
                self._racer(seat, rank, is_connected(attendance, seat.player_id, now), now)
                for rank, seat in seats
            ],
            me=None,
            rematch_code=race.rematch_code,
            can_start=False,
            created_at=wire.timestamp(race.created_at),
            format=race.format.name,
            title=terms.title,
            rounds=terms.rounds,
            seated=race.host_id in self._places,
            scheduled_for=wire.timestamp_or_none(race.scheduled_for),
            locked=terms.locked,
            allow_bots=terms.allow_bots,
            listed=terms.listed,
            open_tables=terms.open_tables,
            takeover_at=wire.timestamp_or_none(race.format.takeover_at(race, attendance, now)),
            countdown_at=wire.timestamp_or_none(race.countdown_at),
            idle_limit_s=RACE_IDLE_LIMIT.seconds if race.format.hurries(race) else None,
            winner_id=winner.player_id if winner else None,
            series=wire.SeriesRound(race.series_code, race.round, terms.rounds, race.latest_code),
            difficulty=race.difficulty,
            asked_difficulty=terms.asked_difficulty,
            rivals=list(terms.rivals),
            club_id=terms.club_id,
        )

    def still_shows(self, race: Race, attendance: Attendance, now: datetime) -> bool:
        """A quick proof that nothing has changed. Before the deal, time alone changes a scene."""
        return (
            race == self.race
            and self._public.status not in ("lobby", "countdown")
            and not (self.next_change and now >= self.next_change)
            and all(
                racer.connected == is_connected(attendance, racer.id, now)
                for racer in self._public.players
                if racer.racer_type == "player"
            )
        )

    def looks_like(self, other: "RaceScene") -> bool:
        return self._public == other._public and self._starters == other._starters

    def changes_since(self, old: "RaceScene", viewer_id: str | None, now: datetime) -> Raw | None:
        """A `race_changes` message, or None if this viewer needs the whole race.

        It is encoded once for all who saw the same scene last.
        """
        if self._own_part(viewer_id) != old._own_part(viewer_id):
            return None
        if old._serial not in self._changes:
            self._changes[old._serial] = self._encode_changes(old, now)
        return self._changes[old._serial]

    def _own_part(self, viewer_id: str | None) -> object:
        """All that `view` takes from who the viewer is."""
        _, seat = self._places.get(viewer_id or "", (0, None))
        seated = seat and (seat.progress and seat.progress.game_id, seat.wants_people)
        return seated, viewer_id in self._starters, viewer_id == self.race.creator_id

    def _encode_changes(self, old: "RaceScene", now: datetime) -> Raw | None:
        was, public = old._public, self._public
        same_deal = (old.race.seed, old.race.recordings) == (self.race.seed, self.race.recordings)
        if not same_deal or replace(public, version=was.version, players=was.players) != was:
            return None
        if (lists := changes_between(was.players, public.players)) is None:
            return None
        message = RaceChangesMessage(
            race_code=public.code, version=public.version, server_time=wire.timestamp(now), **lists
        )
        return Raw(json.encode(message))

    def may_follow(self, other: "RaceScene") -> bool:
        """A race and the clock are set together, but a worker hears of one before the other."""
        return self._dealt or other._public.status in ("lobby", "countdown")

    def view(self, viewer_id: str | None, origin: str, now: datetime) -> wire.Race:
        race, public = self.race, self._public
        players, me, playing = public.players, None, False
        opponents = None
        if viewer_id in self._places:
            index, seat = self._places[viewer_id]
            me = replace(players[index], game_id=seat.progress.game_id if seat.progress else None)
            players = [*players[:index], me, *players[index + 1 :]]
            playing = self._dealt and seat.progress is not None
            if race.format.gathering:
                opponents = "people" if seat.wants_people else "any"
        knows_seed = not race.secret and (playing or viewer_id == race.creator_id)
        seed = race.seed if knows_seed else public.seed
        return replace(
            public,
            url=f"{origin}/race/{race.code}",
            seed=seed,
            server_time=wire.timestamp(now),
            players=players,
            me=me,
            can_start=viewer_id in self._starters,
            ghosts=[one.game_id for one in race.ghosts] if seed and race.recordings else [],
            opponents=opponents,
        )

    def _racer(self, seat: Seat, rank: int | None, connected: bool, now: datetime) -> wire.Racer:
        game = seat.progress
        racer = wire.Racer(
            id=seat.player_id,
            name=seat.name,
            bot=seat.bot,
            ready=seat.ready,
            connected=connected,
            status=game_status(game.end_reason, dealt=self._dealt) if game else "waiting",
            cleared=game.cleared if game else 0,
            moves=game.moves if game else 0,
            elapsed_ms=game.elapsed_ms if game and game.end_reason else None,
            rank=rank,
            rating_change=seat.rating_change,
            game_id=game.game_id if game and self.race.finished_at else None,
            points=self._points.get(seat.player_id),
            provisional=seat.experience.is_provisional(now),
            unrated_reason=self._unrated_reason(seat),
        )
        if recording := seat.recording:
            racer.racer_type, racer.level = recording.racer_type, recording.level
            racer.ghost_of, racer.unrated_reason = recording.ghost_of, "recording"
            racer.connected, racer.provisional = True, False
        return racer

    def _unrated_reason(self, seat: Seat) -> str | None:
        race = self.race
        if not race.rated or race.over:
            return race.unrated_reason or seat.unrated_reason
        if len(race.seats) + len(race.recordings) < 2:
            return "no_rivals"
        alone = len(race.seats) < 2 or (seat.is_person and self._people < 2)
        return "only_bots" if alone else seat.unrated_reason


def _starters(race: Race, attendance: Attendance, now: datetime) -> set[str]:
    """The players for whom `start` would work."""
    if not race.takes_players:
        return set()
    waiting = {seat.player_id for seat in race.seats if not seat.progress}
    if race.in_lobby and race.unseated_host_id:
        waiting.add(race.host_id)
    may = [not objection_to_start(race, attendance, now, by_host=each) for each in (False, True)]
    return {player_id for player_id in waiting if may[player_id == race.host_id]}
