"""Everything stored about a player."""

from typing import Annotated

from msgspec import Struct

from pyramid_solitaire.wire.apps import AppRequest
from pyramid_solitaire.wire.clubs import Club
from pyramid_solitaire.wire.events import Event
from pyramid_solitaire.wire.fields import CardName, Timestamp, about
from pyramid_solitaire.wire.games import Game, LoggedMove
from pyramid_solitaire.wire.passkeys import Passkey
from pyramid_solitaire.wire.players import Player, Stats, Token
from pyramid_solitaire.wire.profiles import Report
from pyramid_solitaire.wire.races import Race


class ExportedGame(Game):
    """A game with its whole log."""

    deck: Annotated[tuple[CardName, ...] | None, about("Null until the game is revealed.")]
    log: Annotated[list[LoggedMove], about("Every accepted move, `undo` included.")]


class Export(Struct):
    """Everything stored about the player, except what is not yet revealed."""

    player: Player
    created_at: Annotated[Timestamp, about("When the player was created.")]
    hidden: Annotated[bool, about("Whether the operator keeps the player off the boards.")]
    stats: Stats
    tokens: Annotated[list[Token], about("The player's tokens, without their secrets.")]
    games: Annotated[list[ExportedGame], about("Every game, open or ended.")]
    races: Annotated[list[Race], about("Every race in which the player has a seat or is the host.")]
    events: Annotated[list[Event], about("The events of the last seven days.")] = []
    blocks: Annotated[list[Player], about("The players whom the player has blocked.")] = []
    clubs: Annotated[list[Club], about("The player's clubs.")] = []
    reports: Annotated[list[Report], about("The reports that the player has made.")] = []
    banned: Annotated[bool, about("Whether the operator has banned the player.")] = False
    name_locked: Annotated[bool, about("Whether the operator has set the name.")] = False
    passkeys: Annotated[list[Passkey], about("The player's passkeys.")] = []
    app_requests: Annotated[
        list[AppRequest], about("Answered in the last hour or so, and not yet made into a token.")
    ] = []
    idempotency_keys_used_at: Annotated[
        list[Timestamp], about("For each answer kept for a retry. The service cannot read those.")
    ] = []
    rate_factor: Annotated[int, about("How many times the usual rate limits the player has.")] = 1
