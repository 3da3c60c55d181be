"""The one way to change a stored race: lock it, apply the model's rules, and save the result."""

from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime

from msgspec.structs import replace

from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.store import GameStore
from pyramid_solitaire.games.timing import hold_if_suspect
from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.ids import RandomIds
from pyramid_solitaire.infra.outages import Outages, overlaps
from pyramid_solitaire.infra.postgres.database import Database, Queries, Transaction
from pyramid_solitaire.infra.postgres.reads import Read
from pyramid_solitaire.players.events import EventLog, NewEvent
from pyramid_solitaire.players.locks import LockedPlayers
from pyramid_solitaire.players.presence import Presence
from pyramid_solitaire.races.forecast import with_rating_forecast
from pyramid_solitaire.races.model import ending, scoring, waiting
from pyramid_solitaire.races.model.attendance import Attendance
from pyramid_solitaire.races.model.entry import Entry
from pyramid_solitaire.races.model.race import Race
from pyramid_solitaire.races.results import Results
from pyramid_solitaire.races.storage.races import RaceStore


@dataclass
class RaceEditor:
    database: Database
    store: RaceStore
    games: GameStore
    results: Results
    outages: Outages
    presence: Presence
    event_log: EventLog
    ids: RandomIds
    clock: Clock
    bot_win_s: float

    @asynccontextmanager
    async def edit(self, code: str) -> AsyncIterator["RaceEdit"]:
        """In a transaction of its own. Whatever `race` is at the end of the block gets saved."""
        async with self.database.transaction(lock_key=code) as tx:
            edit = await self.lock(tx, code)
            yield edit
            await edit.save()

    @asynccontextmanager
    async def edit_current(self, code: str) -> AsyncIterator["RaceEdit"]:
        """Like `edit`, for the current race of this race's room."""
        async with self.database.transaction(lock_key=code) as tx:
            edit = await self.lock(tx, code)
            if not edit.race.is_current:
                edit = await self.lock(tx, edit.race.room.current_code)
            yield edit
            await edit.save()

    def locked(self, tx: Transaction, code: str) -> Read["RaceEdit"]:
        """The caller saves the edit."""
        return self.store.locked(code).map(lambda race: RaceEdit(self, tx, race, self.clock()))

    async def lock(self, tx: Transaction, code: str) -> "RaceEdit":
        return await tx.read(self.locked(tx, code))

    async def lock_with_game(
        self, tx: Transaction, game: Game
    ) -> tuple["RaceEdit", Game, LockedPlayers]:
        """All that it takes to end a game of a race, unless that game is the last."""
        assert game.race_code
        return await tx.read(
            self.locked(tx, game.race_code),
            self.games.locked(game.id),
            self.store.locked_player_unless_last(game.player_id),
        )

    async def free_code(self, queries: Queries, opener: Read[Entry]) -> tuple[str, Entry]:
        """A code for a new race, and its opener's entry, which the same statement reads."""
        while True:
            code = self.ids.race_code()
            is_taken, entry = await queries.read(self.store.is_taken(code), opener)
            if not is_taken:
                return code, entry


