"""One WebSocket, driven by callbacks: it has no task of its own."""

import asyncio
import os
from collections import deque
from collections.abc import Callable
from typing import Any, ClassVar

from picows import WSCloseCode, WSFrame, WSListener, WSMsgType, WSTransport

UPGRADE = "pyramid.upgrade"
"""In the `extensions` of a request that asks for a WebSocket: a function that takes a `Channel`.
The request's own response is then dropped."""

MAX_EXTRA_FRAMES = 500
"""Pings, pongs and the middle parts of split messages, in each `EXTRA_FRAMES_IN_S`."""
EXTRA_FRAMES_IN_S = 10
# A race waits longer for a racer who is cut off, if it learns of that within 45 s.
PING_EVERY_S: float = 10
PONG_WITHIN_S: float = 15
CLOSE_WITHIN_S: float = 10

_TEXT, _BINARY, _CONTINUATION = WSMsgType.TEXT, WSMsgType.BINARY, WSMsgType.CONTINUATION


class Channel(WSListener):
    """A subclass gets one message at a time, and calls `read_next` when it has dealt with each.

    No message is read while the client is behind with its own reading.
    """

    __slots__ = (
        "_busy", "_closing", "_counted_until", "_ended", "_extra_frames", "_heard_at", "_inbox",
        "_loop", "_parts", "_ping_payload", "_socket", "_timer", "connections", "writable",
    )  # fmt: skip
    max_message_bytes: ClassVar[int]
    connections: set[Any]
    """The server's open connections. It calls `shutdown` on each, and waits until all are gone."""

    def __init__(self) -> None:
        self.writable = True
        """False while the client is behind with its reading."""
        self._loop = asyncio.get_running_loop()
        self._inbox: deque[str | bytes] = deque()
        """Messages that wait for their turn. Reading pauses until it is empty."""
        self._busy = self._closing = self._ended = False
        self._parts: tuple[WSMsgType, bytearray] | None = None
        """What has come so far of a message that is split into frames."""
        self._extra_frames, self._counted_until = 0, 0.0
        self._ping_payload: bytes | None = None
        self._heard_at = 0.0
        """When a message was last taken. While messages come, the client needs no ping."""
        self._timer: asyncio.TimerHandle | None = None
        """For the next ping, else for its pong, else for the end of closing."""

    # For subclasses to override.

    def on_open(self) -> None: ...

    def on_message(self, message: str | bytes) -> None: ...

    def on_writable(self) -> None:
        """A client that was behind has caught up."""

    def on_close(self) -> None:
        """Called once, when the last message has been dealt with."""

    # For subclasses to call.

    def send(self, text: bytes) -> None:
        """Sends UTF-8 as one text message, or drops it if the socket is closing.

        It buffers without limit. Check `writable` before sending anything but a message's reply.
        """
        self._socket.send(_TEXT, text)

    def read_next(self, after_s: float = 0) -> None:
        if after_s and not self._closing:
            self._loop.call_later(after_s, self._take_next)
        elif self._inbox or self._closing:
            self._loop.call_soon(self._take_next)  # Other sockets go in between.
        else:
            self._busy = False

    def close(self, code: int, reason: str) -> None:
        """Drops the messages that are waiting, and gives the client some time to agree."""
        self._inbox.clear()
        if not self._closing:
            self._socket.send_close(code, reason.encode())  # type: ignore[arg-type]
            self._socket.underlying_transport.resume_reading()
            self._begin_closing()

    # Called by uvicorn.

    def shutdown(self) -> None:
        self._hang_up(1012, "")

    def retire(self, within: float) -> None:
        """A WebSocket has no way to ask its client to reconnect."""

    # Called by picows.

    def on_ws_connected(self, transport: WSTransport) -> None:
        self._socket = transport
        self.connections.add(self)
        self._set_timer(PING_EVERY_S, self._ping)
        self.on_open()

    def on_ws_frame(self, transport: WSTransport, frame: WSFrame) -> None:
        try:
            if transport.is_close_frame_sent:  # Perhaps by picows, which goes on parsing.
                self._on_frame_after_close(frame)
            elif frame.rsv1 or frame.rsv2 or frame.rsv3:
                self._hang_up(1002, "No extension was agreed")
            elif frame.msg_type is _TEXT and frame.fin and not self._parts:
                self._receive(frame.get_payload_as_utf8_text())
            else:
                self._on_other_frame(frame)
        except UnicodeDecodeError:
            self._hang_up(1007, "A text message has to be UTF-8")

    def on_ws_disconnected(self, transport: WSTransport) -> None:
        self._begin_closing()
        assert self._timer
        self._timer.cancel()
        self._leave_if_done()

    def pause_writing(self) -> None:
        self.writable = False

    def resume_writing(self) -> None:
        self.writable = True
        self.on_writable()
        if not self._busy:
            self._take_next()

    def _on_frame_after_close(self, frame: WSFrame) -> None:
        if frame.msg_type is WSMsgType.CLOSE or self._is_flood():
            self._socket.disconnect()

    def _on_other_frame(self, frame: WSFrame) -> None:
        type, payload = frame.msg_type, frame.get_payload_as_bytes()
        is_control = type in (WSMsgType.PING, WSMsgType.PONG)
        if type is WSMsgType.CLOSE:
            self._socket.send_close(frame.get_close_code() or WSCloseCode.OK)
            self._begin_closing()
            self._socket.disconnect()
        elif (is_control or (self._parts and not frame.fin)) and self._is_flood():
            self._hang_up(1008, "Too many frames")
        elif type is WSMsgType.PING:
            self._socket.send_pong(payload)
        elif type is WSMsgType.PONG:
            if payload == self._ping_payload:
                self._set_timer(PING_EVERY_S, self._ping)
        elif (type is _CONTINUATION) != bool(self._parts):
            self._hang_up(1002, "A message's frames are out of order")
        else:
            type, message = self._parts = self._parts or (type, bytearray())
            message += payload
            if len(message) > self.max_message_bytes:
                self._hang_up(1009, "The message is too large")
            elif frame.fin:
                self._parts = None
                self._receive(bytes(message) if type is _BINARY else message.decode())

    def _is_flood(self) -> bool:
        """Counts a frame that the subclass never sees, and so cannot limit."""
        if (now := self._loop.time()) >= self._counted_until:
            self._extra_frames, self._counted_until = 0, now + EXTRA_FRAMES_IN_S
        self._extra_frames += 1
        return self._extra_frames > MAX_EXTRA_FRAMES

    def _receive(self, message: str | bytes) -> None:
        if self._busy or not self.writable:
            self._inbox.append(message)
            self._socket.underlying_transport.pause_reading()
        else:
            self._busy, self._heard_at = True, self._loop.time()
            self.on_message(message)

    def _take_next(self) -> None:
        self._busy = bool(self._inbox) and (self.writable or self._closing)
        if self._busy:
            message = self._inbox.popleft()
            if not (self._inbox or self._closing):
                self._socket.underlying_transport.resume_reading()
            self.on_message(message)
        elif self._closing and not self._ended:
            self._ended = True
            self.on_close()
            self._leave_if_done()

    def _ping(self) -> None:
        if (early_s := self._heard_at + PING_EVERY_S - self._loop.time()) > 0:
            self._set_timer(early_s, self._ping)
            return
        self._ping_payload = os.urandom(4)  # So that only a client that reads can answer.
        self._socket.send_ping(self._ping_payload)
        self._set_timer(PONG_WITHIN_S, lambda: self._hang_up(1011, "A ping went unanswered"))

    def _hang_up(self, code: int, reason: str) -> None:
        self.close(code, reason)
        self._socket.disconnect()

    def _begin_closing(self) -> None:
        if not self._closing:
            self._closing = True
            # Disconnecting waits until all is written, which is for ever if the client never reads.
            self._set_timer(CLOSE_WITHIN_S, self._socket.underlying_transport.abort)
            if not self._busy:
                self._busy = True
                self.read_next()

    def _leave_if_done(self) -> None:
        if self._ended and self._socket.is_disconnected:
            self.connections.discard(self)

    def _set_timer(self, delay_s: float, callback: Callable[[], object]) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self._loop.call_later(delay_s, callback)
