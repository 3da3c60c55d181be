"""Serves one socket: replies in order, and pushes between them."""

import asyncio
from typing import Any

import msgspec
from litestar import WebSocket, websocket

from pyramid_solitaire.api import limits
from pyramid_solitaire.api.calls import address_of, origin_of, services_of
from pyramid_solitaire.api.forms import Choices
from pyramid_solitaire.api.problems import problem_for
from pyramid_solitaire.api.services import Services
from pyramid_solitaire.api.socket.budget import Budget
from pyramid_solitaire.api.socket.conversation import Conversation
from pyramid_solitaire.api.socket.frames import id_of, read_frame
from pyramid_solitaire.api.socket.watches import EventsWatch, Watch
from pyramid_solitaire.infra.metrics import SOCKETS
from pyramid_solitaire.infra.server.channel import Channel
from pyramid_solitaire.wire.errors import RateLimitedError, RefusalError
from pyramid_solitaire.wire.socket import ErrorMessage, FromClient

HELLO_WITHIN_S = 10.0
REST_S = 0.5
"""After a message is refused for its rate. Every message gets a reply, so a flood has to wait."""

BAD_TOKEN = (4401, "The token is unknown or was revoked")
NO_HELLO = (4408, "No hello")
TRY_LATER = (1013, "Too many sockets")

_encode = msgspec.json.Encoder().encode


class MessageLoop:
    def __init__(
        self,
        channel: Channel,
        parts: Services,
        address: str,
        origin: str,
        sub_path: str,
        choices: Choices,
    ) -> None:
        self._channel = channel
        self._sub_path = sub_path
        self._choices = choices
        self._budget = Budget(parts.limiter, address)
        self._conversation = Conversation(
            parts,
            self._budget,
            origin,
            self._changed,
            on_revoked=lambda: self._hang_up(BAD_TOKEN),
            on_turned_away=lambda: self._hang_up(TRY_LATER),
        )
        self._changes: dict[Watch, None] = {}
        self._answering = False
        """Pushes wait meanwhile, so that none overtakes a reply that has an older snapshot."""
        self._closing: tuple[int, str] | None = None
        self._closer: asyncio.Task[None] | None = None

    async def run(self) -> None:
        channel, conversation = self._channel, self._conversation
        channel.on_drained(self._flush)
        deadline = asyncio.get_running_loop().call_later(HELLO_WITHIN_S, self._check_hello)
        try:
            while (frame := await channel.receive()) is not None:
                if self._closing:
                    continue
                self._answering, too_fast = True, False
                try:
                    message = self._read(frame)
                    reply = await conversation.answer(message)
                    reply.reply_to = message.id
                except Exception as error:
                    reply = ErrorMessage(
                        reply_to=id_of(frame), error=problem_for(error, self._sub_path)
                    )
                    too_fast = isinstance(error, RateLimitedError)
                channel.send(_encode(reply))
                self._answering = False
                if self._changes or self._closing:
                    self._flush()
                if too_fast:
                    await channel.rest(REST_S)
        finally:
            channel.on_drained(None)
            deadline.cancel()
            conversation.end()
            if self._closer:
                self._closer.cancel()

    def _read(self, frame: str | bytes) -> FromClient:
        try:
            return read_frame(frame, self._choices)
        except RefusalError:
            self._budget.charge_message()
            raise

    def _changed(self, watch: Watch) -> None:
        self._changes[watch] = None
        self._flush()

    def _check_hello(self) -> None:
        if not self._conversation.greeted:
            self._hang_up(NO_HELLO)

    def _hang_up(self, why: tuple[int, str]) -> None:
        self._closing = why
        self._flush()

    def _flush(self) -> None:
        if self._answering:
            return
        if self._closing:
            self._closer = self._closer or asyncio.create_task(self._channel.close(*self._closing))
            return
        while self._changes and self._channel.writable:
            watch = next(iter(self._changes))
            del self._changes[watch]
            if watch in self._conversation.watches.values() and (news := watch.news()):
                self._channel.send(_encode(news))
                if isinstance(watch, EventsWatch):
                    self._changes[watch] = None


@websocket("/ws")
async def serve_socket(socket: WebSocket[Any, Any, Any]) -> None:
    parts = services_of(socket)
    address, sub_path = address_of(socket), socket.app.state.sub_path
    await socket.accept()
    try:
        await parts.limiter.check(limits.NEW_SOCKETS, address)
        parts.limiter.take(limits.SOCKETS_OF_ADDRESS, address)
    except RateLimitedError as error:
        await socket.send_text(_encode(ErrorMessage(error=problem_for(error, sub_path))))
        await socket.close(*TRY_LATER)
        return
    try:
        with SOCKETS.track_inprogress():
            # A task of its own, or each message would wake every layer of middleware above it.
            await asyncio.create_task(
                MessageLoop(
                    Channel(socket.scope),
                    parts,
                    address,
                    origin_of(socket),
                    sub_path,
                    socket.app.state.choices,
                ).run()
            )
    finally:
        parts.limiter.give_back(limits.SOCKETS_OF_ADDRESS, address)
