"""A loopback TCP proxy that makes a connection slow, one-sided or dead."""

import socket
import threading
import time
from contextlib import suppress
from queue import SimpleQueue


def _in_background(job, *arguments):
    threading.Thread(target=job, args=arguments, daemon=True).start()


def _shut(*sockets):
    for one in sockets:
        with suppress(OSError):
            one.shutdown(socket.SHUT_RDWR)


class Proxy:
    def __init__(self, port):
        self.round_trip_s = 0
        self.swallows = None
        """Either `requests` or `replies`: those bytes vanish, while the connection looks alive."""
        self._target = ("127.0.0.1", port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = []
        self._is_cut = False
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        _in_background(self._accept)

    def cut(self):
        """Drops every connection, and each new one until `mend`."""
        self._is_cut = True
        _shut(*self._sockets)

    def mend(self):
        self._is_cut, self.swallows = False, None

    def close(self):
        self.cut()
        _shut(self._listener)
        for one in (self._listener, *self._sockets):
            one.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                server = socket.create_connection(self._target)
                self._sockets += [client, server]
                if self._is_cut:
                    _shut(client, server)
                    continue
                for source, sink, way in (client, server, "requests"), (server, client, "replies"):
                    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    in_flight = SimpleQueue()
                    _in_background(self._read, source, in_flight, way)
                    _in_background(self._deliver, in_flight, source, sink)

    def _read(self, source, in_flight, way):
        with suppress(OSError):
            while chunk := source.recv(65536):
                if self.swallows != way:
                    in_flight.put((time.monotonic() + self.round_trip_s / 2, chunk))
        in_flight.put(None)

    def _deliver(self, in_flight, source, sink):
        with suppress(OSError):
            for due, chunk in iter(in_flight.get, None):
                time.sleep(max(0, due - time.monotonic()))
                sink.sendall(chunk)
        _shut(source, sink)
