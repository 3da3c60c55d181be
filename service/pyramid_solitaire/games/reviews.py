"""What the solver and the computer player make of ended games."""

from pyramid_solitaire import solver, wire
from pyramid_solitaire.computer.analysis import Analysis, Decision, analyse
from pyramid_solitaire.computer.reasons import Reason
from pyramid_solitaire.games.deals.solver_pool import SolverCache, SolverPool
from pyramid_solitaire.games.game import Game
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
        found = await self.analyse(game)
        return wire.Analysis(
            [_decision_view(decision) for decision in found.decisions],
            found.accuracy,
            found.outcome,
            tuple(fault.at for fault in found.faults),
            found.final_chance,
        )

    async def analyse(self, game: Game) -> Analysis:
        """For an ended game that the caller may see. Refuses a copy of a live deal."""
        await refuse_if_copied(self._database, game)
        return await self._analyses.get(
            game.id, analyse, game.initial_position, net_moves(game.log)
        )


def reason_view(reason: Reason | None) -> wire.FaultReason | None:
    return wire.FaultReason(*reason) if reason else None


def _decision_view(decision: Decision) -> wire.Decision:
    return wire.Decision(
        decision.at,
        decision.move,
        decision.chance,
        decision.best_move,
        decision.best_chance,
        decision.judgement,
        decision.fatal,
        reason_view(decision.reason),
    )
