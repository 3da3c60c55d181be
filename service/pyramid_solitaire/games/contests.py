"""All that games know of races: a game may belong to a contest, which is locked before it."""

from collections.abc import Awaitable, Callable
from typing import Protocol, TypeAlias

from pyramid_solitaire.games.game import Game
from pyramid_solitaire.infra.postgres.database import Transaction


class Contest(Protocol):
    async def end_game(self, game: Game) -> Game:
        """Records one of its games, locked and just ended, with all that follows from that."""


LockContest: TypeAlias = Callable[[Transaction, Game], Awaitable[Contest]]
"""Locks the contest that a game belongs to."""
