"""Asks for the socket's short `moved` reply, and turns it back into a whole game."""

import re

from msgspec.structs import replace

from pyramid_client._rules import after_move
from pyramid_client.models import Game, MovedMessage

_MAX_GAMES = 1000
"""Nothing says that a game has been abandoned, so the longest idle ones are forgotten."""

# Only the server knows what an undo brings back, and how to read a move in another notation.
_PREDICTABLE_MOVE = re.compile(r"draw|recycle|K[CDHS]|[A2-9TJQ][CDHS]\+[A2-9TJQ][CDHS]")


class ShortMoves:
    """The open games that one connection has seen, and its moves that may be answered `moved`."""

    def __init__(self) -> None:
        self._games: dict[object, Game] = {}
        self._unanswered: dict[object, tuple[Game, str]] = {}

    def shorten(self, request: dict[str, object], request_id: int) -> dict[str, object]:
        """Adds `short` to a move, if the game after it can be worked out exactly."""
        if request["type"] != "move":
            return request
        game, move = self._games.get(request["game_id"]), str(request["move"])
        if not (game and game.version == request["version"] and _PREDICTABLE_MOVE.fullmatch(move)):
            return request
        self._unanswered[request_id] = game, move
        return {**request, "short": True}

    def game_after(self, moved: MovedMessage) -> Game:
        return after_move(*self._unanswered[moved.reply_to], moved)

    def note_reply(self, request_id: object) -> None:
        self._unanswered.pop(request_id, None)

    def note_game(self, game: Game) -> None:
        self._games.pop(game.id, None)
        if game.status == "playing":
            # A copy, since the caller may change the lists of the game that it is given.
            self._games[game.id] = replace(game, pyramid=[*game.pyramid], waste=[*game.waste])
        if len(self._games) > _MAX_GAMES:
            del self._games[next(iter(self._games))]
