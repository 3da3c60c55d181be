"""A loopback relay in front of a service, which loses what a test tells it to."""

import asyncio
from contextlib import contextmanager, suppress

from anyio.from_thread import start_blocking_portal

_GATEWAY_PAGE = (
    b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 9\r\nConnection: close\r\n\r\n<h1>Oops\n"
)


class Relay:
    """`lose_requests` and `lose_answers` count how many are still to be lost, each with its
    connection. While `silent` it passes no answer on, and while `down` it answers as a proxy does.
    """

    def __init__(self, portal, port):
        self._portal, self.target_port = portal, port
        self._writers = set()
        self.lose_requests = self.lose_answers = self.connections = 0
        self.silent = self.down = False
        self.url = None

    def cut(self):
        self._portal.call(lambda: [writer.transport.abort() for writer in list(self._writers)])

    async def carry(self, from_client, to_client):
        self.connections += 1
        with suppress(OSError), self._holding(to_client):
            if self.down:
                await from_client.read(65536)
                to_client.write(_GATEWAY_PAGE)
                to_client.write_eof()
                await from_client.read()
                return
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self.target_port)
            with self._holding(to_server):
                await asyncio.gather(
                    self._pass_on(from_client, to_server, "lose_requests"),
                    self._pass_on(from_server, to_client, "lose_answers"),
                )

    async def _pass_on(self, reader, writer, losses):
        with suppress(OSError):
            while chunk := await reader.read(65536):
                if left := getattr(self, losses):
                    setattr(self, losses, left - 1)
                    break
                if not (self.silent and losses == "lose_answers"):
                    writer.write(chunk)
        writer.close()

    @contextmanager
    def _holding(self, writer):
        self._writers.add(writer)
        try:
            yield
        finally:
            self._writers.discard(writer)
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
