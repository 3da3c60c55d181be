"""The one way to change a stored race: lock it, apply transitions, and save what they imply."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime

from msgspec.structs import replace

from pyramid_solitaire.clock import Clock
from pyramid_solitaire.games.endings import Endings
from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.kinds import RACING
from pyramid_solitaire.games.outcome import Outcome
from pyramid_solitaire.games.store import GameStore
from pyramid_solitaire.metrics import RACES_FINISHED
from pyramid_solitaire.players.entrants import Entrant, lock_entrants
from pyramid_solitaire.races import transitions
from pyramid_solitaire.races.race import Race
from pyramid_solitaire.races.store import RaceStore
from pyramid_solitaire.random_ids import RandomIds
from pyramid_solitaire.rules import Position
from pyramid_solitaire.stats.store import Rating
from pyramid_solitaire.store.database import Database, Transaction
from pyramid_solitaire.store.packing import unpack_deck
from pyramid_solitaire.wiring import Features


@dataclass(slots=True)
class RaceFinished:
    """It follows the `GameEnded` of the race's last game."""

    race: Race
    """It is saved after the handlers, so one may replace it."""
    outcomes: Sequence[Outcome]
    entrants: Mapping[str, Entrant]
    ratings: Sequence[Rating] = ()
    """Those that it moved. The ratings' handler fills them in."""


@dataclass
class RaceEditor:
    database: Database
    races: RaceStore
    games: GameStore
    endings: Endings
    features: Features
    ids: RandomIds
    clock: Clock

    @asynccontextmanager
    async def edit(self, code: str) -> AsyncIterator["RaceEdit"]:
        """In a transaction of its own. Whatever `race` is at the end of the block gets saved."""
        async with self.database.transaction(about=code) as tx:
            edit = await self._lock(tx, code)
            yield edit
            await edit.save()

    async def lock_contest(self, tx: Transaction, game: Game) -> "RaceEdit":
        assert game.race_code
        return await self._lock(tx, game.race_code)

    async def _lock(self, tx: Transaction, code: str) -> "RaceEdit":
        return RaceEdit(self, tx, await self.races.lock(tx, code), self.clock())


class RaceEdit:
    """A locked race. Saving it takes the other locks, in order: its games, then their players."""

    def __init__(self, editor: RaceEditor, tx: Transaction, stored: Race, now: datetime) -> None:
        self.tx = tx
        self.now = now
        self.race = transitions.close_if_due(stored, now)
        self._editor = editor
        self._stored = stored
        self._ended: list[Game] = []

    async def resign(self, player_id: str) -> None:
        """Gives up the player's game, if they have one open."""
        seat = self.race.seat_of(player_id)
        if seat and seat.progress and not seat.progress.end_reason:
            game = await self._editor.games.lock(self.tx, seat.progress.game_id)
            self._note_ending(game.resign(self.now))

    async def end_game(self, game: Game) -> Game:
        self._note_ending(game)
        return (await self.save())[game.id]

    async def save(self) -> dict[str, Game]:
        """Answers the games that ended or were revealed, as they are stored."""
        await self._deal()
        if self.race.finished_at and not self._stored.finished_at:
            games = await self._finish()
        else:
            await self._pull_deadlines_in()
            entrants = await lock_entrants(self.tx, [game.player_id for game in self._ended])
            games = await self._record(entrants)
        self.race = await self._editor.races.save(self.tx, self._stored, self.race, self.now)
        return games

    def _note_ending(self, game: Game) -> None:
        self._ended.append(game)
        self.race = transitions.end_game(self.race, game, self.now)

    async def _deal(self) -> None:
        race, dealt = self.race, []
        for seat in race.seats:
            if at := seat.deal_at:
                position = Position.deal(unpack_deck(race.deck), race.passes)
                game_id = self._editor.ids.id()
                game = Game.deal(game_id, seat.player_id, RACING, position, race.seed, at)
                game = replace(
                    game, race_code=race.code, secret=race.secret, expires_at=at + race.time_limit
                )
                dealt.append(game)
                self.race = self.race.with_game(game)
        await self._editor.games.insert(self.tx, *dealt)

    async def _pull_deadlines_in(self) -> None:
        ends_at, games = self.race.ends_at, self._editor.games
        if ends_at and self._stored.ends_at and ends_at < self._stored.ends_at:
            ended = {game.id for game in self._ended}
            field = await games.lock_all_in(self.tx, self.race.code)
            rivals = [game for game in field if not game.end_reason and game.id not in ended]
            await games.save(self.tx, *(rival.revise(expires_at=ends_at) for rival in rivals))

    async def _record(self, entrants: Mapping[str, Entrant]) -> dict[str, Game]:
        recorded = await self._editor.endings.record(self.tx, self._ended, entrants)
        return {game.id: game for game in recorded}

    async def _finish(self) -> dict[str, Game]:
        field = await self._editor.games.lock_all_in(self.tx, self.race.code)
        entrants = await lock_entrants(self.tx, [game.player_id for game in field])
        recorded = await self._record(entrants)
        revealed = [recorded.get(game.id, game).revise(revealed=True) for game in field]
        await self._editor.games.save(self.tx, *revealed)
        finished = RaceFinished(self.race, [Outcome.of(game) for game in revealed], entrants)
        await self._editor.features.handle(self.tx, [finished])
        self.race = finished.race
        self.tx.after_commit(RACES_FINISHED.inc)
        return {game.id: game for game in revealed}
