"""The messages of the WebSocket."""

from typing import Annotated, TypeAlias

from msgspec import UNSET, Struct, UnsetType

from pyramid_solitaire.wire.fields import (
    Form,
    MoveVersion,
    RaceCode,
    Timestamp,
    TypedId,
    TypedMove,
    about,
)
from pyramid_solitaire.wire.games import Game
from pyramid_solitaire.wire.players import Player
from pyramid_solitaire.wire.problems import Problem
from pyramid_solitaire.wire.races import Race

MessageId: TypeAlias = str | int | UnsetType


class ClientMessage(Form, tag_field="type", kw_only=True):
    id: Annotated[MessageId, about("Comes back as the reply's `reply_to`.", "m1")] = UNSET


class HelloMessage(ClientMessage, tag="hello", kw_only=True):
    """The first message, within 10 s. Without a token the socket can only watch races."""

    token: Annotated[str | None, about("A player's token.")] = None


class MoveMessage(ClientMessage, tag="move", kw_only=True):
    """A move, answered exactly as over REST. Moves may be pipelined."""

    game_id: Annotated[TypedId, about("One of your games.")]
    move: TypedMove
    version: MoveVersion


class WatchMessage(ClientMessage, tag="watch", kw_only=True):
    """Asks for a snapshot of one game or one race, now and on every change."""

    game_id: Annotated[TypedId | None, about("One of your games. Give this or `race_code`.")] = None
    race_code: RaceCode | None = None


class UnwatchMessage(ClientMessage, tag="unwatch", kw_only=True):
    """Ends a watch."""

    game_id: Annotated[TypedId | None, about("One of your games. Give this or `race_code`.")] = None
    race_code: RaceCode | None = None


class PingMessage(ClientMessage, tag="ping", kw_only=True):
    """Asks for the server's time."""


class ServerMessage(Struct, tag_field="type", kw_only=True):
    reply_to: Annotated[
        MessageId, about("The `id` of the message answered; absent on a push.", "m1")
    ] = UNSET


class WelcomeMessage(ServerMessage, tag="welcome", kw_only=True):
    """The reply to `hello`."""

    player: Annotated[Player | None, about("Null without a token.")]
    server_time: Annotated[Timestamp, about("The server's clock.")]


class GameMessage(ServerMessage, tag="game", kw_only=True):
    """The reply to `move` and `watch`, and the push of a watched game."""

    game: Game


class RaceMessage(ServerMessage, tag="race", kw_only=True):
    """The reply to `watch`, and the push of a watched race, at most ten times a second."""

    race: Race


class OkMessage(ServerMessage, tag="ok", kw_only=True):
    """The reply to `unwatch`."""


class PongMessage(ServerMessage, tag="pong", kw_only=True):
    """The reply to `ping`."""

    server_time: Annotated[Timestamp, about("The server's clock.")]


class ErrorMessage(ServerMessage, tag="error", kw_only=True):
    """The reply to anything refused. The socket stays open."""

    error: Problem


FromClient: TypeAlias = HelloMessage | MoveMessage | WatchMessage | UnwatchMessage | PingMessage
FromServer: TypeAlias = (
    WelcomeMessage | GameMessage | RaceMessage | OkMessage | PongMessage | ErrorMessage
)
