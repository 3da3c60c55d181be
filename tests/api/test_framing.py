"""However a client's bytes are cut up, its messages mean the same."""

import json
import socket
from contextlib import closing, suppress
from random import Random
from threading import Thread

import pytest
from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.uri import parse_uri

from tests.support.serve import wait_until


class RawSocket:
    """A client that decides for itself which bytes travel together."""

    def __init__(self, guest):
        uri = parse_uri(guest.worker.url.replace("http", "ws") + "/api/v1/ws")
        self.connection = socket.create_connection((uri.host, uri.port), timeout=30)
        self.connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._protocol, self._events = ClientProtocol(uri), []
        self._protocol.send_request(self._protocol.connect())
        self.write(*self._protocol.data_to_send())
        assert self.read().status_code == 101

    def write(self, data):
        self.connection.sendall(data)

    def read(self):
        while not self._events:
            data = self.connection.recv(65536)
            assert data, "the server hung up"
            self._protocol.receive_data(data)
            self._events += self._protocol.events_received()
        return self._events.pop(0)

    def reply_to(self):
        while (frame := self.read()).opcode is Opcode.PONG:
            pass
        return json.loads(frame.data)["reply_to"]

    def close(self):
        self.connection.close()


def frame(data, opcode=Opcode.TEXT, *, fin=True, mask=True):
    return Frame(opcode, data, fin).serialize(mask=mask)


def ping(message_id):
    return json.dumps({"type": "ping", "id": message_id}, ensure_ascii=False).encode()


@pytest.mark.parametrize("seed", range(8))
def test_frames_of_any_size_cut_anywhere_are_answered_in_order(guest, seed):
    random = Random(seed)
    with closing(RawSocket(guest)) as raw:
        for _ in range(8):
            ids = [
                random.choice("xé") + "y" * random.choice([0, 97, 98, 99, 100, 101, 300])
                for _ in range(random.choice([1, 1, 3]))
            ]
            data = b"".join(random.choice(WAYS)(ping(message_id)) for message_id in ids)
            cut = random.choice([0, 0, 0, random.randrange(len(data))])
            if cut:
                raw.write(data[:cut])
                guest.get("/me")  # By now the worker has read the first part by itself.
            raw.write(data[cut:])
            assert [raw.reply_to() for _ in ids] == ids


WAYS = (
    frame,
    frame,
    lambda text: frame(text, Opcode.BINARY),
    lambda text: frame(b"", Opcode.PING) + frame(text),
    lambda text: frame(text[:5], fin=False) + frame(text[5:], Opcode.CONT),
)


def test_the_rest_of_a_frame_that_looks_like_a_frame_is_not_taken_for_one(guest):
    inner = bytes([0x81, 0x80 | len(ping("inner")), 0, 0, 0, 0]) + ping("inner")
    with closing(RawSocket(guest)) as raw:
        raw.write(bytes([0x82, 0x80 | len(inner), 0, 0, 0, 0]))
        guest.get("/me")
        raw.write(inner)
        assert json.loads(raw.read().data)["error"]["code"] == "invalid_request"


@pytest.mark.parametrize(
    ("parts", "code"),
    [
        ([frame(ping(1), mask=False)], 1002),
        ([frame(b"{", fin=False), frame(ping(1))], 1002),
        ([frame(b"\xff")], 1007),
    ],
    ids=["unmasked", "within a message", "not UTF-8"],
)
def test_a_frame_that_breaks_the_protocol_closes_the_socket(guest, parts, code):
    with closing(RawSocket(guest)) as raw:
        for part in parts:
            raw.write(part)
            guest.get("/me")
        closed = raw.read()
        assert (closed.opcode, int.from_bytes(closed.data[:2])) == (Opcode.CLOSE, code)


def test_a_client_that_does_not_read_is_not_read_from_and_then_misses_nothing(guest):
    ids = [f"{number:016000}" for number in range(1500)]
    with closing(RawSocket(guest)) as raw:
        raw.connection.settimeout(1)
        unsent = memoryview(b"".join(frame(ping(message_id)) for message_id in ids))
        with pytest.raises(TimeoutError):  # noqa: PT012 - It is the loop that has to stall.
            while unsent:
                unsent = unsent[raw.connection.send(unsent) :]
        raw.connection.settimeout(30)
        sender = Thread(target=raw.write, args=[unsent])
        sender.start()
        assert [raw.reply_to() for _ in ids] == ids
        sender.join()


def test_a_client_that_never_reads_again_is_dropped_when_a_ping_goes_unanswered(guest):
    server = guest.worker._server
    server.config.ws_ping_interval = server.config.ws_ping_timeout = 1
    watched = guest.worker.services.token_watches._watched
    with closing(RawSocket(guest)) as raw:
        raw.write(frame(json.dumps({"type": "hello", "token": guest.token}).encode()))
        wait_until(lambda: watched)
        raw.connection.settimeout(0.3)
        with suppress(OSError):
            raw.write(frame(ping("x" * 16_000)) * 1500)
        wait_until(lambda: not watched)
