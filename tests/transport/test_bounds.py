"""What one HTTP connection may cost: its head, its silence, and how much it sends at once."""

import asyncio
import json
import logging
import socket
from contextlib import closing, contextmanager, suppress
from http.client import HTTPResponse
from queue import SimpleQueue
from threading import Event
from types import SimpleNamespace

import pytest

from pyramid_solitaire.infra.server import heads, http
from tests.support.serve import wait_until
from tests.transport.server import serving, traced_memory, wait_until_released

GET = b"GET / HTTP/1.1\r\nHost: a\r\n\r\n"
CHUNKED = b"POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"
SOCKET = b"GET /ws HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"


class App:
    """Answers the headers that it was given. A path asks for another way to answer."""

    def __init__(self):
        self.left = SimpleQueue()
        self.holding, self.go_on = Event(), Event()

    async def __call__(self, scope, receive, send):
        path = scope["path"]
        while path == "/held" and not self.go_on.is_set():
            self.holding.set()
            await asyncio.sleep(0.005)
        while path != "/early" and (event := await receive()).get("more_body", True):
            if event["type"] == "http.disconnect":
                return self.left.put(path)
        await send({"type": "http.response.start", "status": 200})
        body = b"x" * 20_000_000 if path == "/large" else repr(scope["headers"]).encode()
        return await send({"type": "http.response.body", "body": body})


@pytest.fixture(scope="module")
def server():
    app = App()
    with serving(app, timeout_keep_alive=2) as url:
        yield SimpleNamespace(app=app, port=int(url.rpartition(":")[2]))


@pytest.fixture
def short_timeouts(monkeypatch):
    for name in ("SEND_WITHIN_S", "READ_WITHIN_S", "LINGER_S"):
        monkeypatch.setattr(http, name, 0.2)
    monkeypatch.setattr(http, "CHECK_EVERY_S", 0.02)


@pytest.fixture(autouse=True)
def nothing_goes_wrong(caplog):
    yield
    assert [each for each in caplog.get_records("call") if each.levelno >= logging.ERROR] == []


@contextmanager
def sending(server, data):
    with closing(socket.create_connection(("127.0.0.1", server.port), timeout=30)) as client:
        client.sendall(data)
        yield client


def answer_on(client):
    answer = HTTPResponse(client)
    answer.begin()
    answer.body = answer.read()
    return answer


def all_from(client):
    return b"".join(iter(lambda: client.recv(65536), b""))


def refusal_on(client):
    answer = answer_on(client)
    problem = json.loads(answer.body)
    assert answer.getheader("content-type") == "application/problem+json"
    assert answer.getheader("x-request-id")
    assert problem["status"] == answer.status
    assert all_from(client) == b""
    return answer.status, problem["code"]


def head_of(size):
    start = b"GET / HTTP/1.1\r\nCookie: "
    return start + b"x" * (size - len(start) - 4) + b"\r\n\r\n"


@pytest.mark.parametrize(
    ("sent", "refusal"),
    [
        pytest.param(lambda: head_of(30 * 2**20), 431, id="30 MiB header"),
        pytest.param(lambda: head_of(heads.MAX_HEAD_BYTES + 1), 431, id="a byte too many"),
        pytest.param(
            lambda: b"GET / HTTP/1.1\r\n" + b"a: b\r\n" * 129 + b"\r\n", 431, id="many headers"
        ),
        pytest.param(lambda: b"\r\n" * 40_000, 431, id="blank lines"),
        pytest.param(lambda: CHUNKED + b"0\r\nx: " + b"x" * 100_000, 431, id="trailer"),
        pytest.param(lambda: CHUNKED + b"1;" + b"x" * 100_000, 431, id="chunk extension"),
        pytest.param(lambda: b"GET /" + b"x" * heads.MAX_URL_BYTES, 414, id="URL"),
        pytest.param(lambda: CHUNKED + b"nonsense\r\n", 400, id="bad chunk"),
        pytest.param(lambda: b"hello there\r\n\r\n", 400, id="not HTTP"),
        pytest.param(lambda: SOCKET + b"Host: a/b\r\n\r\n", 400, id="a socket's Host"),
    ],
)
def test_a_bad_request_is_refused_as_a_problem(server, sent, refusal):
    codes = {400: "invalid_request", 414: "url_too_long", 431: "headers_too_large"}
    with sending(server, sent()) as client:
        assert refusal_on(client) == (refusal, codes[refusal])


def test_requests_at_the_limits_are_answered_on_one_connection(server):
    with sending(server, b"") as client:
        for request in (
            head_of(heads.MAX_HEAD_BYTES),
            head_of(heads.MAX_HEAD_BYTES),
            b"GET / HTTP/1.1\r\n" + b"a: b\r\n" * heads.MAX_HEADERS + b"\r\n",
            b"GET /" + b"x" * (heads.MAX_URL_BYTES - 1) + b" HTTP/1.1\r\n\r\n",
            b"POST / HTTP/1.1\r\nContent-Length: 300000\r\n\r\n" + b"x" * 300_000,
        ):
            client.sendall(request)
            assert answer_on(client).status == 200


