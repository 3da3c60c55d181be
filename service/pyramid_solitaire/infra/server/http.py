"""uvicorn's HTTP protocol, with a bound on what one connection can cost.

uvicorn takes a head of any size, parses all that one read brings, and waits for ever on a client
that stops sending or reading. Here a connection gets one slice parsed in each turn of the loop, and
none while earlier requests wait for their answers.

It also keeps the body of a request that offers HTTP/2. Java's HttpClient and `curl --http2` send
`Upgrade: h2c`. The parser then skips the body, and an empty body would count as `{}`.
"""

import asyncio
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeAlias

import httptools
from uvicorn.protocols.http.flow_control import HIGH_WATER_LIMIT, FlowControl
from uvicorn.protocols.http.httptools_impl import (
    STATUS_LINE,
    HttpToolsProtocol,
    RequestResponseCycle,
)

from pyramid_solitaire.infra.server import heads
from pyramid_solitaire.infra.server.channel import UPGRADE, Channel
from pyramid_solitaire.infra.server.heads import BadRequestError
from pyramid_solitaire.infra.server.websocket import hand_over

SEND_WITHIN_S = 30
"""For the first byte on a new connection, and for a whole request from its first byte."""
READ_WITHIN_S = 60
"""For taking any more of an answer."""
LINGER_S = 5
"""Closing on unread bytes resets a connection, and a client that is still sending would never see
why. So what follows a refusal is thrown away for this long."""
CHECK_EVERY_S: float = 5
"""One timer for each connection keeps all three, so that a request needs none of its own."""

_SLICE_BYTES = 4096

Explain: TypeAlias = Callable[[int, str], tuple[Iterable[tuple[bytes, bytes]], bytes]]
"""Given a refusal's status and cause, gives the headers and the body of its answer."""


class _Flow(FlowControl):
    """Leaves pausing to the protocol. uvicorn resumes after every answer, however many wait."""

    def __init__(self, transport: asyncio.Transport, on_room: Callable[[], None]) -> None:
        super().__init__(transport)
        self._on_room = on_room

    def pause_reading(self) -> None:
        pass

    def resume_reading(self) -> None:
        self._on_room()


