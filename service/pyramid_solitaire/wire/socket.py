"""The messages of the WebSocket."""

from typing import Annotated, TypeAlias

from msgspec import UNSET, Struct, UnsetType

from pyramid_solitaire.wire.events import After, Event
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
from pyramid_solitaire.wire.races import Race, Table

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


WatchedGameId = Annotated[
    TypedId | None, about("One of your games. Give this, `race_code` or `events`.")
]
OfTables = Annotated[bool, about("With `race_code`: its tables. The race is a watch of its own.")]
OfEvents = Annotated[bool, about("Your events: those since `after`, or else from now on.")]


class WatchMessage(ClientMessage, tag="watch", kw_only=True):
    """Asks for a game, a race or its tables, now and on every change; or for your events."""

    game_id: WatchedGameId = None
    race_code: RaceCode | None = None
    tables: OfTables = False
    events: OfEvents = False
    after: After | None = None


class UnwatchMessage(ClientMessage, tag="unwatch", kw_only=True):
    """Ends a watch."""

    game_id: WatchedGameId = None
    race_code: RaceCode | None = None
    tables: OfTables = False
    events: OfEvents = False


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


class TablesMessage(ServerMessage, tag="tables", kw_only=True):
    """The reply to `watch` with `tables`, and the push of them, at most twice a second."""

    race_code: RaceCode
    items: Annotated[list[Table], about("One for each seat, longest seated first.")]


class EventMessage(ServerMessage, tag="event", kw_only=True):
    """The push of one of your events. None is skipped. Without `after`, open invitations lead."""

    event: Event


class OkMessage(ServerMessage, tag="ok", kw_only=True):
    """The reply to `unwatch`, and to `watch` with `events`."""


class PongMessage(ServerMessage, tag="pong", kw_only=True):
    """The reply to `ping`."""

    server_time: Annotated[Timestamp, about("The server's clock.")]


class ErrorMessage(ServerMessage, tag="error", kw_only=True):
    """The reply to anything refused. The socket stays open."""

    error: Problem


FromClient: TypeAlias = HelloMessage | MoveMessage | WatchMessage | UnwatchMessage | PingMessage
FromServer: TypeAlias = (
    WelcomeMessage
    | GameMessage
    | RaceMessage
    | OkMessage
    | PongMessage
    | ErrorMessage
    | TablesMessage
    | EventMessage
)
