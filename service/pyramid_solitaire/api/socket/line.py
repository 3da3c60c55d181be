"""Carries one socket's frames: replies in order, and pushes between them."""

import asyncio
from contextlib import suppress
from typing import Any

import msgspec
from litestar import WebSocket, websocket

from pyramid_solitaire.api import limits
from pyramid_solitaire.api.calls import address_of, origin_of, services_of
from pyramid_solitaire.api.problems import problem_for
from pyramid_solitaire.api.socket.conversation import Conversation
from pyramid_solitaire.api.socket.frames import id_of, read_frame
from pyramid_solitaire.api.socket.watches import Watch
from pyramid_solitaire.metrics import SOCKETS
from pyramid_solitaire.wire.errors import RateLimitedError, RefusalError
from pyramid_solitaire.wire.socket import ErrorMessage, FromServer

HELLO_WITHIN_S = 10.0

BAD_TOKEN = (4401, "The token is unknown or was revoked")
NO_HELLO = (4408, "No hello")
TRY_LATER = (1013, "Too many new sockets")

_encode = msgspec.json.Encoder().encode


class Line:
    def __init__(self, socket: WebSocket[Any, Any, Any]) -> None:
        self._send, self._receive = socket.send, socket.receive
        self._conversation = Conversation(
            services_of(socket), origin_of(socket), self._changed, lambda: self._hang_up(BAD_TOKEN)
        )
        # Whoever holds the turn writes, so no push overtakes a reply that has an older snapshot.
        self._turn = asyncio.Lock()
        self._changes: dict[Watch, None] = {}
        self._closing: tuple[int, str] | None = None
        self._closed = False
        self._pusher: asyncio.Task[None] | None = None

    async def run(self) -> None:
        deadline = asyncio.get_running_loop().call_later(HELLO_WITHIN_S, self._check_hello)
        try:
            while not self._closed:
                event = await self._receive()
                if event["type"] != "websocket.receive":
                    break
                async with self._turn:
                    if not self._closing:
                        await self._write(
                            await self._reply(event.get("text") or event.get("bytes") or "")
                        )
                    if self._changes or self._closing:
                        await self._flush()
        finally:
            self._closed = True
            deadline.cancel()
            self._conversation.end()

    async def _reply(self, frame: str | bytes) -> FromServer:
        try:
            try:
                message = read_frame(frame)
            except RefusalError:
                self._conversation.charge_message()
                raise
            reply = await self._conversation.answer(message)
        except Exception as error:
            return ErrorMessage(reply_to=id_of(frame), error=problem_for(error))
        reply.reply_to = message.id
        return reply

    def _changed(self, watch: Watch) -> None:
        self._changes[watch] = None
        self._push_soon()

    def _check_hello(self) -> None:
        if not self._conversation.greeted:
            self._hang_up(NO_HELLO)

    def _hang_up(self, why: tuple[int, str]) -> None:
        self._closing = why
        self._push_soon()

    def _push_soon(self) -> None:
        """Whoever holds the turn flushes before giving it up, so an idle socket needs no task."""
        if not (self._turn.locked() or self._pusher or self._closed):
            self._pusher = asyncio.create_task(self._push())

    async def _push(self) -> None:
        try:
            async with self._turn:
                await self._flush()
        finally:
            self._pusher = None

    async def _flush(self) -> None:
        while self._changes and not (self._closing or self._closed):
            watch = next(iter(self._changes))
            del self._changes[watch]
            if watch in self._conversation.watches.values() and (news := watch.news()):
                await self._write(news)
        if self._closing and not self._closed:
            self._closed = True
            code, reason = self._closing
            with suppress(OSError):
                await self._send({"type": "websocket.close", "code": code, "reason": reason})

    async def _write(self, message: FromServer) -> None:
        try:
            await self._send(
                {"type": "websocket.send", "text": _encode(message).decode(), "bytes": None}
            )
        except (OSError, RuntimeError):  # What servers raise once the other end has gone.
            self._closed = True


@websocket("/ws")
async def serve_socket(socket: WebSocket[Any, Any, Any]) -> None:
    await socket.accept()
    try:
        await services_of(socket).limiter.check(limits.NEW_SOCKETS, address_of(socket))
    except RateLimitedError as error:
        await socket.send_text(_encode(ErrorMessage(error=problem_for(error))))
        await socket.close(*TRY_LATER)
        return
    with SOCKETS.track_inprogress():
        await Line(socket).run()