class RaceEdit:
    """A locked race. Saving it takes the other locks in order: games, players, event counts."""

    def __init__(self, editor: RaceEditor, tx: Transaction, stored: Race, now: datetime) -> None:
        self.tx = tx
        self.now = now
        self.race = ending.close_if_due(stored, now)
        self._editor = editor
        self._stored = stored
        self._ended: list[Game] = []
        self._events: list[NewEvent] = []

    def notify(
        self, type: str, player_ids: Collection[str], by_id: str, code: str | None = None
    ) -> None:
        """Sends these players an event, if the change is committed."""
        self._events.append(NewEvent(type, code or self.race.code, player_ids, by_id))

    async def resign(self, player_id: str) -> None:
        """Gives up the player's game, if they have one open."""
        entry = self.race.entry(player_id)
        if entry and entry.progress and entry.has_open_game:
            game = await self.tx.read(self._editor.games.locked(entry.progress.game_id))
            self._note_ending(game.resign(self.now))

    async def end_game(self, game: Game, players: LockedPlayers) -> Game:
        """Saves the race and a locked game of it that has just ended. Returns the stored game."""
        self._note_ending(game)
        return (await self.save(players))[game.id]

    async def allow_for_outages(self) -> bool:
        """Puts the deadlines of the race and its games off by what outages took, if anything."""
        race, editor = self.race, self._editor
        since = race.outages_counted_to or race.starts_at or race.created_at
        if not (outages := await self.tx.read(editor.outages.since(since))):
            return False
        extended = [
            game.revise(expires_at=game.expires_at + lost)
            for game in await self.tx.read(editor.games.locked_in(race.code))
            if (lost := waiting.time_lost(race, outages, game.started_at, game.expires_at))
        ]
        await editor.games.save(self.tx, *extended)
        self.race = waiting.after_outages(race, outages)
        if race.starts_at and extended and overlaps(outages, race.starts_at, self.now):
            self.race = replace(self.race, interrupted=True)
        return True

    async def end_if_idle(self, attendance: Attendance) -> None:
        """Times the open games out if the race's idle limit has run out."""
        checked = waiting.check_idleness(self.race, attendance, self.now)
        if checked.ends_at == self.race.ends_at:
            self.race = checked
            return
        await self.allow_for_outages()
        # Moves do not lock the race, so only the locked games show whether one has just come.
        games = await self.tx.read(self._editor.games.locked_in(self.race.code))
        for game in games:
            self.race = self.race.with_game(game)
        self.race = waiting.check_idleness(self.race, attendance, self.now)
        ends_at = self.race.ends_at
        if ends_at and ends_at <= self.now:
            for game in games:
                self._note_ending(game.ending_by(ends_at).at(self.now))

    async def save(self, players: LockedPlayers | None = None) -> dict[str, Game]:
        """Carries out what the change implies. Returns the games that ended or were revealed.

        `players` are those of the games that ended, if they are locked already.
        """
        editor, tx, stored = self._editor, self.tx, self._stored
        self.race = await with_rating_forecast(tx, stored, self.race, self.now)
        dealt = await self._deal_games()
        await self._note_absentees()
        if self.race.finished_at and not stored.finished_at:
            self.race, games = await editor.results.finish(tx, self.race, self._ended)
        else:
            await self._shorten_deadlines()
            self.race, games = await editor.results.record_games(
                tx, self.race, self._ended, players
            )
        self.race = await editor.store.save(tx, stored, self.race, self.now)
        await editor.event_log.write(tx, [*self._events, *self._status_events(dealt)], self.now)
        self._stored, self._ended, self._events = self.race, [], []
        return {game.id: game for game in games}

    def _note_ending(self, game: Game) -> None:
        if (entry := self.race.entry(game.player_id)) and entry.is_person:
            game = hold_if_suspect(game, self._editor.bot_win_s)
        self._ended.append(game)
        self.race = ending.end_game(self.race, game, self.now)

    async def _deal_games(self) -> list[Game]:
        dealt = []
        for entry in self.race.entries:
            if entry.deal_at:
                game = self.race.new_game(self._editor.ids.id(), entry.player_id, entry.deal_at)
                dealt.append(game)
                self.race = self.race.with_game(game).with_entry(
                    entry.player_id, raced_as_bot=entry.bot
                )
        await self._editor.games.insert(self.tx, *dealt)
        return dealt

    async def _note_absentees(self) -> None:
        """Marks the racers who timed out without ever seeing their cards, so they go unrated."""
        idle = [game for game in self._ended if game.end_reason == "timeout" and not game.moves]
        if idle and scoring.is_rated(self.race) and self.race.starts_at:
            seen = await self._editor.presence.seen_since(self.race.code, self.race.starts_at)
            for player_id in {game.player_id for game in idle} - seen:
                self.race = self.race.with_entry(player_id, unrated_reason="absent")

    async def _shorten_deadlines(self) -> None:
        """Applies a last call, or the host's close, to the games that are still open."""
        before, ends_at, games = self._stored, self.race.ends_at, self._editor.games
        if not (before.starts_at and before.ends_at and ends_at and ends_at < before.ends_at):
            return
        ended_ids = {game.id for game in self._ended}
        locked = await self.tx.read(games.locked_in(self.race.code))
        still_open = (game for game in locked if game.id not in ended_ids)
        await games.save(self.tx, *(game.ending_by(ends_at) for game in still_open))

    def _status_events(self, dealt: Sequence[Game]) -> list[NewEvent]:
        before, race = self._stored, self.race
        if race.over and not before.over:
            type = "race_cancelled" if race.cancelled else "race_finished"
            return [NewEvent(type, race.code, race.audience)]
        if not (dealt and race.starts_at):
            return []
        latecomers = [game.player_id for game in dealt]
        return [
            NewEvent("race_started", race.code, latecomers if before.starts_at else race.audience)
        ]
