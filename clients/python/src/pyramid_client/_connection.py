"""Keeps a WebSocket open: reconnects, says hello, renews watches and resends pending requests."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any, NamedTuple, TypeAlias

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from pyramid_client import errors
from pyramid_client._changes import apply_changes
from pyramid_client._short_moves import ShortMoves
from pyramid_client.models import (
    SERVER_MESSAGES,
    ErrorMessage,
    GameMessage,
    MovedMessage,
    Problem,
    Race,
    RaceChangesMessage,
    RaceMessage,
    ServerMessage,
)
from pyramid_client.retries import Retries, backoff_s, delay_or_raise

log = logging.getLogger("pyramid_client")

Request: TypeAlias = dict[str, object]

_UNAUTHORIZED_CLOSE_CODE = 4401
_MAX_MESSAGE_BYTES = 16 * 1024
_HANDSHAKE_TIMEOUT_S = 20
_TRANSIENT_ERRORS = (OSError, WebSocketException, errors.RetryLaterError)


class Topic(NamedTuple):
    """What is watched: the field `game_id`, `race_code` or `events`, and its value."""

    field: str
    value: str | bool
    tables: bool = False

    def request(self, kind: str) -> Request:
        return {"type": kind, self.field: self.value} | ({"tables": True} if self.tables else {})


EVENTS = Topic("events", True)


class _Envelope(msgspec.Struct):
    type: str


class Connection:
    def __init__(
        self,
        url: str,
        token: str | None,
        retries: Retries,
        options: dict[str, Any],
        on_message: Callable[[ServerMessage], None],
    ) -> None:
        self._url, self._token, self._retries, self._on_message = url, token, retries, on_message
        # Pings detect a dead connection that TCP would keep for many minutes.
        self._options: dict[str, Any] = {"ping_interval": 10, "ping_timeout": 10, **options}
        self._ids = count(1)
        self._websocket: ClientConnection | None = None
        self._pending: dict[int | str | None, tuple[Request, asyncio.Future[ServerMessage]]] = {}
        self._races: dict[str, Race] = {}
        """The last snapshot of each race on this connection. `race_changes` apply to these."""
        self._short_moves = ShortMoves()
        self.watches: set[Topic] = set()
        self.events_after: str | int = 0
        """The event id after which a watch on `EVENTS` resumes."""
        self.opened = asyncio.Event()

    @property
    def connected(self) -> bool:
        return self._websocket is not None

    async def run(self) -> None:
        """Never returns. Raises if the token is refused, or if the first connection fails."""
        failures = 0
        while True:
            try:
                async with connect(self._url, **self._options) as websocket:
                    async with asyncio.timeout(_HANDSHAKE_TIMEOUT_S):
                        await self._handshake(websocket)
                    failures = 0
                    await self._exchange_messages(websocket)
            except _TRANSIENT_ERRORS as error:
                failures += 1
                delay_s = self._reconnect_delay_s(error, failures)
                log.info("The socket is down (%r); reconnecting in %.1f s", error, delay_s)
            await asyncio.sleep(delay_s)

    async def send(self, request: Request) -> ServerMessage:
        """Returns the reply, which may arrive on a later connection."""
        request_id = next(self._ids)
        text = _encode(self._short_moves.shorten(request, request_id), request_id)
        if request["type"] == "unwatch" and not request.get("tables"):
            self._races.pop(str(request.get("race_code")), None)
        reply = asyncio.get_running_loop().create_future()
        self._pending[request_id] = request, reply
        try:
            if self._websocket:
                with suppress(ConnectionClosed):
                    await self._websocket.send(text)
            return _raise_if_error(await reply)
        finally:
            del self._pending[request_id]

    def fail_pending(self, error: BaseException) -> None:
        for _, reply in self._pending.values():
            if not reply.done():
                reply.set_exception(error)

    def watch_request(self, topic: Topic) -> Request:
        request = topic.request("watch")
        if topic == EVENTS:
            request["after"] = self.events_after
        elif topic.field == "race_code" and not topic.tables:
            request["changes"] = True
        return request

    async def _handshake(self, websocket: ClientConnection) -> None:
        async def send(request: Request) -> None:
            request_id = next(self._ids)
            await websocket.send(_encode(request, request_id))
            while True:
                if message := await self._receive(websocket):
                    # The error for too many new sockets replies to no request.
                    _raise_if_error(message)
                    if message.reply_to == request_id:
                        return

        self._races.clear()
        self._short_moves = ShortMoves()
        await send({"type": "hello", "token": self._token})
        for topic in list(self.watches):
            # The game or race may have been deleted meanwhile, or the host has closed its tables.
            with suppress(errors.NotFoundError, errors.ForbiddenError):
                await send(self.watch_request(topic))

    async def _exchange_messages(self, websocket: ClientConnection) -> None:
        # Resending a move is safe: it names its version, and the server applies it once.
        # It is resent without `short`, since the game may have changed meanwhile.
        to_resend = [
            _encode(request, request_id)
            for request_id, (request, reply) in self._pending.items()
            if not reply.done()
        ]
        self._websocket = websocket
        self.opened.set()
        try:
            for text in to_resend:
                await websocket.send(text)
            while True:
                message = await self._receive(websocket)
                if message and message.reply_to in self._pending:
                    reply = self._pending[message.reply_to][1]
                    if not reply.done():
                        reply.set_result(message)
        finally:
            self._websocket = None

    async def _receive(self, websocket: ClientConnection) -> ServerMessage | None:
        text = await websocket.recv()
        try:
            message = self._decode(text)
        except msgspec.DecodeError as error:
            raise errors.PyramidError(f"{self._url} sent an invalid message: {error}") from error
        if isinstance(message, RaceMessage):
            self._races[message.race.code] = message.race
        elif isinstance(message, GameMessage):
            self._short_moves.note_game(message.game)
        if message:
            self._short_moves.note_reply(message.reply_to)
            self._on_message(message)
        return message

    def _decode(self, text: str | bytes) -> ServerMessage | None:
        """Turns `moved` into a `game`, and `race_changes` into a `race`. None means ignore it."""
        model = SERVER_MESSAGES.get(msgspec.json.decode(text, type=_Envelope).type)
        if model is None:  # A later release may add types.
            return None
        message: ServerMessage = msgspec.json.decode(text, type=model)
        if isinstance(message, MovedMessage):
            return GameMessage("game", self._short_moves.game_after(message), message.reply_to)
        if isinstance(message, RaceChangesMessage):
            race = self._races.get(message.race_code)  # None if its watch has ended.
            return RaceMessage("race", apply_changes(race, message)) if race else None
        return message

    def _reconnect_delay_s(self, error: Exception, failures: int) -> float:
        close = error.rcvd if isinstance(error, ConnectionClosed) else None
        if close and close.code == _UNAUTHORIZED_CLOSE_CODE:
            problem = Problem("about:blank", "Unauthorized", 401, "unauthorized", close.reason)
            raise errors.UnauthorizedError(problem) from None
        if self.opened.is_set():
            return backoff_s(self._retries, error, failures)
        # The first connection has limited retries, so that a wrong URL fails soon.
        if not isinstance(error, errors.PyramidError):
            error = errors.UnreachableError(f"No socket at {self._url}: {error!r}")
        return delay_or_raise(self._retries, error, failures)


def _encode(request: Request, request_id: int | str | None) -> str:
    encoded = msgspec.json.encode({**request, "id": request_id})
    if len(encoded) > _MAX_MESSAGE_BYTES:  # The server would close the socket on every resend.
        raise ValueError(f"A message has at most {_MAX_MESSAGE_BYTES:,} bytes")
    return encoded.decode()


def _raise_if_error(message: ServerMessage) -> ServerMessage:
    if isinstance(message, ErrorMessage):
        raise errors.error_for(message.error)
    return message
