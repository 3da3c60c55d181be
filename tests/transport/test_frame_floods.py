"""No run of frames holds the worker, whether or not the app gets to see them."""

from contextlib import suppress

import pytest
from websockets.frames import Opcode

from pyramid_solitaire.infra.server import websocket
from pyramid_solitaire.infra.server.websocket import MAX_EXTRA_FRAMES
from tests.support.raw_socket import frame
from tests.transport.server import traced_memory, wait_until_released
from tests.transport.test_channel import connected, note_messages

PING, PONG = frame(b"", Opcode.PING), frame(b"", Opcode.PONG)
FIRST, MIDDLE, LAST = (
    frame(b"", fin=False),
    frame(b"", Opcode.CONT, fin=False),
    frame(b"", Opcode.CONT),
)


@pytest.mark.parametrize("extra", [PING, PONG, MIDDLE], ids=["ping", "pong", "continuation"])
def test_frames_that_the_app_never_sees_close_the_socket_once_over_their_budget(extra):
    with connected(note_messages) as (client, noted):
        client.write(FIRST + extra * MAX_EXTRA_FRAMES + LAST)
        assert noted() == ""
        client.write(FIRST + extra + LAST)
        assert noted() is None
        while (closed := client.read()).opcode is Opcode.PONG:
            pass
        assert (closed.opcode, int.from_bytes(closed.data[:2])) == (Opcode.CLOSE, 1008)


def test_the_budget_comes_back(monkeypatch):
    monkeypatch.setattr(websocket, "EXTRA_FRAMES_IN_S", 0)
    with connected(note_messages) as (client, noted):
        client.write(PONG * MAX_EXTRA_FRAMES * 2 + frame(b"still open"))
        assert noted() == "still open"


@pytest.mark.parametrize("message", [frame(b""), FIRST + LAST], ids=["whole", "in two"])
def test_thousands_of_messages_in_one_read_all_arrive_and_cost_little_memory(message):
    async def handler(channel, note):
        received = 0
        while await channel.receive() == "":
            received += 1
        note(received)

    with connected(handler) as (client, noted), traced_memory() as memory:
        client.write(message * 5000 + frame(b"end"))
        assert noted() == 5000
    assert memory.peak < 500_000  # Parsed all at once, they take over twice as much.


def test_messages_count_too_once_the_app_has_closed_and_drops_them():
    async def handler(channel, note):
        channel._protocol.close_timeout = 600
        await channel.close(4000, "")
        note("closed")

    with connected(handler) as (client, noted):
        address = client.connection.getsockname()
        noted()
        with suppress(OSError):
            client.write(frame(b"") * (MAX_EXTRA_FRAMES + 1))
        wait_until_released(address)


def test_a_closed_socket_whose_client_never_reads_the_rest_is_dropped():
    async def handler(channel, note):
        protocol = channel._protocol
        protocol.close_timeout = 0.3
        protocol.transport.set_write_buffer_limits(2**26)
        channel.send(b"x" * 20_000_000)
        await channel.close(4000, "")
        note("closed")

    with connected(handler, ws_ping_interval=0.2) as (client, noted):
        address = client.connection.getsockname()
        noted()
        wait_until_released(address)
