"""Stores ended games, and updates statistics and leaderboards in the same transaction."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.kinds import Kinds
from pyramid_solitaire.games.outcome import Outcome, count_beaten
from pyramid_solitaire.games.queries import first_attempts
from pyramid_solitaire.games.store import GameStore
from pyramid_solitaire.games.timing import hold_if_suspect
from pyramid_solitaire.infra.metrics import GAMES_ENDED
from pyramid_solitaire.infra.postgres.database import Transaction
from pyramid_solitaire.players.locks import LockedPlayer


@dataclass(slots=True)
class GameEnded:
    """An ended game that counts, which an unplayed game or a deleted player's does not."""

    outcome: Outcome
    player: LockedPlayer


@dataclass
class Endings:
    store: GameStore
    kinds: Kinds
    count: Callable[[Transaction, Sequence[GameEnded]], Awaitable[None]]
    """Adds the games to statistics and leaderboards. Takes at most one game for each player."""
    bot_win_s: float

    async def record(
        self,
        tx: Transaction,
        ended: Sequence[Game],
        locked_players: Mapping[str, LockedPlayer],
        *,
        others_visible: bool = False,
    ) -> list[Game]:
        """Stores locked games that have just ended, and returns them as stored.

        `others_visible` means that their players could watch others play the same deal, so none of
        the games counts as a first attempt.
        """
        first = set() if others_visible else await first_attempts(tx, self.kinds, ended)
        games = [
            replace(
                self._held_if_suspect(game, locked_players[game.player_id]),
                revealed=game.revealed or game.kind.revealed_at_end,
                first_attempt=game.id in first,
                beaten=count_beaten(game) if game.kind.ranked else None,
            )
            for game in ended
        ]
        await self.store.save(tx, *games)
        counted = []
        for game in games:
            tx.after_commit(GAMES_ENDED.labels(game.kind.name, game.end_reason).inc)
            player = locked_players[game.player_id]
            if not (game.unplayed or player.deleted):
                counted.append(GameEnded(Outcome.of(game), player))
        if counted:
            await self.count(tx, counted)
        return games

    def _held_if_suspect(self, game: Game, player: LockedPlayer) -> Game:
        """A race has judged its games already, going by who was a bot at the deal."""
        return game if game.in_race or player.bot else hold_if_suspect(game, self.bot_win_s)
