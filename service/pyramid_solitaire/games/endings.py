"""Commits the moves that end games outside races, many in one transaction."""

import asyncio
from functools import partial

from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.results import Results
from pyramid_solitaire.games.store import GameStore
from pyramid_solitaire.leaderboards.entries import lock_free_entrants
from pyramid_solitaire.metrics import MOVES
from pyramid_solitaire.store.batches import Batches
from pyramid_solitaire.store.database import Database

_MOST_IN_A_BATCH = 100


class Endings:
    def __init__(self, database: Database, store: GameStore, results: Results) -> None:
        self._database = database
        self._store = store
        self._results = results
        self.batches = Batches(self._commit, _MOST_IN_A_BATCH)

    def end(self, game: Game) -> asyncio.Future[Game | None]:
        """Commits the last move with its result.

        None if the stored game is not the one before it, or if it or its player is locked.
        """
        return self.batches.join(game.player_id, game)

    async def _commit(self, games: list[Game]) -> dict[str, Game]:
        async with self._database.transaction() as tx:
            unchanged = await self._store.lock_before(tx, games)
            entrants = await lock_free_entrants(tx, [game.player_id for game in games])
            games = [game for game in games if game.id in unchanged and game.player_id in entrants]
            recorded = await self._results.record(tx, games, entrants)
            tx.after_commit(partial(MOVES.inc, len(recorded)))
        return {game.player_id: game for game in recorded}
