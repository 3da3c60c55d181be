"""Stores that games have ended, and lets the features count them in the same transaction."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.kinds import Kinds
from pyramid_solitaire.games.outcome import Outcome
from pyramid_solitaire.games.records import first_attempts
from pyramid_solitaire.games.store import GameStore
from pyramid_solitaire.metrics import GAMES_ENDED
from pyramid_solitaire.players.entrants import Entrant
from pyramid_solitaire.store.database import Transaction
from pyramid_solitaire.wiring import Features


@dataclass(slots=True)
class GameEnded:
    """Handlers get at most one for each player at a time.

    They get none for a game that counts for nothing: an unplayed one, or a deleted player's.
    """

    outcome: Outcome
    entrant: Entrant


@dataclass
class Endings:
    store: GameStore
    kinds: Kinds
    features: Features

    async def record(
        self,
        tx: Transaction,
        ended: Sequence[Game],
        entrants: Mapping[str, Entrant],
        *,
        in_view: bool = False,
    ) -> list[Game]:
        """Takes locked games that have just ended, and answers them as they are stored.

        One that was played `in_view` of the other tables on its deal is no first attempt.
        """
        first = set() if in_view else await first_attempts(tx, self.kinds, ended)
        games = [
            replace(
                game,
                revealed=game.revealed or game.kind.revealed_at_end,
                first_attempt=game.id in first,
            )
            for game in ended
        ]
        await self.store.save(tx, *games)
        events = []
        for game in games:
            tx.after_commit(GAMES_ENDED.labels(game.kind.name, game.end_reason).inc)
            entrant = entrants[game.player_id]
            if not (game.unplayed or entrant.deleted):
                events.append(GameEnded(Outcome.of(game), entrant))
        await self.features.handle(tx, events)
        return games
