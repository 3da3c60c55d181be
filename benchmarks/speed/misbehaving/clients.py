"""The misbehaving clients. Each prepares, calls `scene.begin`, and goes on until it is killed."""

import asyncio
from contextlib import AsyncExitStack, suppress

import asyncpg
from websockets.exceptions import ConnectionClosed
from websockets.frames import Opcode

from benchmarks.speed.misbehaving.visitor import read_answer
from pyramid_solitaire.games.packing import pack_entry
from pyramid_solitaire.infra.postgres.schema import games
from pyramid_solitaire.rules import DRAW, RECYCLE
from pyramid_solitaire.wire.games import MAX_LOG_ENTRIES
from tests.support.raw_socket import frame

CLIENTS = {}
CUT_OFF = (OSError, ConnectionClosed)


def client(title):
    return lambda behave: CLIENTS.setdefault(title, behave)


def at_once(count, act):
    return asyncio.gather(*(act() for _ in range(count)))


async def again_and_again(count, act):
    """On `count` connections, each of which comes back as soon as it is answered or cut off."""

    async def repeat():
        while True:
            with suppress(*CUT_OFF):
                await act()

    await at_once(count, repeat)


async def crowd(scene, count):
    return await at_once(count, scene.visitor.guest)


async def lobby(scene):
    host = await scene.visitor.guest()
    return host, (await host.call("POST", "/races", max_players=100))["code"]


@client("Nobody")
async def nobody(scene):
    scene.begin()


@client("A 30 MiB header, and a 2 MiB `Host`")
async def huge_headers(scene):
    heads = [b"Host: x\r\nX: " + b"x" * 30 * 2**20, b"Host: " + b"x" * 2 * 2**20]
    requests = [b"GET / HTTP/1.1\r\n%b\r\n\r\n" % head for head in heads]

    async def send():
        for request in requests:
            reader, writer = await scene.visitor.open()
            try:
                writer.write(request)
                scene.note((await read_answer(reader))[0])
            finally:
                writer.transport.abort()

    scene.begin()
    await again_and_again(1, send)


@client("300 requests that stop halfway")
async def half_sent(scene):
    async def stop_halfway():
        reader, writer = await scene.visitor.open()
        writer.write(b"POST /api/v1/players HTTP/1.1\r\nHost: x\r\nContent-Le")
        scene.note((await read_answer(reader))[0])

    scene.begin()
    await again_and_again(300, stop_halfway)


async def flood(scene, frames):
    async def send():
        async with scene.visitor.socket() as ask:
            while not ask.transport.is_closing():
                if not ask.transport.get_write_buffer_size():
                    ask.transport.write(frames)
                await asyncio.sleep(0.005)

    scene.begin()
    await again_and_again(1, send)


@client("A flood of pings")
async def pings(scene):
    await flood(scene, frame(b"", Opcode.PING) * 40_000)


@client("40,000 tiny frames in a write")
async def tiny_frames(scene):
    await flood(scene, frame(b"1") * 40_000)


@client("Seeds of 2,600 combining marks")
async def long_seeds(scene):
    guest, seed = await scene.visitor.guest(), "a" + "\u0301\u0316" * 1300
    scene.begin()  # That is as many as a body holds, once they are escaped.
    await again_and_again(4, lambda: guest.call("POST", "/games", seed=seed))


@client("200 anonymous sockets that repeat `watch`")
async def repeated_watches(scene):
    _, code = await lobby(scene)

    async def watch():
        async with scene.visitor.socket() as ask:
            while True:
                await ask("watch", race_code=code)

    scene.begin()
    await again_and_again(200, watch)


@client("One player with 800 sockets")
async def many_sockets(scene):
    host, code = await lobby(scene)

    async def watch():
        with suppress(*CUT_OFF):
            async with host.socket() as ask:
                while True:
                    await ask("watch", race_code=code)

    scene.begin()
    await at_once(800, watch)


@client("Requests far over their rate, on 50 connections")
async def over_the_rate(scene):
    guest = await scene.visitor.guest()
    scene.begin()
    await again_and_again(50, lambda: guest.call("GET", "/me"))


async def veteran(scene, copies, log=b"", entries=0):
    guest = await scene.visitor.guest()
    game = await guest.call("POST", "/games", seed="1", passes="unlimited")
    changed = {"id": "id || n", "log": "$3", "version": "$4", "moves": "$4", "due_at": "NULL"}
    values = ", ".join(changed.get(name, name) for name in games.c.keys())  # noqa: SIM118
    copying = f"INSERT INTO games ({', '.join(games.c.keys())}) SELECT {values}"
    copying += " FROM games, generate_series(1, $2) AS n WHERE id = $1"
    await (await scene.postgres()).execute(copying, game["id"], copies, log, entries)
    return guest


