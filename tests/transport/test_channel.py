"""What `Channel` promises an app, on the real server."""

import asyncio
import socket
from contextlib import closing, contextmanager
from queue import SimpleQueue
from urllib.parse import urlsplit

import pytest
from websockets.frames import Close, Opcode

from pyramid_solitaire.infra.server import channel as channels
from pyramid_solitaire.infra.server.channel import UPGRADE, Channel
from tests.support.raw_socket import RawSocket, frame
from tests.transport.server import serving, wait_until_released

LARGE = b"x" * 60_000
LIMIT = 16 * 1024


class Noting(Channel):
    """Notes each message, and None for the close."""

    max_message_bytes = LIMIT

    def on_message(self, message):
        self.note(message)
        self.read_next()

    def on_close(self):
        self.note(None)

    def send_until_unwritable(self):
        """How many messages that took."""
        for sent in range(1, 2000):
            self.send(LARGE)
            if not self.writable:
                return sent
        raise AssertionError("The channel stayed writable")


@contextmanager
def accepting(channel_class=Noting):
    """The server's URL, and a function that waits for the next thing that a channel has noted."""
    notes = SimpleQueue()

    async def app(scope, receive, send):
        channel = channel_class()
        channel.note = notes.put
        scope["extensions"][UPGRADE](channel)

    with serving(app) as url:
        yield url, lambda: notes.get(timeout=30)


@contextmanager
def connected(channel_class=Noting):
    with accepting(channel_class) as (url, noted), closing(RawSocket(url)) as client:
        yield client, noted


def close_code(client):
    while (closed := client.read()).opcode is not Opcode.CLOSE:
        pass
    return int.from_bytes(closed.data[:2])


@pytest.mark.parametrize(
    ("changes", "status"),
    [
        pytest.param({"Connection": "keep-alive, Upgrade"}, b"101", id="Firefox"),
        pytest.param({"Upgrade": "WebSocket", "Cookie": "x" * 60_000}, b"101", id="long cookie"),
        pytest.param({"Sec-WebSocket-Key": "x" * 60_000}, b"400", id="bad key"),
        pytest.param({"Sec-WebSocket-Version": "99"}, b"400", id="unknown version"),
    ],
)
def test_a_handshake_is_answered_as_the_rfc_says(changes, status):
    headers = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    headers |= {"Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==", **changes}
    head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    with accepting() as (url, _), socket.socket() as client:
        client.connect(("127.0.0.1", urlsplit(url).port))
        client.sendall(f"GET / HTTP/1.1\r\n{head}\r\n".encode())
        answer = client.recv(4096)
    assert answer.split()[1] == status
    assert (b"s3pPLMBiTxaQ9kYGzzhZRbK+xOo=" in answer) == (status == b"101")


def test_text_is_received_as_str_and_binary_as_bytes():
    with connected() as (client, noted):
        for message in ["", "move", "x" * 125, "é", b"", b"\xff", "x" * 126, "x" * LIMIT, "move"]:
            is_text = isinstance(message, str)
            client.write(frame(message.encode()) if is_text else frame(message, Opcode.BINARY))
            assert noted() == message


@pytest.mark.parametrize(
    ("data", "code"),
    [
        pytest.param(frame(b"x" * (LIMIT + 1)), 1009, id="large frame"),
        pytest.param(frame(b"x" * LIMIT, fin=False) + frame(b"x", Opcode.CONT), 1009, id="in two"),
        pytest.param(frame(b"\xc3", fin=False) + frame(b"x", Opcode.CONT), 1007, id="not UTF-8"),
        pytest.param(frame(b"x", Opcode.CONT), 1002, id="nothing to continue"),
        pytest.param(b"\xc1" + frame(b"x")[1:], 1002, id="compressed"),
    ],
)
def test_a_broken_message_closes_the_socket_and_nothing_more_is_received(data, code):
    with connected() as (client, noted):
        client.write(data + frame(b"after"))
        assert close_code(client) == code
        assert noted() is None


@pytest.mark.parametrize("politely", [True, False])
def test_the_close_comes_after_the_last_message_of_a_client_that_leaves(politely):
    class Slow(Noting):
        def on_message(self, message):
            self.note(message)
            self.read_next(after_s=0.02)

    with connected(Slow) as (client, noted):
        goodbye = frame(Close(1001, "").serialize(), Opcode.CLOSE) if politely else b""
        client.write(frame(b"first") + frame(b"last") + goodbye)
        if politely:
            assert close_code(client) == 1001
        client.close()
        assert [noted(), noted(), noted()] == ["first", "last", None]


