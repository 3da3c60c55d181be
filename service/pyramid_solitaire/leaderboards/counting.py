"""Everything that an ended game counts towards, in the transaction that ends it."""

from collections.abc import Sequence
from dataclasses import dataclass

from pyramid_solitaire.games.endings import GameEnded
from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.postgres.database import Transaction
from pyramid_solitaire.leaderboards.profile_changes import mark_quick_winners
from pyramid_solitaire.leaderboards.scoring import Scoring
from pyramid_solitaire.leaderboards.stats.store import count_games


@dataclass
class GameCounter:
    scoring: Scoring
    clock: Clock
    bot_win_s: float

    async def count(self, tx: Transaction, ended: Sequence[GameEnded]) -> None:
        # Statistics go first, since the streak board shows the streaks that they work out.
        await count_games(self.scoring.kinds, self.clock, tx, ended)
        await self.scoring.score_games(tx, ended)
        await mark_quick_winners(self.bot_win_s, tx, ended)
