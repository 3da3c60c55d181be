"""uvicorn's WebSocket protocol, with two short cuts and some bounds.

The short cuts: messages wait in an `Inbox`, and plain text frames pass websockets by. A short one
that arrives whole, as moves do, is unmasked here, which also spares uvicorn's stopping and
restarting of reading, and what the app sends is framed here. `benchmarks/short_cuts.py` measures
the gains. The handshake, pings, closing, limits and every other frame are left to uvicorn.

The bounds: a socket gets one slice parsed in each turn of the loop, and none while its messages
wait for the app. The app counts messages, and the frames that it never sees are counted here. A
client that never reads is dropped, and the app is told when one that was behind has caught up.
"""

from collections.abc import Callable
from struct import pack
from typing import Any

from uvicorn._types import ASGIReceiveEvent
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import CloseCode, Frame, Opcode, apply_mask  # type: ignore[attr-defined]
from websockets.http11 import Request
from websockets.protocol import OPEN

from pyramid_solitaire.infra.server.inbox import Inbox

EXTENSION = "pyramid.transport"
"""Where in an ASGI scope's `extensions` the protocol is found."""

MAX_EXTRA_FRAMES = 500
"""Pings, pongs and the middle parts of split messages, in each `EXTRA_FRAMES_IN_S`."""
EXTRA_FRAMES_IN_S = 10

_ABORT_AFTER_S = 1
_SLICE_BYTES = 512

# A short frame from a client: a byte for its kind, a byte for its length, a mask of four, the text.
_WHOLE_TEXT = 0x81
_MASKED = 0x80
_LONGEST_SHORT = 125
_HEAD_BYTES = 6


class WebSocketProtocol(WebSocketsSansIOProtocol):
    on_drained: Callable[[], None] | None = None
    _between_frames = True
    """False for good once the parser may be within a frame. It then gets every byte."""
    _unread = memoryview(b"")
    """Reading is paused for as long as there is any."""
    _extra_frames = 0
    _counted_until = 0.0

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.queue = Inbox()  # type: ignore[assignment]

    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if hasattr(self, "scope"):  # A refused handshake has none.
            self.scope["extensions"][EXTENSION] = {"protocol": self}

    def data_received(self, data: bytes) -> None:
        length = len(data) - _HEAD_BYTES
        if (
            0 <= length <= _LONGEST_SHORT
            and data[0] == _WHOLE_TEXT
            and data[1] == _MASKED | length
            and self._between_frames
            and self.queue.empty()  # Otherwise uvicorn must queue it, and stop reading.
            and not self.frames  # The parts so far of a message that is split into frames.
            and self.conn.state is OPEN
            and (text := apply_mask(data[6:], data[2:6])).isascii()
        ):
            self.queue.put_nowait({"type": "websocket.receive", "text": text.decode()})
            return
        if self.handshake_initiated:
            self._unread = memoryview(bytes(self._unread) + data)
            self._read()
        else:
            super().data_received(data)

    async def receive(self) -> ASGIReceiveEvent:
        message = await self.queue.get()
        self.resume_if_caught_up()
        return message

    def resume_if_caught_up(self) -> None:
        if self.read_paused and self.queue.empty():
            self.read_paused = False
            self._read_on()

    def _read(self) -> None:
        if self.transport.is_closing():
            return
        piece = bytes(self._unread[:_SLICE_BYTES])
        if self._between_frames and (whole := _length_of_short_frames(piece)):
            piece = piece[:whole]
        else:
            self._between_frames = False
        # An empty view of its own would keep all that was read in memory.
        self._unread = self._unread[len(piece) :] or WebSocketProtocol._unread
        super().data_received(piece)
        if not self.read_paused:  # Otherwise `receive` goes on, once the app has caught up.
            self._read_on()

    def _read_on(self) -> None:
        if self.transport.is_closing():
            return
        if self._unread:
            self.transport.pause_reading()
            self.loop.call_soon(self._read)
        else:
            self.transport.resume_reading()

    def handle_events(self) -> None:
        if extra := sum(map(self._is_extra, self.conn.events)):
            if (now := self.loop.time()) >= self._counted_until:
                self._extra_frames, self._counted_until = 0, now + EXTRA_FRAMES_IN_S
            self._extra_frames += extra
        if self._extra_frames > MAX_EXTRA_FRAMES and self.conn.close_rcvd is None:
            self.conn.fail(CloseCode.POLICY_VIOLATION, "Too many frames")
            self.handle_parser_exception()
        else:
            super().handle_events()

    def _is_extra(self, event: object) -> bool:
        """A message's first and last frames are the app's to count, until it has closed."""
        return isinstance(event, Frame) and (
            self.close_sent
            or event.opcode in (Opcode.PING, Opcode.PONG)
            or (event.opcode is Opcode.CONT and not event.fin)
        )

    def resume_writing(self) -> None:
        super().resume_writing()
        if self.on_drained:
            self.on_drained()

    def send_keepalive_ping(self) -> None:
        super().send_keepalive_ping()
        self._abort_soon_if_closing()

    def keepalive_timeout(self) -> None:
        super().keepalive_timeout()
        self._abort_soon_if_closing()

    def _abort_soon_if_closing(self) -> None:
        """Closing waits until all is written, which for a client that never reads is for ever."""
        if self.transport.is_closing():
            self.loop.call_later(_ABORT_AFTER_S, self.transport.abort)
        elif self.close_sent:  # No more pings follow, so this is the last chance.
            self.loop.call_later(self.close_timeout + _ABORT_AFTER_S, self.transport.abort)


def text_frame(text: bytes) -> bytes:
    """A whole text message from a server (RFC 6455, section 5.2)."""
    length = len(text)
    if length <= _LONGEST_SHORT:
        return pack("!BB", _WHOLE_TEXT, length) + text
    if length < 2**16:
        return pack("!BBH", _WHOLE_TEXT, 126, length) + text
    return pack("!BBQ", _WHOLE_TEXT, 127, length) + text


def _length_of_short_frames(data: bytes) -> int:
    """How many bytes at the start of `data` are whole short frames."""
    at = 0
    while at + 1 < len(data) and 0 <= (length := data[at + 1] - _MASKED) <= _LONGEST_SHORT:
        if at + _HEAD_BYTES + length > len(data):
            break
        at += _HEAD_BYTES + length
    return at
