"""Decides every change to a game. REST, the socket and the deadlines all come here."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from pyramid_solitaire.clock import Clock
from pyramid_solitaire.games.appends import Appends
from pyramid_solitaire.games.endings import Endings
from pyramid_solitaire.games.game import MAX_LOG_ENTRIES, Game
from pyramid_solitaire.games.results import Results
from pyramid_solitaire.games.sessions import Sessions
from pyramid_solitaire.games.store import GameStore, no_such_game
from pyramid_solitaire.games.view import game_view, is_dealt
from pyramid_solitaire.leaderboards.entries import lock_entrants
from pyramid_solitaire.metrics import MOVES
from pyramid_solitaire.mint import is_id
from pyramid_solitaire.races.course import Course
from pyramid_solitaire.races.store import RaceStore
from pyramid_solitaire.rules import UNDO, IllegalMoveError, Move
from pyramid_solitaire.store.database import Database
from pyramid_solitaire.wire.errors import (
    GameOverError,
    LimitReachedError,
    NotAllowedError,
    NotFoundError,
    NotStartedError,
    StaleVersionError,
)


@dataclass
class Referee:
    database: Database
    games: GameStore
    sessions: Sessions
    appends: Appends
    endings: Endings
    results: Results
    races: RaceStore
    course: Course
    clock: Clock

    async def move(self, player_id: str, game_id: str, move: Move, version: int) -> Game:
        """Answers only what Postgres has committed."""
        now = self.clock()
        game = self.sessions.held(game_id)
        if game is None or game.version < version:
            game = await self._catch_up(player_id, game_id, version)
        if game.player_id != player_id:
            raise no_such_game()
        if game.takes_move(version, now) and (move != UNDO or game.kind == "practice"):
            try:
                after = game.play(move, now)
            except IllegalMoveError:
                pass
            else:
                if not after.end_reason:
                    if await self.appends.append(after):
                        return after
                elif not after.race_code and (ended := await self.endings.end(after)):
                    return ended
        # Resends and refusals are judged on the locked row, never on a cache's word.
        return await self._change(game, now, lambda stored: _judge(stored, move, version, now))

    async def resign(self, player_id: str, game_id: str) -> Game:
        now = self.clock()
        game = await self.games.read_own(player_id, game_id)
        return await self._change(game, now, lambda stored: stored.resign(now))

    async def mark_assisted(self, game: Game) -> None:
        now = self.clock()

        def assist(stored: Game) -> Game:
            refuse_if_ended(stored, now)
            return stored if stored.assisted else stored.revise(assisted=True)

        await self._change(game, now, assist)

    async def settle(self, game: Game) -> Game:
        """Ends a game whose time is up, without waiting for the deadline to be claimed."""
        now = self.clock()
        return (
            await self._change(game, now, lambda stored: stored) if game.is_overdue(now) else game
        )

    async def meet_deadline(self, game_id: str) -> None:
        with suppress(NotFoundError):
            if not (game := await self.games.find(game_id)):
                return
            if not game.unplayed and game.is_overdue(self.clock()):
                await self.settle(game)
                return
            async with self.database.transaction() as tx:
                game = await self.games.lock(tx, game_id)
                if game.unplayed and game.due_at and self.clock() >= game.due_at:
                    await self.games.delete(tx, [game_id])
                else:
                    await self.games.save(tx, game)  # Moves have put its deadline off.

    async def _catch_up(self, player_id: str, game_id: str, version: int) -> Game:
        live = await self.sessions.fetch(game_id) if is_id(game_id) else None
        if live and live.version >= version:
            return live
        return await self.games.read_own(player_id, game_id)

    async def _change(self, known: Game, now: datetime, change: Callable[[Game], Game]) -> Game:
        async with self.database.transaction() as tx:
            race = await self.races.lock(tx, known.race_code) if known.race_code else None
            before = await self.games.lock(tx, known.id)
            self.sessions.remember(before)
            overdue = before.is_overdue(now)
            game = before.time_out() if overdue else change(before)
            if len(game.log) > len(before.log):
                tx.after_commit(MOVES.inc)
            if game is before:
                return game
            if not game.end_reason:
                await self.games.save(tx, game)
            elif race:
                ended_at = self.clock()
                after, game = await self.course.game_ended(tx, race, game, ended_at)
                await self.races.save(tx, race, after, ended_at)
            else:
                entrants = await lock_entrants(tx, [game.player_id])
                [game] = await self.results.record(tx, [game], entrants)
        # The timeout is committed first, so that refusing the late change cannot roll it back.
        return change(game) if overdue else game


def refuse_if_ended(game: Game, now: datetime) -> None:
    if game.end_reason:
        raise GameOverError(f"This game has ended: {game.end_reason}", game_view(game, now))


def _judge(game: Game, move: Move, version: int, now: datetime) -> Game:
    if game.has_accepted(move, version):
        return game
    if move == UNDO and game.kind != "practice":
        raise NotAllowedError(f"Undo is for practice, and this is a {game.kind} game")
    refuse_if_ended(game, now)
    if not is_dealt(game, now):
        raise NotStartedError("The countdown is still running", game_view(game, now))
    if version != game.version:
        raise StaleVersionError(
            f"The move was made on version {version}, but the game is at version {game.version}",
            game_view(game, now),
        )
    if game.version >= MAX_LOG_ENTRIES:
        raise LimitReachedError(f"A game has at most {MAX_LOG_ENTRIES:,} moves and undos")
    return game.play(move, max(now, game.started_at))
