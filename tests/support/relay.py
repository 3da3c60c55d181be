"""A loopback relay in front of a service, which delays or loses what a test tells it to."""

import asyncio
import time
from contextlib import contextmanager, suppress

from anyio.from_thread import start_blocking_portal

_GATEWAY_PAGE = (
    b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 9\r\nConnection: close\r\n\r\n<h1>Oops\n"
)


class Relay:
    def __init__(self, portal, port):
        self.url = None
        self.target_port = port
        self.connections = 0
        """How many clients have connected."""
        self.round_trip_s = 0
        self.lose_requests = self.lose_answers = 0
        """How many are still to be lost, each with its connection."""
        self.swallows = None
        """Either `requests` or `answers`: those bytes vanish, while the connection looks alive."""
        self.down = False
        """New connections are answered as by a proxy whose service is away."""
        self._offline = False
        self._portal = portal
        self._writers = set()

    def cut(self):
        """Drops every open connection."""
        self._portal.call(lambda: [writer.transport.abort() for writer in list(self._writers)])

    def go_offline(self):
        """Drops every open connection, and each new one until `go_online`."""
        self._offline = True
        self.cut()

    def go_online(self):
        self.swallows, self._offline = None, False

    async def carry(self, from_client, to_client):
        self.connections += 1
        # Closing the relay cancels this, which Python 3.11's server would log as a fault.
        with suppress(OSError, asyncio.CancelledError), self._holding(to_client):
            if self._offline:
                return
            if self.down:
                await from_client.read(65536)
                to_client.write(_GATEWAY_PAGE)
                to_client.write_eof()
                await from_client.read()
                return
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self.target_port)
            with self._holding(to_server):
                requests, answers = asyncio.Queue(), asyncio.Queue()
                await asyncio.gather(
                    self._read(from_client, requests, "requests"),
                    self._read(from_server, answers, "answers"),
                    _deliver(requests, to_server),
                    _deliver(answers, to_client),
                )

    async def _read(self, reader, in_flight, way):
        with suppress(OSError):
            while chunk := await reader.read(65536):
                if left := getattr(self, f"lose_{way}"):
                    setattr(self, f"lose_{way}", left - 1)
                    break
                if self.swallows != way:
                    in_flight.put_nowait((time.monotonic() + self.round_trip_s / 2, chunk))
        in_flight.put_nowait(None)

    @contextmanager
    def _holding(self, writer):
        self._writers.add(writer)
        try:
            yield
        finally:
            self._writers.discard(writer)
            writer.close()


async def _deliver(in_flight, writer):
    while sent := await in_flight.get():
        due, chunk = sent
        await asyncio.sleep(due - time.monotonic())
        if not writer.is_closing():
            writer.write(chunk)
    writer.close()


@contextmanager
def relay_to(url):
    with start_blocking_portal() as portal:
        relay = Relay(portal, int(url.rpartition(":")[2]))
        server = portal.call(asyncio.start_server, relay.carry, "127.0.0.1", 0)
        relay.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        try:
            yield relay
        finally:
            portal.call(server.close)
            relay.cut()
