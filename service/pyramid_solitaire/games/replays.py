"""Ended and revealed games, for anyone to play through and to learn from."""

from cachetools import LRUCache

from pyramid_solitaire import solver, wire
from pyramid_solitaire.deals.solver_pool import SolverPool
from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.logs import standing_log, standing_moves
from pyramid_solitaire.games.store import GameStore
from pyramid_solitaire.games.view import game_status
from pyramid_solitaire.players.roster import read_player
from pyramid_solitaire.store.database import Database
from pyramid_solitaire.wire.errors import NotFoundError, NotRevealedError


class Replays:
    def __init__(self, database: Database, store: GameStore, pool: SolverPool) -> None:
        self._database = database
        self._store = store
        self._pool = pool
        self._reviews: LRUCache[str, wire.Review] = LRUCache(512)

    async def replay(self, game_id: str) -> wire.Replay:
        game = await self._public(game_id)
        return wire.Replay(
            seed=game.seed,
            deck=game.deck,
            passes=game.passes,
            player=await read_player(self._database, game.player_id),
            log=[wire.LoggedMove(*entry) for entry in standing_log(game.log)],
            id=game.id,
            kind=game.kind.name,
            status=game_status(game.end_reason, dealt=True),
            end_reason=game.end_reason,
            assisted=game.assisted,
            cleared=game.position.cleared,
            moves=game.moves,
            elapsed_ms=game.elapsed_ms,
            finished_at=wire.timestamp_or_none(game.finished_at),
        )

    async def review(self, game_id: str) -> wire.Review:
        game = await self._public(game_id)
        review = self._reviews.get(game.id)
        if review is None:
            found = await self._pool.run(solver.review, game.dealt, standing_moves(game.log))
            solution = None if found.solution is None else list(found.solution)
            review = self._reviews[game.id] = wire.Review(
                found.verdict, found.losing_move, solution
            )
        return review

    async def _public(self, game_id: str) -> Game:
        game = await self._store.find(game_id)
        if game is None:
            raise NotFoundError("There is no such game")
        if not game.end_reason:
            raise NotRevealedError("This game has not ended yet")
        if not game.revealed:
            until = "its race is finished" if game.race_code else "its date is over for everyone"
            raise NotRevealedError(f"This game's deal stays secret until {until}")
        return game
