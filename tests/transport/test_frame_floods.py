"""No run of frames holds the worker, whether or not the app gets to see them."""

import asyncio
from contextlib import suppress

import pytest
from websockets.frames import Opcode

from pyramid_solitaire.infra.server import channel
from pyramid_solitaire.infra.server.channel import MAX_EXTRA_FRAMES
from tests.support.raw_socket import frame
from tests.transport.server import traced_memory, wait_until_released
from tests.transport.test_channel import Noting, close_code, connected

PING, PONG = frame(b"", Opcode.PING), frame(b"", Opcode.PONG)
FIRST, MIDDLE, LAST = (
    frame(b"", fin=False),
    frame(b"", Opcode.CONT, fin=False),
    frame(b"", Opcode.CONT),
)


@pytest.mark.parametrize("extra", [PING, PONG, MIDDLE], ids=["ping", "pong", "continuation"])
def test_frames_that_the_app_never_sees_close_the_socket_once_over_their_budget(extra):
    with connected() as (client, noted):
        client.write(FIRST + extra * MAX_EXTRA_FRAMES + LAST)
        assert noted() == ""
        client.write(FIRST + extra + LAST)
        assert noted() is None
        assert close_code(client) == 1008


def test_the_budget_comes_back(monkeypatch):
    monkeypatch.setattr(channel, "EXTRA_FRAMES_IN_S", 0)
    with connected() as (client, noted):
        client.write(PONG * MAX_EXTRA_FRAMES * 2 + frame(b"still open"))
        assert noted() == "still open"


@pytest.mark.parametrize("message", [frame(b""), FIRST + LAST], ids=["whole", "in two"])
def test_thousands_of_messages_in_one_read_all_arrive_and_cost_little_memory(message):
    class Counting(Noting):
        received = 0

        def on_message(self, message):
            if message:
                self.note(self.received)
            self.received += 1
            asyncio.get_running_loop().call_soon(self.read_next)

    data = message * 50_000 + frame(b"end")
    with connected(Counting) as (client, noted), traced_memory() as memory:
        client.write(data)
        assert noted() == 50_000
    assert memory.peak < 100_000  # Read all at once, they take several times as much.


def test_messages_count_too_once_the_app_has_closed_and_drops_them(monkeypatch):
    class Closing(Noting):
        def on_open(self):
            self.close(4000, "")

    monkeypatch.setattr(channel, "CLOSE_WITHIN_S", 600)
    with connected(Closing) as (client, noted):
        address = client.connection.getsockname()
        assert noted() is None
        with suppress(OSError):
            client.write(frame(b"") * (MAX_EXTRA_FRAMES + 1))
        wait_until_released(address)
