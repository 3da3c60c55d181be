"""All that games know of races: a game may belong to a contest, which is locked before it."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple, Protocol

from pyramid_solitaire.games.game import Game
from pyramid_solitaire.store.database import Transaction


class Contest(Protocol):
    async def end_game(self, game: Game) -> Game:
        """Records one of its games, locked and just ended, with all that follows from that."""


class Contests(NamedTuple):
    lock: Callable[[Transaction, Game], Awaitable[Contest]]
    """Locks the contest that a game belongs to."""
