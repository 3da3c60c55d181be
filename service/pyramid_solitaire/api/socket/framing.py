"""uvicorn's WebSocket protocol, with a short cut for the frames that moves travel in.

A short text frame that arrives whole is unmasked here, and a reply is framed here. The handshake,
pings, closing, limits and every other frame are left to uvicorn and websockets.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from struct import Struct
from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import apply_mask  # type: ignore[attr-defined]
from websockets.http11 import Request
from websockets.protocol import OPEN

_EXTENSION = "pyramid.framing"

_LAST_WORDS_S = 1

_WHOLE_TEXT = 0x81
_MASKED = 0x80
_LONGEST_SHORT = 125
_CLIENT_HEAD_BYTES = 6

_short_head = Struct("!BB").pack
_medium_head = Struct("!BBH").pack
_long_head = Struct("!BBQ").pack


class _Inbox:
    """What uvicorn needs of a queue, for one reader."""

    __slots__ = ("_events", "reader")

    def __init__(self) -> None:
        self._events: deque[object] = deque()
        self.reader: asyncio.Future[object] | None = None

    def empty(self) -> bool:
        return not self._events

    def put_nowait(self, event: object) -> None:
        reader, self.reader = self.reader, None
        if reader is None or reader.done():
            self._events.append(event)
        else:
            reader.set_result(event)

    def get(self) -> asyncio.Future[object]:
        reader = self.reader = asyncio.Future[object]()
        if self._events:
            self.put_nowait(self._events.popleft())
        return reader


class Framing(WebSocketsSansIOProtocol):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.queue = self._inbox = _Inbox()  # type: ignore[assignment]
        self._between_frames = True
        """Once it is unsure whether the parser is within a frame, it gets every byte."""
        self.on_drained: Callable[[], None] | None = None

    @staticmethod
    def of(scope: Mapping[str, Any]) -> "Framing":
        framing: Framing = scope["extensions"][_EXTENSION]["protocol"]
        return framing

    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if hasattr(self, "scope"):  # A refused handshake has none.
            self.scope["extensions"][_EXTENSION] = {"protocol": self}

    def data_received(self, data: bytes) -> None:
        length = len(data) - _CLIENT_HEAD_BYTES
        if (
            0 <= length <= _LONGEST_SHORT
            and data[0] == _WHOLE_TEXT
            and data[1] == _MASKED | length
            and self._between_frames
            and self._inbox.reader  # Otherwise uvicorn queues it, and stops reading.
            and not self.frames
            and self.conn.state is OPEN
            and (text := apply_mask(data[6:], data[2:6])).isascii()
        ):
            self._inbox.put_nowait({"type": "websocket.receive", "text": text.decode()})
            return
        if self.handshake_initiated and not _is_short_frames(data):
            self._between_frames = False
        super().data_received(data)

    def next_event(self) -> Awaitable[Any]:
        """What `receive` answers, with no coroutine in between."""
        if self.read_paused and self._inbox.empty():
            self.read_paused = False
            self.transport.resume_reading()
        return self._inbox.get()

    def write_text(self, text: bytes) -> None:
        """Never waits. A caller with more to say looks at `writable` first."""
        if self.conn.state is not OPEN or self.transport.is_closing():
            return
        length = len(text)
        if length <= _LONGEST_SHORT:
            head = _short_head(_WHOLE_TEXT, length)
        elif length < 2**16:
            head = _medium_head(_WHOLE_TEXT, 126, length)
        else:
            head = _long_head(_WHOLE_TEXT, 127, length)
        self.transport.write(head + text)

    def send_keepalive_ping(self) -> None:
        super().send_keepalive_ping()
        self._give_up_if_closing()

    def keepalive_timeout(self) -> None:
        super().keepalive_timeout()
        self._give_up_if_closing()

    def _give_up_if_closing(self) -> None:
        """Closing waits until all is written, which for a client that never reads is for ever."""
        if self.transport.is_closing():
            self.loop.call_later(_LAST_WORDS_S, self.transport.abort)

    def resume_writing(self) -> None:
        super().resume_writing()
        if self.on_drained:
            self.on_drained()


def _is_short_frames(data: bytes) -> bool:
    at = 0
    while at + 1 < len(data) and 0 <= (length := data[at + 1] - _MASKED) <= _LONGEST_SHORT:
        at += _CLIENT_HEAD_BYTES + length
    return at == len(data)
