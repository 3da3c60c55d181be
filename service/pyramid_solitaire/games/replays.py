"""Replays, solver reviews and analyses of ended games."""

from collections.abc import Awaitable, Callable

from pyramid_solitaire import solver, wire
from pyramid_solitaire.computer.analysis import Analysis, analyse
from pyramid_solitaire.games.deals.solver_pool import SolverCache, SolverPool
from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.move_log import net_entries, net_moves
from pyramid_solitaire.games.store import GameStore
from pyramid_solitaire.games.view import game_status
from pyramid_solitaire.games.voiding import is_voided
from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.players.store import read_player
from pyramid_solitaire.wire.errors import NotFoundError, NotRevealedError


class Replays:
    def __init__(
        self,
        database: Database,
        store: GameStore,
        pool: SolverPool,
        find_house_game: Callable[[str], Awaitable[tuple[Game, wire.Player] | None]],
    ) -> None:
        """`find_house_game` looks up a game that the computer played in a race, by its id."""
        self._database = database
        self._store = store
        self._reviews = SolverCache[solver.Review](pool, 512)
        self._analyses = SolverCache[Analysis](pool, 512)
        self._find_house_game = find_house_game

    async def replay(self, game_id: str) -> wire.Replay:
        game, house_player = await self._find(game_id)
        require_revealed(game)
        return wire.Replay(
            seed=game.seed,
            deck=game.deck,
            passes=game.passes,
            player=house_player or await read_player(self._database, game.player_id),
            log=[wire.LoggedMove(*entry) for entry in net_entries(game.log)],
            id=game.id,
            kind=game.kind.name,
            status=game_status(game.end_reason, dealt=True),
            end_reason=game.end_reason,
            assisted=game.assisted,
            cleared=game.position.cleared,
            moves=game.moves,
            elapsed_ms=game.elapsed_ms,
            finished_at=wire.timestamp_or_none(game.finished_at),
            difficulty=game.difficulty,
            racer_type="house" if house_player else "player",
            offline=game.offline,
            voided=await is_voided(self._database, game.id),
        )

    async def review(self, game_id: str) -> wire.Review:
        game, _ = await self._find(game_id)
        require_revealed(game)
        found = await self._reviews.get(
            game.id, solver.review, game.initial_position, net_moves(game.log)
        )
        solution = None if found.solution is None else list(found.solution)
        return wire.Review(found.verdict, found.losing_move, solution)

    async def analysis(self, game_id: str, viewer_id: str | None) -> wire.Analysis:
        """Shows only cards that the player saw, so the player need not wait for the reveal."""
        game, _ = await self._find(game_id)
        if not (game.end_reason and game.player_id == viewer_id):
            require_revealed(game)
        found = await self._analyses.get(
            game.id, analyse, game.initial_position, net_moves(game.log)
        )
        decisions = [wire.Decision(*decision) for decision in found.decisions]
        return wire.Analysis(decisions, found.accuracy, found.outcome)

    async def _find(self, game_id: str) -> tuple[Game, wire.Player | None]:
        if game := await self._store.find(game_id):
            return game, None
        if found := await self._find_house_game(game_id):
            return found
        raise NotFoundError("There is no such game")


def require_revealed(game: Game) -> None:
    if not game.end_reason:
        raise NotRevealedError("This game has not ended yet")
    if not game.revealed:
        until = "its race is finished" if game.race_code else "its date is over for everyone"
        raise NotRevealedError(f"This game's deal stays secret until {until}")
