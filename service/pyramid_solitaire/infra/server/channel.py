"""The app's interface to an accepted WebSocket.

ASGI's `send` waits for a slow client, and cannot say beforehand that it would. An app that wants to
skip stale pushes, rather than queue them, has to know.
"""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary

from websockets.protocol import OPEN

from pyramid_solitaire.infra.server.websocket import EXTENSION, WebSocketProtocol, text_frame

_MOST_UNSENT = 16 * 1024

_WRITERS: WeakKeyDictionary[asyncio.AbstractEventLoop, list["Channel"]] = WeakKeyDictionary()
"""The channels that have something to write in the loop's next turn."""


class Channel:
    __slots__ = ("_protocol", "_unsent", "_writers")

    def __init__(self, scope: Mapping[str, Any]) -> None:
        """`scope` is the ASGI scope of a socket that the app has accepted."""
        self._protocol: WebSocketProtocol = scope["extensions"][EXTENSION]["protocol"]
        self._unsent = b""
        self._writers = _WRITERS.setdefault(self._protocol.loop, [])

    async def receive(self) -> str | bytes | None:
        """The next message, or None when the socket has closed. Don't call it again after that.

        It waits until the channel is writable, so a client that does not read is not read from.
        Between messages that arrived together, it lets other tasks run.
        """
        protocol = self._protocol
        if not protocol.writable.is_set():
            await protocol.writable.wait()
        elif protocol.read_paused:
            await asyncio.sleep(0)
        event = await protocol.queue.get()
        if protocol.read_paused:
            protocol.resume_if_caught_up()
        if event["type"] != "websocket.receive":
            return None
        text = event.get("text")
        return event.get("bytes") if text is None else text

    async def rest(self, seconds: float) -> None:
        """Lets time pass before the next `receive`, unless the socket is closing anyway."""
        if not self._protocol.transport.is_closing():
            await asyncio.sleep(seconds)

    def send(self, text: bytes) -> None:
        """Sends UTF-8 as one text message, or drops it if the socket is closing.

        It never waits, and buffers without limit. Ask `writable` before sending anything but the
        one reply to a message.
        """
        # Written in the loop's next turn, together with other sockets' messages. The work between
        # system calls runs on cold caches, and so takes much longer than the same work in one run.
        if not self._unsent:
            if not self._writers:
                self._protocol.loop.call_soon(self._write_all)
            self._writers.append(self)
        self._unsent += text_frame(text)
        if len(self._unsent) > _MOST_UNSENT:
            self._write()

    @property
    def writable(self) -> bool:
        """False while the client is behind with its reading."""
        return self._protocol.writable.is_set()

    def on_drained(self, callback: Callable[[], None] | None) -> None:
        """Sets the one function to call whenever a client that was behind has caught up."""
        self._protocol.on_drained = callback

    async def close(self, code: int, reason: str) -> None:
        """Waits until the channel is writable, and closes it. Does nothing if it is closed."""
        self._write()
        with suppress(OSError, RuntimeError):  # What uvicorn raises for a closed socket.
            await self._protocol.send({"type": "websocket.close", "code": code, "reason": reason})

    def _write_all(self) -> None:
        writers = self._writers.copy()
        self._writers.clear()
        for channel in writers:
            channel._write()

    def _write(self) -> None:
        protocol, frames, self._unsent = self._protocol, self._unsent, b""
        if protocol.conn.state is OPEN and not protocol.transport.is_closing():
            protocol.transport.write(frames)
