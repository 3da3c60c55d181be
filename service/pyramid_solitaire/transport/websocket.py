"""uvicorn's WebSocket protocol, with one short cut and two additions.

The short cut: plain text frames pass websockets by. A short one that arrives whole, as moves do, is
unmasked here, which also spares uvicorn's stopping and restarting of reading, and what the app
sends is framed here. `benchmarks/short_cuts.py` measures the gain. The handshake, pings, closing,
limits and every other frame are left to uvicorn.

The additions: it reports when its write buffer has drained, and it drops a client that never reads.
"""

from collections.abc import Callable
from struct import pack

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import apply_mask  # type: ignore[attr-defined]
from websockets.http11 import Request
from websockets.protocol import OPEN

EXTENSION = "pyramid.transport"
"""Where in an ASGI scope's `extensions` the protocol is found."""

_ABORT_AFTER_S = 1

# A short frame from a client: a byte for its kind, a byte for its length, a mask of four, the text.
_WHOLE_TEXT = 0x81
_MASKED = 0x80
_LONGEST_SHORT = 125
_HEAD_BYTES = 6


class WebSocketProtocol(WebSocketsSansIOProtocol):
    on_drained: Callable[[], None] | None = None
    _between_frames = True
    """False for good once the parser may be within a frame. It then gets every byte."""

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
        if self.handshake_initiated and not _is_short_frames(data):
            self._between_frames = False
        super().data_received(data)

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


def text_frame(text: bytes) -> bytes:
    """A whole text message from a server (RFC 6455, section 5.2)."""
    length = len(text)
    if length <= _LONGEST_SHORT:
        return pack("!BB", _WHOLE_TEXT, length) + text
    if length < 2**16:
        return pack("!BBH", _WHOLE_TEXT, 126, length) + text
    return pack("!BBQ", _WHOLE_TEXT, 127, length) + text


def _is_short_frames(data: bytes) -> bool:
    at = 0
    while at + 1 < len(data) and 0 <= (length := data[at + 1] - _MASKED) <= _LONGEST_SHORT:
        at += _HEAD_BYTES + length
    return at == len(data)
