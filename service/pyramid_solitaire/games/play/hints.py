"""The solver's advice on a game whose kind has hints."""

from dataclasses import dataclass

from pyramid_solitaire import solver, wire
from pyramid_solitaire.games.deals.solver_pool import SolverPool
from pyramid_solitaire.games.live_deals import refuse_if_copied
from pyramid_solitaire.games.move_log import net_moves
from pyramid_solitaire.games.play.moves import refuse_if_ended
from pyramid_solitaire.games.play.referee import Referee
from pyramid_solitaire.games.store import GameStore
from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.wire.errors import NotAllowedError


@dataclass
class Hints:
    database: Database
    games: GameStore
    referee: Referee
    pool: SolverPool
    clock: Clock

    async def hint(self, player_id: str, game_id: str) -> wire.Hint:
        game = await self.games.read_own(player_id, game_id)
        if not game.kind.hints:
            raise NotAllowedError(f"Hints are for practice, and this is a {game.kind.name} game")
        refuse_if_ended(game, self.clock())
        await refuse_if_copied(self.database, game)
        moves = net_moves(game.log)
        # Solve first, so that a game is not marked assisted if the solver is too busy to help.
        advice = await self.pool.run(solver.hint, game.initial_position, moves)
        if not game.assisted:
            await self.referee.mark_assisted(game)
        return wire.Hint(advice.verdict, advice.move, advice.undo_count, game.version)
