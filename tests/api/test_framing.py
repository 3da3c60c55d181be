"""However a client's bytes are cut up, its messages mean the same."""

import json
from contextlib import closing, suppress
from random import Random
from threading import Thread

import pytest
from websockets.frames import Opcode

from pyramid_solitaire.infra.server import channel
from tests.support.raw_socket import RawSocket, frame
from tests.support.serve import wait_until
from tests.support.stage import open_sockets, staged


@pytest.fixture(scope="module")
def stage():
    with staged() as stage:
        yield stage


def raw_socket(guest):
    return closing(RawSocket(f"{guest.worker.url}/api/v1/ws"))


def reply_to(raw):
    while (reply := raw.read()).opcode is Opcode.PONG:
        pass
    return json.loads(reply.data)["reply_to"]


def ping(message_id):
    return json.dumps({"type": "ping", "id": message_id}, ensure_ascii=False).encode()


@pytest.mark.parametrize("seed", range(8))
def test_frames_of_any_size_cut_anywhere_are_answered_in_order(guest, seed):
    random = Random(seed)
    with raw_socket(guest) as raw:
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
            assert [reply_to(raw) for _ in ids] == ids


WAYS = (
    frame,
    frame,
    lambda text: frame(text, Opcode.BINARY),
    lambda text: frame(b"", Opcode.PING) + frame(text),
    lambda text: frame(text[:5], fin=False) + frame(text[5:], Opcode.CONT),
)


def test_the_rest_of_a_frame_that_looks_like_a_frame_is_not_taken_for_one(guest):
    inner = bytes([0x81, 0x80 | len(ping("inner")), 0, 0, 0, 0]) + ping("inner")
    with raw_socket(guest) as raw:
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
    with raw_socket(guest) as raw:
        for part in parts:
            raw.write(part)
            guest.get("/me")
        closed = raw.read()
        assert (closed.opcode, int.from_bytes(closed.data[:2])) == (Opcode.CLOSE, code)


def test_a_client_that_does_not_read_is_not_read_from_and_then_misses_nothing(guest):
    ids = [f"{number:016000}" for number in range(1500)]
    with raw_socket(guest) as raw:
        raw.connection.settimeout(1)
        unsent = memoryview(b"".join(frame(ping(message_id)) for message_id in ids))
        with pytest.raises(TimeoutError):  # noqa: PT012 - It is the loop that has to stall.
            while unsent:
                unsent = unsent[raw.connection.send(unsent) :]
        raw.connection.settimeout(30)
        sender = Thread(target=raw.write, args=[unsent])
        sender.start()
        assert [reply_to(raw) for _ in ids] == ids
        sender.join()


def test_a_client_that_never_reads_again_is_dropped_when_a_ping_goes_unanswered(stage, monkeypatch):
    for name in ("PING_EVERY_S", "PONG_WITHIN_S"):
        monkeypatch.setattr(channel, name, 1)
    guest = stage.guest()
    wait_until(lambda: open_sockets() == 0)
    with raw_socket(guest) as raw:
        raw.write(frame(json.dumps({"type": "hello", "token": guest.token}).encode()))
        assert json.loads(raw.read().data)["type"] == "welcome"
        raw.connection.settimeout(0.3)
        with suppress(OSError):
            raw.write(frame(ping("x" * 16_000)) * 1500)
        wait_until(lambda: open_sockets() == 0)
