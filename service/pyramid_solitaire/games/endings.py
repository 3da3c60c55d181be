"""Stores that games have ended, and has them counted in the same transaction."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.kinds import Kinds
from pyramid_solitaire.games.outcome import Outcome
from pyramid_solitaire.games.queries import first_attempts
from pyramid_solitaire.games.store import GameStore
from pyramid_solitaire.infra.metrics import GAMES_ENDED
from pyramid_solitaire.infra.postgres.database import Transaction
from pyramid_solitaire.players.locks import LockedPlayer


@dataclass(slots=True)
class GameEnded:
    """A call to `count` has at most one for each player.

    There is none for a game that counts for nothing: an unplayed one, or a deleted player's.
    """

    outcome: Outcome
    entrant: LockedPlayer


@dataclass
class Endings:
    store: GameStore
    kinds: Kinds
    count: Callable[[Transaction, Sequence[GameEnded]], Awaitable[None]]
    """Adds the games to statistics and leaderboards."""

    async def record(
        self,
        tx: Transaction,
        ended: Sequence[Game],
        locked_players: Mapping[str, LockedPlayer],
        *,
        others_visible: bool = False,
    ) -> list[Game]:
        """Takes locked games that have just ended, and answers them as they are stored.

        One that was played `others_visible` of the other tables on its deal is no first attempt.
        """
        first = set() if others_visible else await first_attempts(tx, self.kinds, ended)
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
            entrant = locked_players[game.player_id]
            if not (game.unplayed or entrant.deleted):
                events.append(GameEnded(Outcome.of(game), entrant))
        if events:
            await self.count(tx, events)
        return games
