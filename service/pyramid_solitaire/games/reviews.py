"""What the solver and the computer player make of ended games."""

from pyramid_solitaire import solver, wire
from pyramid_solitaire.computer.analysis import Analysis, analyse
from pyramid_solitaire.games.deals.solver_pool import SolverCache, SolverPool
from pyramid_solitaire.games.live_deals import refuse_if_copied
from pyramid_solitaire.games.move_log import net_moves
from pyramid_solitaire.games.replays import Replays, require_revealed
from pyramid_solitaire.infra.postgres.database import Database


class Reviews:
    def __init__(self, database: Database, replays: Replays, pool: SolverPool) -> None:
        self._database = database
        self._replays = replays
        self._reviews = SolverCache[solver.Review](pool, 512)
        self._analyses = SolverCache[Analysis](pool, 512)

    async def review(self, game_id: str) -> wire.Review:
        game, _ = await self._replays.find(game_id)
        require_revealed(game)
        await refuse_if_copied(self._database, game)
        found = await self._reviews.get(
            game.id, solver.review, game.initial_position, net_moves(game.log)
        )
        solution = None if found.solution is None else list(found.solution)
        return wire.Review(found.verdict, found.losing_move, solution)

    async def analysis(self, game_id: str, viewer_id: str | None) -> wire.Analysis:
        """Shows only cards that the player saw, so the player need not wait for the reveal."""
        game, _ = await self._replays.find(game_id)
        if not (game.end_reason and game.player_id == viewer_id):
            require_revealed(game)
        await refuse_if_copied(self._database, game)
        found = await self._analyses.get(
            game.id, analyse, game.initial_position, net_moves(game.log)
        )
        decisions = [wire.Decision(*decision) for decision in found.decisions]
        return wire.Analysis(decisions, found.accuracy, found.outcome)
