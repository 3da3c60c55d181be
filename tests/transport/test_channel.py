"""What `Channel` promises an app, on the real server."""

import asyncio
from contextlib import closing, contextmanager
from queue import SimpleQueue

import pytest
from websockets.frames import Close, Opcode

from pyramid_solitaire.infra.server.channel import Channel
from tests.support.raw_socket import RawSocket, frame
from tests.transport.server import serving

LARGE = b"x" * 60_000


@contextmanager
def connected(handler, **options):
    """A client, and a function that waits for the next thing that `handler` has noted."""
    notes = SimpleQueue()

    async def app(scope, receive, send):
        await receive()
        await send({"type": "websocket.accept"})
        await handler(Channel(scope), notes.put)

    with serving(app, **options) as url, closing(RawSocket(url)) as client:
        yield client, lambda: notes.get(timeout=30)


async def note_messages(channel, note):
    while (message := await channel.receive()) is not None:
        note(message)
    note(None)


def send_until_unwritable(channel):
    """How many messages that took."""
    for sent in range(1, 2000):
        channel.send(LARGE)
        if not channel.writable:
            return sent
    raise AssertionError("The channel stayed writable")


def test_text_is_received_as_str_and_binary_as_bytes():
    with connected(note_messages) as (client, noted):
        for message in ["", "move", "x" * 125, "é", b"", b"\xff", "x" * 126, "move"]:
            is_text = isinstance(message, str)
            client.write(frame(message.encode()) if is_text else frame(message, Opcode.BINARY))
            assert noted() == message


@pytest.mark.parametrize("politely", [True, False])
def test_none_is_received_after_the_last_message_of_a_client_that_leaves(politely):
    with connected(note_messages) as (client, noted):
        client.write(frame(b"last"))
        if politely:
            client.write(frame(Close(1000, "").serialize(), Opcode.CLOSE))
        else:
            client.close()
        assert [noted(), noted()] == ["last", None]


def test_other_tasks_run_between_messages_that_arrived_together():
    async def handler(channel, note):
        while message := await channel.receive():
            note(message)
            asyncio.get_running_loop().call_soon(note, "other")

    with connected(handler) as (client, noted):
        client.write(frame(b"a") + frame(b"b") + frame(b"c"))
        assert [noted() for _ in range(6)] == ["a", "other", "b", "other", "c", "other"]


def test_reading_stops_when_short_frames_come_one_by_one_and_the_app_takes_none():
    async def handler(channel, note):
        protocol = channel._protocol
        for _ in range(2):
            note("send one")
            queued = len(protocol.queue)
            while len(protocol.queue) == queued:  # noqa: ASYNC110 - Receiving would empty it.
                await asyncio.sleep(0.001)
        note(protocol.transport.is_reading())

    with connected(handler) as (client, noted):
        while (note := noted()) == "send one":
            client.write(frame(b"move"))
        assert note is False


def test_messages_of_every_length_are_sent_as_text_in_order():
    texts = [b"x" * length for length in (0, 125, 126, 2**16 - 1, 2**16)] + ["é".encode()]

    async def handler(channel, _):
        for text in texts:
            channel.send(text)
        await channel.receive()

    with connected(handler) as (client, _):
        read = [client.read() for _ in texts]
        assert [(each.opcode, each.data) for each in read] == [(Opcode.TEXT, t) for t in texts]


def test_a_channel_is_unwritable_until_the_client_catches_up_and_then_says_so():
    async def handler(channel, note):
        channel.on_drained(lambda: note(("drained", channel.writable)))
        note(send_until_unwritable(channel))
        await channel.receive()

    with connected(handler) as (client, noted):
        for _ in range(noted()):
            assert client.read().data == LARGE
        assert noted() == ("drained", True)


def test_nothing_is_received_while_the_channel_is_unwritable():
    async def handler(channel, note):
        await channel.receive()
        sent = send_until_unwritable(channel)
        receiving = asyncio.create_task(channel.receive())
        for _ in range(3):  # More turns of the loop than taking a queued message needs.
            await asyncio.sleep(0)
        note((sent, receiving.done()))
        note(await receiving)

    with connected(handler) as (client, noted):
        client.write(frame(b"first") + frame(b"second"))
        sent, received_early = noted()
        assert not received_early
        for _ in range(sent):
            client.read()
        assert noted() == "second"


def test_closing_comes_after_what_was_sent_and_nothing_follows_it():
    async def handler(channel, note):
        await channel.receive()
        channel.send(b"before")
        await channel.close(4000, "why")
        channel.send(b"after")
        await channel.close(4001, "again")
        note(await channel.receive())

    goodbye = Close(4000, "why").serialize()
    with connected(handler) as (client, noted):
        client.write(frame(b"begin"))
        assert noted() is None
        client.write(frame(goodbye, Opcode.CLOSE))
        everything = b"".join(iter(lambda: client.connection.recv(4096), b""))
        assert everything == frame(b"before", mask=False) + frame(goodbye, Opcode.CLOSE, mask=False)


def test_sending_and_closing_do_nothing_once_the_client_has_gone():
    async def handler(channel, note):
        await channel.receive()
        channel.send(b"late")
        await channel.close(1000, "")
        note("no error")

    with connected(handler) as (client, noted):
        client.close()
        assert noted() == "no error"


def test_a_client_that_never_reads_is_dropped_though_writes_are_pending():
    async def handler(channel, note):
        send_until_unwritable(channel)
        note(await channel.receive())

    with connected(handler, ws_ping_interval=0.2, ws_ping_timeout=0.2) as (_, noted):
        assert noted() is None
