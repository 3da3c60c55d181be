"""Serves one socket: replies in order, and pushes between them."""

import asyncio
from typing import Any

import msgspec
from litestar import WebSocket, websocket

from pyramid_solitaire.api import limits
from pyramid_solitaire.api.connections import address_of, origin_of, services_of
from pyramid_solitaire.api.forms import Choices
from pyramid_solitaire.api.problems import problem_for
from pyramid_solitaire.api.services import Services
from pyramid_solitaire.api.socket.conversation import Conversation
from pyramid_solitaire.api.socket.frames import id_of, read_frame
from pyramid_solitaire.api.socket.limits import SocketLimits
from pyramid_solitaire.api.socket.watches import EventsWatch, Watch
from pyramid_solitaire.infra.metrics import SOCKETS
from pyramid_solitaire.infra.server.channel import Channel
from pyramid_solitaire.wire.errors import RateLimitedError, RefusalError
from pyramid_solitaire.wire.socket import ErrorMessage, FromClient

HELLO_WITHIN_S = 10.0
RATE_LIMITED_PAUSE_S = 0.5
"""Reading pauses after a rate-limited message. Each needs a reply, so a flood must be slowed."""

BAD_TOKEN = (4401, "The token is unknown or was revoked")
NO_HELLO = (4408, "No hello")
TRY_LATER = (1013, "Too many sockets")

_encode = msgspec.json.Encoder().encode


class MessageLoop:
    def __init__(
        self,
        channel: Channel,
        services: Services,
        address: str,
        origin: str,
        sub_path: str,
        choices: Choices,
    ) -> None:
        self._channel = channel
        self._sub_path = sub_path
        self._choices = choices
        self._limits = SocketLimits(services.limiter, address)
        self._conversation = Conversation(
            services,
            self._limits,
            origin,
            self._changed,
            on_revoked=lambda: self._close(BAD_TOKEN),
            on_rate_limited=lambda: self._close(TRY_LATER),
        )
        self._changed_watches: dict[Watch, None] = {}
        self._answering = False
        """Pushes are held back meanwhile, so that none overtakes a reply with an older snapshot."""
        self._close_with: tuple[int, str] | None = None
        self._close_task: asyncio.Task[None] | None = None

    async def run(self) -> None:
        channel, conversation = self._channel, self._conversation
        channel.on_drained(self._flush)
        deadline = asyncio.get_running_loop().call_later(HELLO_WITHIN_S, self._check_hello)
        try:
            while (frame := await channel.receive()) is not None:
                if self._close_with:
                    continue
                self._answering, rate_limited = True, False
                try:
                    message = self._read(frame)
                    reply = await conversation.answer(message)
                    reply.reply_to = message.id
                except Exception as error:
                    reply = ErrorMessage(
                        reply_to=id_of(frame), error=problem_for(error, self._sub_path)
                    )
                    rate_limited = isinstance(error, RateLimitedError)
                channel.send(_encode(reply))
                self._answering = False
                if self._changed_watches or self._close_with:
                    self._flush()
                if rate_limited:
                    await channel.rest(RATE_LIMITED_PAUSE_S)
        finally:
            channel.on_drained(None)
            deadline.cancel()
            conversation.end()
            if self._close_task:
                self._close_task.cancel()

    def _read(self, frame: str | bytes) -> FromClient:
        try:
            return read_frame(frame, self._choices)
        except RefusalError:
            self._limits.charge_message()
            raise

    def _changed(self, watch: Watch) -> None:
        self._changed_watches[watch] = None
        self._flush()

    def _check_hello(self) -> None:
        if not self._conversation.said_hello:
            self._close(NO_HELLO)

    def _close(self, code_and_reason: tuple[int, str]) -> None:
        self._close_with = code_and_reason
        self._flush()

    def _flush(self) -> None:
        if self._answering:
            return
        if self._close_with:
            self._close_task = self._close_task or asyncio.create_task(
                self._channel.close(*self._close_with)
            )
            return
        while self._changed_watches and self._channel.writable:
            watch = next(iter(self._changed_watches))
            del self._changed_watches[watch]
            if watch in self._conversation.watches.values() and (push := watch.next_push()):
                self._channel.send(_encode(push))
                if isinstance(watch, EventsWatch):  # More events may be waiting.
                    self._changed_watches[watch] = None


@websocket("/ws")
async def serve_socket(socket: WebSocket[Any, Any, Any]) -> None:
    services = services_of(socket)
    address, sub_path = address_of(socket), socket.app.state.sub_path
    await socket.accept()
    try:
        await services.limiter.check(limits.NEW_SOCKETS, address)
        services.limiter.acquire(limits.SOCKETS_PER_ADDRESS, address)
    except RateLimitedError as error:
        await socket.send_text(_encode(ErrorMessage(error=problem_for(error, sub_path))))
        await socket.close(*TRY_LATER)
        return
    try:
        with SOCKETS.track_inprogress():
            # In its own task, or each message would resume every middleware above this handler.
            await asyncio.create_task(
                MessageLoop(
                    Channel(socket.scope),
                    services,
                    address,
                    origin_of(socket),
                    sub_path,
                    socket.app.state.choices,
                ).run()
            )
    finally:
        services.limiter.release(limits.SOCKETS_PER_ADDRESS, address)
