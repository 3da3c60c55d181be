"""Adds ended games to statistics and leaderboards, in the transaction that ends them."""

from collections.abc import Sequence
from dataclasses import dataclass

from pyramid_solitaire.games.endings import GameEnded
from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.postgres.database import Transaction
from pyramid_solitaire.leaderboards.profiles import set_player_fields
from pyramid_solitaire.leaderboards.scoring import Scoring
from pyramid_solitaire.leaderboards.stats.store import count_games


@dataclass
class GameCounter:
    scoring: Scoring
    clock: Clock
    bot_win_s: float
    """Whoever wins a secret deal in less time than this is marked as a bot."""

    async def count(self, tx: Transaction, ended: Sequence[GameEnded]) -> None:
        # Statistics first: they work out the streaks that the streak board ranks.
        await count_games(self.scoring.kinds, self.clock, tx, ended)
        await self.scoring.score_games(tx, ended)
        for event in ended:
            if event.outcome.is_too_quick(self.bot_win_s) and not event.player.bot:
                await set_player_fields(tx, event.player, bot=True)
