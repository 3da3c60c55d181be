"""Everything stored about a player."""

from typing import Annotated

from msgspec import Struct

from pyramid_solitaire.wire.fields import CardName, Timestamp, about
from pyramid_solitaire.wire.games import Game, LoggedMove
from pyramid_solitaire.wire.players import Player, Stats, Token
from pyramid_solitaire.wire.races import Race


class ExportedGame(Game):
    """A game with its whole log."""

    deck: Annotated[tuple[CardName, ...] | None, about("Null until the game is revealed.")]
    log: Annotated[list[LoggedMove], about("Every accepted move, `undo` included.")]


class Export(Struct):
    """Everything stored about the player, less what is not yet revealed."""

    player: Player
    created_at: Timestamp
    hidden: Annotated[bool, about("Whether the operator keeps the player off the boards.")]
    stats: Stats
    tokens: list[Token]
    games: list[ExportedGame]
    races: list[Race]
