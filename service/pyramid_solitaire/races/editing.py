"""The one way to change a stored race: lock it, apply transitions, and save what they imply."""

from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime

from msgspec.structs import replace

from pyramid_solitaire.games.endings import Endings
from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.outcome import Outcome
from pyramid_solitaire.games.store import GameStore
from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.ids import RandomIds
from pyramid_solitaire.infra.metrics import RACES_FINISHED
from pyramid_solitaire.infra.outages import Outages
from pyramid_solitaire.infra.postgres.database import Database, Transaction
from pyramid_solitaire.leaderboards import club_points
from pyramid_solitaire.leaderboards.scoring import Scoring
from pyramid_solitaire.players.events import EventLog, NewEvent
from pyramid_solitaire.players.locks import LockedPlayer, lock_players
from pyramid_solitaire.players.presence import Presence
from pyramid_solitaire.races import transitions
from pyramid_solitaire.races.meetings import with_forecast
from pyramid_solitaire.races.race import Race, Seat
from pyramid_solitaire.races.ratings import rate_race
from pyramid_solitaire.races.store import RaceStore


@dataclass
class RaceEditor:
    database: Database
    races: RaceStore
    games: GameStore
    endings: Endings
    scoring: Scoring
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

    async def insert(self, tx: Transaction, race: Race) -> Race:
        """Answers the race under a code that was free."""
        while not await self.races.insert(tx, race):
            code = self.ids.race_code()
            series_code = code if race.series_code == race.code else race.series_code
            race = replace(race, code=code, series_code=series_code, latest_code=code)
        return race

    async def lock_race_of(self, tx: Transaction, game: Game) -> "RaceEdit":
        assert game.race_code
        return await self.lock(tx, game.race_code)

    async def lock(self, tx: Transaction, code: str) -> "RaceEdit":
        """The caller saves it."""
        return RaceEdit(self, tx, await self.races.lock(tx, code), self.clock())