def long_log(entries):
    moves = ([DRAW] * 24 + [RECYCLE]) * 200
    return b"".join(pack_entry(move, at_ms) for at_ms, move in enumerate(moves[:entries])), entries


@client("Exports of 22,000 games")
async def exports(scene):
    guest = await veteran(scene, 22_000, *long_log(68))
    scene.begin()
    await again_and_again(1, lambda: guest.call("GET", "/me/export", read=False))


@client("History pages of 5,000-move games")
async def long_games(scene):
    guest = await veteran(scene, 100, *long_log(MAX_LOG_ENTRIES - 1))
    scene.begin()
    await again_and_again(1, lambda: guest.call("GET", "/me/games?limit=100", read=False))


@client("580 `ready` calls at once in one lobby")
async def readiness(scene):
    host, code = await lobby(scene)
    for guest in await crowd(scene, 99):
        await guest.call("POST", f"/races/{code}/join")
    scene.begin()
    path = f"/races/{code}/ready"
    await asyncio.gather(*(host.call("POST", path, ready=n % 2 == 0) for n in range(580)))


@client("99 joins at once")
async def joins(scene):
    (_, code), guests = await lobby(scene), await crowd(scene, 99)
    scene.begin()
    await asyncio.gather(*(guest.call("POST", f"/races/{code}/join") for guest in guests))


@client("100 rematches at once")
async def rematches(scene):
    (host, code), guests = await lobby(scene), await crowd(scene, 99)
    for guest in guests:
        await guest.call("POST", f"/races/{code}/join")
    await host.call("POST", f"/races/{code}/start")
    await asyncio.sleep(3)
    for guest in (host, *guests):
        game_id = (await guest.call("GET", f"/races/{code}"))["me"]["game_id"]
        await guest.call("POST", f"/games/{game_id}/resign")
    scene.begin()
    await asyncio.gather(*(one.call("POST", f"/races/{code}/rematch") for one in (host, *guests)))


async def hold_locks(scene, lock):
    postgres = await scene.postgres()
    while True:
        async with postgres.transaction():
            await postgres.execute(lock)
            await asyncio.sleep(3.5)
        await asyncio.sleep(0.2)


@client("16 slow reads")
async def slow_reads(scene):
    guests = await crowd(scene, 16)
    scene.begin()
    reads = [again_and_again(1, lambda one=one: one.call("GET", "/daily/3")) for one in guests]
    await asyncio.gather(hold_locks(scene, "LOCK dailies"), *reads)


@client("A race's row locked for 3.5 s at a time")
async def locked_row(scene):
    host, code = await lobby(scene)
    scene.begin()
    await asyncio.gather(
        hold_locks(scene, f"SELECT FROM races WHERE code = '{code}' FOR UPDATE"),
        again_and_again(20, lambda: host.call("POST", f"/races/{code}/ready", ready=True)),
    )


@client("Postgres at its connection limit")
async def no_more_connections(scene):
    guests, postgres = await crowd(scene, 20), await scene.postgres()
    await postgres.execute("""
        SELECT pg_terminate_backend(pid, 1000) FROM pg_stat_activity
        WHERE starts_with(application_name, 'pyramid-solitaire') AND state = 'idle'
            AND state_change < now() - interval '20 ms' AND query NOT LIKE '%json_to_recordset%'
        LIMIT 10
    """)
    with suppress(asyncpg.TooManyConnectionsError):
        while True:
            await scene.postgres()
    scene.begin()
    while True:
        await asyncio.gather(*(guest.call("GET", "/me/stats") for guest in guests))
        await asyncio.sleep(0.25)


@client("4,001 watchers of one race")
async def watchers(scene):
    _, code = await lobby(scene)

    async def arrive(door):
        for _ in range(364):
            ask = await stack.enter_async_context((await door.guest()).socket())
            await ask("watch", race_code=code)

    async with AsyncExitStack() as stack:
        doors = map(scene.visitor_from, range(100, 111))  # One address may not have so many.
        await asyncio.gather(*map(arrive, doors))
        scene.begin()
        await asyncio.Future()


@client("99 people deal one-pass games within 20 s")
async def rush_for_deals(scene):
    async def deal(number, guest):
        await asyncio.sleep(number * 0.2)
        await guest.call("POST", "/games", kind="ranked", passes="1")

    guests = await crowd(scene, 99)
    scene.begin(at_least_s=120)
    await asyncio.gather(*map(deal, range(99), guests))
    scene.end()