class HttpProtocol(HttpToolsProtocol):
    def __init__(self, *, explain: Explain, **options: Any) -> None:
        super().__init__(**options)
        self._explain = explain
        self._unread = bytearray()
        self._next_slice: asyncio.Handle | None = None
        self._head_bytes = 0
        """Parsed since the last head or piece of a body, so that trailers are bounded too."""
        self._expecting = True
        """Whether the client owes the rest of a request, or its first."""
        self._in_head = self._in_body = False
        self._answering: RequestResponseCycle | None = None
        """uvicorn's `cycle` is the last request parsed, which may still be waiting its turn."""
        self._last_words: bytes | None = None
        """Once set, nothing more is parsed. They follow the answers to earlier requests."""
        self._lingering = False
        self._waited_s = self._stalled_s = 0.0
        self._unsent = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.flow = _Flow(transport, self._read_soon)
        self._timer = self.loop.call_later(CHECK_EVERY_S, self._check)

    def connection_lost(self, exc: Exception | None) -> None:
        self._let_go()
        super().connection_lost(exc)

    def _let_go(self) -> None:
        self._timer.cancel()
        self._unset_keepalive_if_required()
        self._unread.clear()
        self._abandon_answer()

    # Reading

    def data_received(self, data: bytes) -> None:
        if self._last_words is not None:
            return
        self._unread += data
        self._read()

    def _read(self) -> None:
        self._next_slice = None
        if self.transport.is_closing():
            return
        if self._unread and not self._backed_up():
            piece = bytes(
                self._unread[: min(_SLICE_BYTES, heads.MAX_HEAD_BYTES - self._head_bytes)]
            )
            del self._unread[: len(piece)]
            try:
                self._parse(piece)
            except BadRequestError as error:
                self._refuse(error)
        if self._unread:
            self.transport.pause_reading()
            if not self._backed_up():
                self._read_soon()
        elif not self.transport.is_closing():
            self.transport.resume_reading()

    def _read_soon(self) -> None:
        if self._unread and not self._next_slice:
            self._next_slice = self.loop.call_soon(self._read)

    def _backed_up(self) -> bool:
        body = self.cycle.body if self._in_body and not self.cycle.response_complete else b""
        return bool(self.pipeline) or len(body) > HIGH_WATER_LIMIT

    def _parse(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        self._expecting = True
        self._head_bytes += len(data)
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserError as error:
            if isinstance(error.__context__, BadRequestError):  # From one of the callbacks below.
                raise error.__context__ from None
            raise BadRequestError(400, "This is not an HTTP request") from None
        except httptools.HttpParserUpgrade as upgrade:
            if self._asks_for_a_socket():
                self._unread.clear()  # A client sends no frame until its handshake is answered.
            elif self._should_upgrade():
                self._unread[:0] = self._head_without_the_offer() + data[upgrade.args[0] :]
                self.parser = httptools.HttpRequestParser(self)
                self.parser.set_dangerous_leniencies(lenient_data_after_close=True)
        heads.check_size(self._head_bytes)

    def _should_upgrade(self) -> bool:
        """True holds the request back from the app."""
        return any(name == b"upgrade" for name, _ in self.headers) and not self._asks_for_a_socket()

    def _asks_for_a_socket(self) -> bool:
        return self.parser.get_method() == b"GET" and self._get_upgrade() == b"websocket"

    def _head_without_the_offer(self) -> bytes:
        version = self.parser.get_http_version().encode()
        first = b"%b %b HTTP/%b" % (self.parser.get_method(), self.url, version)
        headers = [b"%b: %b" % header for header in self.headers if header[0] != b"upgrade"]
        return b"\r\n".join([first, *headers, b"", b""])

    def _become_a_socket(self, headers: list[tuple[bytes, bytes]], channel: Channel) -> None:
        if not self.transport.is_closing():
            self._let_go()
            self.connections.discard(self)
            channel.connections = self.connections
            hand_over(self.transport, headers, channel, channel.max_message_bytes)

    # The parser's callbacks

    def on_message_begin(self) -> None:
        self._expecting = self._in_head = True
        self._waited_s = 0
        super().on_message_begin()

    def on_url(self, url: bytes) -> None:
        super().on_url(url)
        heads.check_url(self.url)

    def on_header(self, name: bytes, value: bytes) -> None:
        if self._in_head:  # uvicorn would add a trailer to the headers, after they were checked.
            super().on_header(name, value)
            heads.check_count(len(self.headers))

    def on_headers_complete(self) -> None:
        heads.check_host(self.headers)
        if self.parser.should_upgrade() and self._asks_for_a_socket():
            upgrade: Any = partial(self._become_a_socket, self.headers)
            self.scope["extensions"] = {UPGRADE: upgrade}
        earlier = self.cycle
        super().on_headers_complete()
        self._in_head, self._in_body, self._head_bytes = False, self.cycle is not earlier, 0

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._expecting = self._in_body = False
        self._head_bytes, self._waited_s = 0, 0
        super().on_message_complete()

    # Answering

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self._answering = cycle
        super()._start_asgi_task(cycle, app)

    def on_response_complete(self) -> None:
        self._answering = None
        super().on_response_complete()
        self._say_last_words()

    def resume_writing(self) -> None:
        self._stalled_s = 0
        super().resume_writing()

    def _abandon_answer(self) -> None:
        """The app is told that the client has gone, and what it sends is dropped."""
        if cycle := self._answering:
            cycle.disconnected, cycle.waiting_for_100_continue = True, False
            cycle.message_event.set()
            self._answering = None

    def _refuse(self, error: BadRequestError) -> None:
        answered = False
        if self._in_body and self.pipeline:
            self.pipeline.popleft()
        elif self._in_body:
            answered = self.cycle.response_started
            self._abandon_answer()
        self._hang_up(b"" if answered else self._answer_to(error))

    def _answer_to(self, error: BadRequestError) -> bytes:
        own, body = self._explain(error.status, str(error))
        ending = [(b"content-length", b"%d" % len(body)), (b"connection", b"close")]
        headers = [
            b"%b: %b\r\n" % each for each in (*self.server_state.default_headers, *own, *ending)
        ]
        return b"".join([STATUS_LINE[error.status], *headers, b"\r\n", body])

    def _hang_up(self, last_words: bytes) -> None:
        self._last_words = last_words
        self._expecting = False
        self._unread.clear()
        self.transport.resume_reading()
        self._say_last_words()

    def _say_last_words(self) -> None:
        if self._last_words is None or self._answering or self.transport.is_closing():
            return
        self.transport.write(self._last_words)
        self.transport.write_eof()
        self._lingering, self._waited_s = True, 0

    def shutdown(self) -> None:
        if self._lingering:
            self.transport.close()
        else:
            super().shutdown()

    # Deadlines

    def _check(self) -> None:
        self._timer = self.loop.call_later(CHECK_EVERY_S, self._check)
        unsent = self.transport.get_write_buffer_size()
        self._stalled_s = self._stalled_s + CHECK_EVERY_S if 0 < self._unsent <= unsent else 0
        self._unsent = unsent
        if self._stalled_s >= READ_WITHIN_S:
            self.transport.abort()  # Closing would wait until all is written.
        elif self.transport.is_closing():
            return
        elif self._lingering:
            self._waited_s += CHECK_EVERY_S
            if self._waited_s > LINGER_S:
                self.transport.close()
        elif self._expecting and not self.pipeline:
            self._waited_s += CHECK_EVERY_S
            if self._waited_s > SEND_WITHIN_S:
                self._time_out()
        elif not self._answering and not self.timeout_keep_alive_task:
            # The end of a body that came after its answer has cancelled uvicorn's own timer.
            self.timeout_keep_alive_task = self.loop.call_later(
                self.timeout_keep_alive, self.timeout_keep_alive_handler
            )

    def _time_out(self) -> None:
        if self._in_head or self._in_body:
            self._refuse(BadRequestError(408, f"Send a whole request within {SEND_WITHIN_S} s"))
        else:  # Nothing was asked, so a 408 could pass for the answer to the next request.
            self._hang_up(b"")
