"""Hands an HTTP connection over to picows, which speaks the WebSocket protocol in C."""

import asyncio
import logging
from collections.abc import Iterable

from picows import WSAutoPingStrategy, WSListener
from picows.picows import WSProtocol  # type: ignore[attr-defined]

_READ_BYTES = 2048
_HANDSHAKE_HEADERS = (b"sec-websocket-key", b"sec-websocket-version")

# picows logs every connection, and every client that breaks the protocol. Only crashes matter here.
_log = logging.getLogger("picows")
_log.setLevel(logging.ERROR)
_log.addFilter(lambda record: bool(record.exc_info))


class _Protocol(WSProtocol):  # type: ignore[misc]
    def get_buffer(self, size_hint: int) -> memoryview:
        """picows would grow its buffer to fit a flood, and parse megabytes of it in one go."""
        buffer: memoryview = WSProtocol.get_buffer(self, size_hint)
        return buffer[:_READ_BYTES]


def hand_over(
    transport: asyncio.Transport,
    headers: Iterable[tuple[bytes, bytes]],
    listener: WSListener,
    max_frame_bytes: int,
) -> None:
    """Answers the handshake with these headers. If it is invalid, `listener` is never called."""
    # This constructor is not documented, which is why picows is pinned to one minor version.
    protocol = _Protocol(
        host_port=None,
        ws_path=None,
        is_client_side=False,
        ws_listener_factory=lambda _: listener,
        logger=logging.LoggerAdapter(_log),  # A plain logger would be copied for each connection.
        disconnect_on_exception=True,
        websocket_handshake_timeout=None,
        enable_auto_ping=False,  # It takes a task for each socket, and has another close code.
        auto_ping_idle_timeout=0,
        auto_ping_reply_timeout=0,
        auto_ping_strategy=WSAutoPingStrategy.PING_WHEN_IDLE,
        enable_auto_pong=False,  # Pings would go uncounted.
        max_frame_size=max_frame_bytes,
        extra_headers=None,
        read_buffer_init_size=_READ_BYTES * 3 // 2,
    )
    transport.pause_reading()  # uvloop sees that a protocol is buffered only when reading starts.
    transport.set_protocol(protocol)
    protocol.connection_made(transport)
    transport.resume_reading()

    # A plain head: picows refuses a long one, and Firefox's `Connection: keep-alive, Upgrade`.
    given = dict(headers)
    lines = [b"%b: %.100b" % (name, given.get(name, b"")) for name in _HANDSHAKE_HEADERS]
    head = b"\r\n".join([b"GET / HTTP/1.1", b"upgrade: websocket", b"connection: upgrade", *lines])
    head += b"\r\n\r\n"
    protocol.get_buffer(-1)[: len(head)] = head
    protocol.buffer_updated(len(head))
