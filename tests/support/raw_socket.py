"""A WebSocket client that decides for itself which bytes travel together."""

import socket

from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.uri import parse_uri


def frame(data, opcode=Opcode.TEXT, *, fin=True, mask=True):
    return Frame(opcode, data, fin).serialize(mask=mask)


class RawSocket:
    """It reads only when asked to, and does not answer pings by itself."""

    def __init__(self, url):
        uri = parse_uri(url.replace("http", "ws", 1))
        self.connection = socket.create_connection((uri.host, uri.port), timeout=30)
        self.connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._protocol, self._events = ClientProtocol(uri), []
        self._protocol.send_request(self._protocol.connect())
        self.write(*self._protocol.data_to_send())
        assert self.read().status_code == 101

    def write(self, data):
        self.connection.sendall(data)

    def read(self):
        """The next frame, of any kind."""
        while not self._events:
            data = self.connection.recv(65536)
            assert data, "the server hung up"
            self._protocol.receive_data(data)
            self._events += self._protocol.events_received()
        return self._events.pop(0)

    def close(self):
        self.connection.close()
