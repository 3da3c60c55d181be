"""Keeps a WebSocket up: reconnects, says hello, watches again and resends what has no reply."""

import asyncio
import datetime as dt
import logging
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any, NamedTuple, TypeAlias

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from pyramid_client import errors
from pyramid_client._changes import RaceChanges
from pyramid_client.models import Event, Game, Model, Player, Problem, Race, Table
from pyramid_client.retries import Retries, backoff_s, wait_or_raise

log = logging.getLogger("pyramid_client")

Message: TypeAlias = dict[str, object]

_BAD_TOKEN = 4401
_MOST_BYTES = 16 * 1024
_GREETING_S = 20
_PASSING = (OSError, WebSocketException, errors.RetryLaterError)


class Subject(NamedTuple):
    """What a watch is on: `game_id`, `race_code` or `events`, and its value."""

    field: str
    value: str | bool
    tables: bool = False

    def message(self, kind: str) -> Message:
        return {"type": kind, self.field: self.value} | ({"tables": True} if self.tables else {})


EVENTS = Subject("events", True)


class Frame(Model, frozen=True):
    """Any message of the server's, flat, so that one of an unknown type reads as nothing."""

    type: str
    reply_to: int | str | None = None
    player: Player | None = None
    server_time: dt.datetime | None = None
    game: Game | None = None
    race: Race | None = None
    error: Problem | None = None
    race_code: str | None = None
    items: list[Table] | None = None
    event: Event | None = None
    takes_changes: bool = False


class _Head(Model, frozen=True):
    type: str


_KNOWN = frozenset(("welcome", "game", "race", "tables", "event", "ok", "pong", "error"))


class Connection:
    def __init__(
        self,
        url: str,
        token: str | None,
        retries: Retries,
        options: dict[str, Any],
        on_frame: Callable[[Frame], None],
    ) -> None:
        self._url, self._token, self._retries, self._on_frame = url, token, retries, on_frame
        # Pings find a dead connection that TCP would keep for many minutes.
        self._options: dict[str, Any] = {"ping_interval": 10, "ping_timeout": 10, **options}
        self._ids = count(1)
        self._websocket: ClientConnection | None = None
        self._unanswered: dict[int | str | None, tuple[Message, asyncio.Future[Frame]]] = {}
        self._takes_changes = False
        self._races: dict[str, Race] = {}
        """As this connection last told them, which is what its changes apply to."""
        self.watches: set[Subject] = set()
        self.events_after: str | int = 0
        """Where a watch on `EVENTS` goes on from."""
        self.opened = asyncio.Event()

    @property
    def connected(self) -> bool:
        return self._websocket is not None

    async def run(self) -> None:
        """Ends only by raising: when the token is refused, or the first connection never comes."""
        failures = 0
        while True:
            try:
                async with connect(self._url, **self._options) as websocket:
                    async with asyncio.timeout(_GREETING_S):
                        await self._greet(websocket)
                    failures = 0
                    await self._carry(websocket)
            except _PASSING as error:
                failures += 1
                wait_s = self._wait_s(error, failures)
                log.info("The socket is down (%r); reconnecting in %.1f s", error, wait_s)
            await asyncio.sleep(wait_s)

    async def ask(self, message: Message) -> Frame:
        """The reply, on this connection or a later one."""
        message_id = next(self._ids)
        text = self._text(message, message_id)
        reply = asyncio.get_running_loop().create_future()
        self._unanswered[message_id] = message, reply
        try:
            if self._websocket:
                with suppress(ConnectionClosed):
                    await self._websocket.send(text)
            return _accepted(await reply)
        finally:
            del self._unanswered[message_id]

    def watch_message(self, subject: Subject) -> Message:
        return subject.message("watch") | (
            {"after": self.events_after} if subject == EVENTS else {}
        )

    def _text(self, message: Message, message_id: int | str | None) -> str:
        """For the present connection, whose worker may be of an earlier release than the last."""
        if "race_code" in message and not message.get("tables"):
            if message["type"] == "unwatch":
                self._races.pop(str(message["race_code"]), None)
            elif self._takes_changes:
                message = message | {"changes": True}
        encoded = msgspec.json.encode({**message, "id": message_id})
        if len(encoded) > _MOST_BYTES:  # The server would hang up, on every resend too.
            raise ValueError(f"A message has at most {_MOST_BYTES:,} bytes")
        return encoded.decode()

    async def _greet(self, websocket: ClientConnection) -> None:
        async def ask(message: Message) -> Frame:
            message_id = next(self._ids)
            await websocket.send(self._text(message, message_id))
            while not (frame := await self._read(websocket)) or frame.reply_to != message_id:
                if frame and frame.error:  # Unasked: too many new sockets.
                    _accepted(frame)
            return _accepted(frame)

        self._races.clear()
        self._takes_changes = (await ask({"type": "hello", "token": self._token})).takes_changes
        for subject in list(self.watches):
            # Swept away in the meantime, or tables that the host has closed.
            with suppress(errors.NotFoundError, errors.ForbiddenError):
                await ask(self.watch_message(subject))

    async def _carry(self, websocket: ClientConnection) -> None:
        # Resending a move is safe: it names its version, and the server applies it once.
        waiting = [
            self._text(message, message_id)
            for message_id, (message, reply) in self._unanswered.items()
            if not reply.done()
        ]
        self._websocket = websocket
        self.opened.set()
        try:
            for text in waiting:
                await websocket.send(text)
            while True:
                frame = await self._read(websocket)
                if frame and frame.reply_to in self._unanswered:
                    reply = self._unanswered[frame.reply_to][1]
                    if not reply.done():
                        reply.set_result(frame)
        finally:
            self._websocket = None

    async def _read(self, websocket: ClientConnection) -> Frame | None:
        text = await websocket.recv()
        try:
            frame = self._frame_in(text)
        except msgspec.DecodeError as error:
            raise errors.PyramidError(f"{self._url} sent no frame of this API: {error}") from error
        if frame:
            if frame.race:
                self._races[frame.race.code] = frame.race
            self._on_frame(frame)
        return frame

    def _frame_in(self, text: str | bytes) -> Frame | None:
        kind = msgspec.json.decode(text, type=_Head).type
        if kind == "race_changes":
            changes = msgspec.json.decode(text, type=RaceChanges)
            race = self._races.get(changes.race_code)  # None if its watch has ended.
            return Frame("race", race=changes.applied_to(race)) if race else None
        return msgspec.json.decode(text, type=Frame) if kind in _KNOWN else None

    def _wait_s(self, error: Exception, failures: int) -> float:
        if isinstance(error, ConnectionClosed) and error.rcvd and error.rcvd.code == _BAD_TOKEN:
            problem = Problem("about:blank", "Unauthorized", 401, "unauthorized", error.rcvd.reason)
            raise errors.UnauthorizedError(problem) from None
        if self.opened.is_set():
            return backoff_s(self._retries, error, failures)
        # A wrong URL should fail soon, not be tried for ever.
        if not isinstance(error, errors.PyramidError):
            error = errors.UnreachableError(f"No socket at {self._url}: {error!r}")
        return wait_or_raise(self._retries, error, failures)


def _accepted(frame: Frame) -> Frame:
    if frame.error:
        raise errors.error_for(frame.error)
    return frame