@pytest.mark.parametrize(
    "host", ["x" * 254, "a/b", "a b", "a@b", '"><b>', "a:b", "[::1", "é", "a\r\nHost: b"], ids=len
)
def test_a_host_that_is_no_name_or_address_reaches_no_route(server, host):
    with sending(server, f"GET / HTTP/1.1\r\nHost: {host}\r\n\r\n".encode()) as client:
        assert refusal_on(client) == (400, "invalid_request")


@pytest.mark.parametrize(
    "host", ["", "Cards.example.", "my_app:8000", "192.0.2.1:80", "[::1]:8000", "[fe80::1%25eth0]"]
)
def test_any_real_host_is_passed_on(server, host):
    with sending(server, f"GET / HTTP/1.1\r\nHost: {host}\r\n\r\n".encode()) as client:
        assert answer_on(client).body == repr([(b"host", host.encode())]).encode()


def test_a_trailer_does_not_become_a_header(server):
    with sending(server, CHUNKED + b"0\r\nHost: a/b\r\n\r\n") as client:
        assert answer_on(client).body == b"[(b'transfer-encoding', b'chunked')]"


@pytest.mark.parametrize("bad", [b"nonsense\r\n", CHUNKED + b"nonsense\r\n"])
def test_a_refusal_comes_after_the_answers_to_earlier_requests(server, bad):
    with sending(server, GET * 2 + bad) as client:
        answers = all_from(client).split(b"HTTP/1.1 ")[1:]
    assert [answer[:3] for answer in answers] == [b"200", b"200", b"400"]


def test_a_half_sent_head_times_out_however_it_trickles(server, short_timeouts):
    with sending(server, b"GET / HTTP/1.1\r\nx: ") as client:
        client.settimeout(0.01)
        for _ in range(3000):
            with suppress(TimeoutError):
                client.recv(1, socket.MSG_PEEK)
                break
            client.sendall(b"x")
        client.settimeout(30)
        assert refusal_on(client) == (408, "request_timeout")


def test_a_half_sent_body_times_out_and_the_app_is_told(server, short_timeouts):
    with sending(server, b"POST /half HTTP/1.1\r\nContent-Length: 9\r\n\r\nhalf") as client:
        assert refusal_on(client) == (408, "request_timeout")
        wait_until(lambda: server.app.left.get(timeout=30) == "/half")


def test_a_silent_connection_is_closed_even_if_the_client_keeps_its_end(server, short_timeouts):
    with sending(server, b"") as client:
        assert all_from(client) == b""
        wait_until_released(client.getsockname())


@pytest.mark.parametrize("then", [b"\r\n", b"ha", b"half"], ids=["blank line", "half", "whole"])
def test_what_follows_an_answer_does_not_keep_a_connection_open(server, short_timeouts, then):
    length = 0 if then == b"\r\n" else 4
    with sending(server, b"POST /early HTTP/1.1\r\nContent-Length: %d\r\n\r\n" % length) as client:
        assert answer_on(client).status == 200
        client.sendall(then)
        assert all_from(client) == b""


def test_no_deadline_runs_while_it_is_the_server_that_waits(server, short_timeouts):
    server.app.holding.clear()
    server.app.go_on.clear()
    with sending(server, b"GET /held HTTP/1.1\r\n\r\n" + GET + GET[:9]) as client:
        assert server.app.holding.wait(30)
        with sending(server, b"") as later:
            assert all_from(later) == b""  # So a whole deadline has passed.
        client.sendall(GET[9:-2] + b"Connection: close\r\n\r\n")
        server.app.go_on.set()
        assert all_from(client).count(b"HTTP/1.1 200") == 3


@pytest.mark.parametrize(
    "rest", [b"\r\n", b"Connection: close\r\n\r\n", b"\r\n" + GET * 3], ids=len
)
def test_a_client_that_never_reads_its_answer_is_dropped(server, short_timeouts, rest):
    with sending(server, b"GET /large HTTP/1.1\r\n" + rest) as client:
        client.recv(1)
        wait_until_released(client.getsockname())


def test_pipelined_requests_are_all_answered(server):
    with sending(server, GET * 1500 + b"GET / HTTP/1.0\r\n\r\n") as client:
        assert all_from(client).count(b"HTTP/1.1 200") == 1501


@pytest.mark.parametrize(
    ("start", "piece"),
    [
        (b"GET /held HTTP/1.1\r\n\r\n", GET),
        (CHUNKED.replace(b"/ ", b"/held "), b"ff\r\n" + b"x" * 255 + b"\r\n"),
    ],
    ids=["requests", "body"],
)
def test_a_connection_that_the_app_is_behind_with_costs_little_memory(server, start, piece):
    server.app.go_on.clear()
    flood = piece * (40_000_000 // len(piece))
    with traced_memory() as memory, sending(server, start) as client:
        client.settimeout(0.3)
        with pytest.raises(TimeoutError):
            client.sendall(flood)
    server.app.go_on.set()
    assert memory.peak < 2 * 2**20