class RaceEdit:
    """A locked race. Saving it takes the other locks in order: games, players, event counts."""

    def __init__(self, editor: RaceEditor, tx: Transaction, stored: Race, now: datetime) -> None:
        self.tx = tx
        self.now = now
        self.race = transitions.close_if_due(stored, now)
        self._editor = editor
        self._stored = stored
        self._ended: list[Game] = []
        self._news: list[NewEvent] = []

    def tell(
        self, type: str, player_ids: Collection[str], by_id: str, code: str | None = None
    ) -> None:
        """An event for these players, if the change is committed."""
        self._news.append(NewEvent(type, code or self.race.code, player_ids, by_id))

    async def resign(self, player_id: str) -> None:
        """Gives up the player's game, if they have one open."""
        if seat := self.race.seat_of(player_id):
            await self.give_up(seat)

    async def give_up(self, seat: Seat) -> None:
        """The same, also for a seat that has just been taken away."""
        if seat.progress and not seat.progress.end_reason:
            game = await self._editor.games.lock(self.tx, seat.progress.game_id)
            self._note_ending(game.resign(self.now))

    async def end_game(self, game: Game) -> Game:
        self._note_ending(game)
        return (await self.save())[game.id]

    async def save(self) -> dict[str, Game]:
        """Answers the games that ended or were revealed, as they are stored."""
        await self._finish_for_the_removed()
        self.race = await with_forecast(self.tx, self._stored, self.race, self.now)
        dealt = await self._deal()
        await self._note_absentees()
        if self.race.finished_at and not self._stored.finished_at:
            games = await self._finish()
        else:
            await self._pull_deadlines_in(dealt)
            locked_players = await lock_players(self.tx, [game.player_id for game in self._ended])
            games = await self._record(locked_players)
        self.race = await self._editor.races.save(self.tx, self._stored, self.race, self.now)
        await self._editor.event_log.write(self.tx, [*self._news, *self._own_news(dealt)], self.now)
        return games

    def _note_ending(self, game: Game) -> None:
        self._ended.append(game)
        self._note_if_bot(Outcome.of(game))
        self.race = transitions.end_game(self.race, game, self.now)

    def _note_if_bot(self, outcome: Outcome) -> None:
        if outcome.is_too_quick(self._editor.bot_win_s):
            self.race = self.race.with_seat(outcome.player_id, raced_as_bot=True)

    async def _finish_for_the_removed(self) -> None:
        """A removed racer's game outlasts their seat, and only a finish reveals it."""
        deserted = self.race.cancelled and self._stored.seats and not self.race.seats
        if deserted and await self._editor.games.lock_all_in(self.tx, self.race.code):
            self.race = transitions.finish_if_played_out(
                replace(self.race, cancelled=False), self.now
            )

    async def _note_absentees(self) -> None:
        """Of those whose time has run out with no move, some never saw the cards."""
        idle = [game for game in self._ended if game.end_reason == "timeout" and not game.moves]
        if idle and self.race.rated and self.race.starts_at:
            came = await self._editor.presence.seen_since(self.race.code, self.race.starts_at)
            for player_id in {game.player_id for game in idle} - came:
                self.race = self.race.with_seat(player_id, unrated_reason="absent")

    def _own_news(self, dealt: Sequence[Game]) -> list[NewEvent]:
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

    async def _deal(self) -> list[Game]:
        race, dealt = self.race, []
        for seat in race.seats:
            if at := seat.deal_at:
                game = race.deal_game(self._editor.ids.id(), seat.player_id, at)
                dealt.append(game)
                self.race = self.race.with_game(game).with_seat(
                    seat.player_id, raced_as_bot=seat.bot
                )
        await self._editor.games.insert(self.tx, *dealt)
        return dealt

    async def _pull_deadlines_in(self, dealt: Sequence[Game]) -> None:
        before, race, games = self._stored, self.race, self._editor.games
        hurrying = race.format.hurries(race) and (bool(dealt) or not race.format.hurries(before))
        if not (before.starts_at and race.ends_at and (hurrying or race.ends_at != before.ends_at)):
            return
        ended, changed = {game.id for game in self._ended}, []
        for rival in await games.lock_all_in(self.tx, race.code):
            if not rival.end_reason and rival.id not in ended:
                sooner = rival.ending_by(race.ends_at)
                sooner = sooner.with_idle_limit(self.now) if hurrying else sooner
                changed += [sooner] if sooner is not rival else []
        await games.save(self.tx, *changed)

    async def _record(self, locked_players: Mapping[str, LockedPlayer]) -> dict[str, Game]:
        others_visible = self.race.terms.open_tables
        recorded = await self._editor.endings.record(
            self.tx, self._ended, locked_players, others_visible=others_visible
        )
        return {game.id: game for game in recorded}

    async def _finish(self) -> dict[str, Game]:
        field = await self._editor.games.lock_all_in(self.tx, self.race.code)
        locked_players = await lock_players(self.tx, [game.player_id for game in field])
        recorded = await self._record(locked_players)
        revealed = [recorded.get(game.id, game).revise(revealed=True) for game in field]
        await self._editor.games.save(self.tx, *revealed)
        outcomes = [Outcome.of(game) for game in revealed]
        race, ratings = await rate_race(
            self._editor.outages, self.tx, self.race, outcomes, locked_players
        )
        self.race, gains = race, []
        fair = race.secret and not race.terms.open_tables
        people = sum(seat.is_person and seat.moved for seat in race.seats)
        if (club_id := race.terms.club_id) and fair and people > 1:
            won = race.points()
            scores = {
                seat.progress.game_id: club_points.ClubPoints(
                    id, race.passes, club_id, self.now, won[id]
                )
                for seat in race.seats
                if seat.progress and won[id := seat.player_id] and not locked_players[id].deleted
            }
            gains = await club_points.add_race(self.tx, scores)
        await self._editor.scoring.score_race(self.tx, locked_players, outcomes, ratings, gains)
        self.tx.after_commit(RACES_FINISHED.inc)
        return {game.id: game for game in revealed}