def test_other_work_goes_between_messages_that_waited():
    class Interrupted(Noting):
        def on_message(self, message):
            self.note(message)
            asyncio.get_running_loop().call_soon(self.note, "other")
            self.read_next(after_s=0.05 if message == "a" else 0)

    with connected(Interrupted) as (client, noted):
        client.write(frame(b"a") + frame(b"b") + frame(b"c"))
        assert [noted() for _ in range(6)] == ["a", "other", "b", "other", "c", "other"]


def test_messages_of_every_length_are_sent_as_text_in_order():
    texts = [b"x" * length for length in (0, 125, 126, 2**16 - 1, 2**16)] + ["é".encode()]

    class Sending(Noting):
        def on_open(self):
            for text in texts:
                self.send(text)

    with connected(Sending) as (client, _):
        read = [client.read() for _ in texts]
        assert [(each.opcode, each.data) for each in read] == [(Opcode.TEXT, t) for t in texts]


def test_nothing_is_received_until_a_client_that_is_behind_has_caught_up():
    class Flooding(Noting):
        def on_message(self, message):
            self.note(self.send_until_unwritable() if message == "first" else message)
            self.read_next()

        def on_writable(self):
            self.note(("writable", self.writable))

    with connected(Flooding) as (client, noted):
        client.write(frame(b"first") + frame(b"second"))
        for _ in range(noted()):
            assert client.read().data == LARGE
        assert [noted(), noted()] == [("writable", True), "second"]


def test_closing_comes_after_what_was_sent_and_nothing_follows_it():
    class Closing(Noting):
        def on_message(self, message):
            self.send(b"before")
            self.close(4000, "why")
            self.send(b"after")
            self.close(4001, "again")
            self.read_next()

    goodbye = Close(4000, "why").serialize()
    with connected(Closing) as (client, noted):
        client.write(frame(b"begin") + frame(b"dropped"))
        assert noted() is None
        client.write(frame(goodbye, Opcode.CLOSE))
        everything = b"".join(iter(lambda: client.connection.recv(4096), b""))
        assert everything == frame(b"before", mask=False) + frame(goodbye, Opcode.CLOSE, mask=False)


def test_sending_and_closing_do_nothing_once_the_client_has_gone():
    class Late(Noting):
        def on_close(self):
            self.send(b"late")
            self.close(1000, "")
            self.note("no error")

    with connected(Late) as (client, noted):
        client.close()
        assert noted() == "no error"


def test_a_server_that_stops_says_so_and_waits_for_the_message_in_hand():
    class Slow(Noting):
        def on_message(self, message):
            self.note(message)
            self.read_next(after_s=0.5)

    with accepting(Slow) as (url, noted):
        client = RawSocket(url)
        client.write(frame(b"move"))
        assert noted() == "move"
    with closing(client):
        assert (noted(), close_code(client)) == (None, 1012)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(channels, "PING_EVERY_S", 0.05)
    monkeypatch.setattr(channels, "PONG_WITHIN_S", 1)
    monkeypatch.setattr(channels, "CLOSE_WITHIN_S", 0.3)


@pytest.mark.usefixtures("impatient")
def test_pings_go_on_while_they_are_answered_and_a_guessed_pong_does_not_count():
    with connected() as (client, noted):
        for _ in range(3):
            ping = client.read()
            assert ping.opcode is Opcode.PING
            client.write(frame(ping.data, Opcode.PONG))
        assert client.read().opcode is Opcode.PING
        client.write(frame(b"", Opcode.PONG))
        assert client.read().data[:2] == (1011).to_bytes(2)
        assert noted() is None


@pytest.mark.usefixtures("impatient")
@pytest.mark.parametrize("app_closes", [False, True])
def test_a_client_that_never_reads_is_dropped_though_writes_are_pending(app_closes):
    class Flooding(Noting):
        def on_message(self, message):
            self.send_until_unwritable()
            if app_closes:
                self.close(4000, "")
            self.read_next()

    with connected(Flooding) as (client, noted):
        client.write(frame(b"begin"))
        assert noted() is None
        wait_until_released(client.connection.getsockname())
