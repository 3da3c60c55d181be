"""What a racer or a spectator sees of a race."""

from datetime import datetime
from itertools import count
from typing import Any

from msgspec import Raw, json
from msgspec.structs import replace

from pyramid_solitaire import wire
from pyramid_solitaire.games.view import game_status
from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.players.store import REMOVED_NAME
from pyramid_solitaire.races.model import scoring, starting, waiting
from pyramid_solitaire.races.model.attendance import Attendance, is_connected
from pyramid_solitaire.races.model.entry import Entry
from pyramid_solitaire.races.model.playback import play_back
from pyramid_solitaire.races.model.race import Race
from pyramid_solitaire.races.views.changes import changes_between
from pyramid_solitaire.rules import seed_hash
from pyramid_solitaire.wire.socket import RaceChangesMessage, RaceMessage

_serials = count()


class RaceScene:
    """A race at one moment. What everyone sees is worked out once, however many look."""

    def __init__(self, race: Race, attendance: Attendance, now: datetime) -> None:
        self.race = race
        self.status = status = race.status(now)
        self._serial = self._built_as = next(_serials)
        """Scenes that differ only by moves share `_built_as`."""
        self._changes: dict[int, Raw | None] = {}
        self._encoded_racers: list[Any] = []
        self._dealt = status != "countdown"
        shown, _, self.next_change = play_back(race, now)
        """When a recording next moves."""
        ranked = scoring.ranking(shown) if self._dealt else []
        unranked = [entry for entry in shown.entries if not (self._dealt and entry.progress)]
        entries = [*enumerate(ranked, 1), *((None, entry) for entry in unranked)]
        self._entries = {entry.player_id: entry for _, entry in entries}
        self._starters = starting.possible_starters(race, attendance, now)
        self._points = {score.racer_id: score.points for score in scoring.scores(shown)}
        self._people = sum(entry.is_person for entry in race.entries)
        self._why_unrated = scoring.unrated_reason(race)
        deal, settings, winner = race.deal, race.settings, scoring.winner(race)
        idle_limit = waiting.idle_limit(race, attendance, now)
        self._public = wire.Race(
            code=race.code,
            url="",
            version=shown.version(now),
            passes=deal.passes,
            start=race.start,
            status=status,
            host_id=race.host_id,
            seed=deal.seed if race.is_revealed else None,
            seed_hash=seed_hash(deal.seed) if deal.secret else None,
            verdict=deal.verdict,
            rated=not self._why_unrated,
            time_limit_s=settings.time_limit_s,
            max_players=settings.max_players,
            starts_at=wire.timestamp_or_none(race.starts_at),
            ends_at=wire.timestamp_or_none(race.ends_at),
            closed_at=wire.timestamp_or_none(race.closed_at),
            server_time="",
            players=[
                self._racer(entry, rank, is_connected(attendance, entry.player_id, now), now)
                for rank, entry in entries
            ],
            me=None,
            rematch_code=race.rematch_code,
            can_start=False,
            created_at=wire.timestamp(race.created_at),
            format=race.format.name,
            title=race.title,
            rounds=settings.rounds,
            seated=race.host_id in self._entries,
            scheduled_for=wire.timestamp_or_none(race.scheduled_for),
            locked=settings.locked,
            allow_bots=settings.allow_bots,
            listed=settings.listed,
            open_tables=settings.open_tables,
            takeover_at=wire.timestamp_or_none(starting.takeover_at(race, attendance, now)),
            countdown_at=wire.timestamp_or_none(race.countdown_at),
            last_call_s=settings.last_call_s,
            idle_limit_s=idle_limit.seconds if idle_limit else None,
            idle_ends_at=wire.timestamp_or_none(waiting.idle_ends_at(race, attendance, now)),
            removed_count=len(race.room.barred),
            winner_id=winner.player_id if winner else None,
            series=wire.SeriesRound(
                race.series.code, race.round, settings.rounds, race.latest_code
            ),
            difficulty=deal.difficulty,
            asked_difficulty=settings.difficulty,
            rivals=list(race.rival_levels),
            club_id=race.room.club_id,
            current_code=race.room.current_code,
            gives_club_points=scoring.gives_club_points(race),
        )

    def after_moves(self, race: Race, attendance: Attendance, now: datetime) -> "RaceScene":
        """The scene once open games have moved, if nothing else has changed.

        Most pushes are of this kind, and it takes a fraction of the time of a new scene.
        """
        if self.status != "running" or race.recordings or race.idle_from:
            return RaceScene(race, attendance, now)
        racers = {racer.id: racer for racer in self._public.players}
        ranked = [
            replace(racers.pop(each.player_id), rank=rank, cleared=game.cleared, moves=game.moves)
            for rank, each in enumerate(scoring.ranking(race), 1)
            if (game := each.progress)
        ]
        players = [*ranked, *racers.values()]
        scene = object.__new__(RaceScene)
        scene.__dict__ = self.__dict__ | {"_changes": {}, "_encoded_racers": []}
        scene.race, scene._serial = race, next(_serials)
        scene._public = replace(self._public, version=race.version(now), players=players)
        return scene

    def still_shows(self, race: Race, attendance: Attendance, now: datetime) -> bool:
        """True only if nothing has changed. Before the deal, time alone can change a scene."""
        return (
            race == self.race
            and self.status not in ("lobby", "countdown")
            and not (self.next_change and now >= self.next_change)
            and all(
                racer.connected == is_connected(attendance, racer.id, now)
                for racer in self._public.players
                if racer.racer_type == "player"
            )
        )

    def supersedes(self, old: "RaceScene") -> bool:
        """False if it looks the same, or counts down after the deal, as while the clock is set."""
        if not (self._dealt or old.status in ("lobby", "countdown")):
            return False
        barred, was_barred = self.race.room.barred, old.race.room.barred
        return (self._public, self._starters, barred) != (old._public, old._starters, was_barred)

    def changes_since(self, old: "RaceScene", viewer_id: str | None, clock: Clock) -> Raw | None:
        """A `race_changes` message, or None if this viewer needs the whole race.

        It is encoded once for all who saw the same scene last.
        """
        only_moved = self._built_as == old._built_as
        if not (only_moved or self._own_part(viewer_id) == old._own_part(viewer_id)):
            return None
        if old._serial not in self._changes:
            is_enough = only_moved or self._differs_in_racers_alone(old)
            self._changes[old._serial] = self._encode_changes(old, clock()) if is_enough else None
        return self._changes[old._serial]

    def _own_part(self, viewer_id: str | None) -> object:
        """All that `view` takes from who the viewer is."""
        entry = self._entries.get(viewer_id or "")
        seated = entry and (entry.progress and entry.progress.game_id, entry.wants_people)
        is_author, is_barred = (
            viewer_id == self.race.seed_author_id,
            viewer_id in self.race.room.barred,
        )
        return seated, viewer_id in self._starters, is_author, is_barred

    def _differs_in_racers_alone(self, old: "RaceScene") -> bool:
        race, was = self.race, old._public
        same_deal = (old.race.deal.seed, old.race.recordings) == (race.deal.seed, race.recordings)
        sent_apart = {name: getattr(was, name) for name in ("version", "players", "idle_ends_at")}
        return same_deal and replace(self._public, **sent_apart) == was

    def _encode_changes(self, old: "RaceScene", now: datetime) -> Raw | None:
        was, public = old._public, self._public
        if (lists := changes_between(was.players, public.players)) is None:
            return None
        if public.idle_ends_at != was.idle_ends_at:
            lists["idle_ends_at"] = public.idle_ends_at
        message = RaceChangesMessage(
            race_code=public.code, version=public.version, server_time=wire.timestamp(now), **lists
        )
        return Raw(json.encode(message))

    def view(self, viewer_id: str | None, origin: str, now: datetime) -> wire.Race:
        race, public = self.race, self._public
        players, me, playing = public.players, None, False
        opponents = None
        if entry := self._entries.get(viewer_id or ""):
            me = next(racer for racer in players if racer.id == viewer_id)
            me = replace(me, game_id=entry.progress.game_id if entry.progress else None)
            players = [me if racer.id == viewer_id else racer for racer in players]
            playing = self._dealt and entry.progress is not None
            if race.format.is_matchmade:
                opponents = "people" if entry.wants_people else "any"
        knows_seed = not race.deal.secret and (playing or viewer_id == race.seed_author_id)
        seed = race.deal.seed if knows_seed else public.seed
        return replace(
            public,
            url=f"{origin}/race/{race.code}",
            seed=seed,
            server_time=wire.timestamp(now),
            players=players,
            me=me,
            can_start=viewer_id in self._starters,
            ghosts=[each.game_id for each in race.ghosts] if seed and race.recordings else [],
            opponents=opponents,
            removed=viewer_id in race.room.barred,
        )

    def message(self, viewer_id: str | None, origin: str, now: datetime) -> RaceMessage:
        """The `view` for a socket. Its racers, which are most of it, are encoded once for all."""
        if not self._encoded_racers:
            self._encoded_racers = [Raw(json.encode(racer)) for racer in self._public.players]
        view = self.view(viewer_id, origin, now)
        view.players = [
            racer if racer is view.me else encoded
            for racer, encoded in zip(view.players, self._encoded_racers, strict=True)
        ]
        return RaceMessage(race=view)

    def _racer(self, entry: Entry, rank: int | None, connected: bool, now: datetime) -> wire.Racer:
        game = entry.progress
        racer = wire.Racer(
            id=entry.player_id,
            name=REMOVED_NAME if entry.removed else entry.name,
            bot=entry.bot,
            ready=entry.ready,
            connected=connected,
            status=game_status(game.end_reason, dealt=self._dealt) if game else "waiting",
            cleared=game.cleared if game else 0,
            moves=game.moves if game else 0,
            elapsed_ms=game.elapsed_ms if game and game.end_reason else None,
            rank=rank,
            rating_change=entry.rating_change,
            game_id=game.game_id if game and self.race.is_revealed else None,
            points=self._points.get(entry.player_id),
            provisional=entry.experience.is_provisional(now),
            unrated_reason=self._unrated_reason(entry),
            removed=entry.removed,
        )
        if recording := entry.recording:
            racer.racer_type, racer.level = recording.racer_type, recording.level
            racer.ghost_of, racer.unrated_reason = recording.ghost_of, "recording"
            racer.connected, racer.provisional = True, False
        return racer

    def _unrated_reason(self, entry: Entry) -> str | None:
        race = self.race
        if self._why_unrated or race.over:
            return self._why_unrated or entry.unrated_reason
        if len(race.entries) + len(race.recordings) < 2:
            return "no_rivals"
        alone = len(race.entries) < 2 or (entry.is_person and self._people < 2)
        return "only_bots" if alone else entry.unrated_reason
