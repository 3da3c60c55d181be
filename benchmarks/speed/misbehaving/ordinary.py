"""Ordinary players: tables of four who race on sockets, and as many who play alone over REST."""

import asyncio
from contextlib import AsyncExitStack
from random import Random
from time import monotonic

from benchmarks.speed.misbehaving.visitor import Visitor

SEATS = 4
PACE_S = 0.25

_random = Random(1)


async def play(port, tables, note):
    """Until it is cancelled."""
    door = Visitor(port, "127.0.0.2", note)
    async with asyncio.TaskGroup() as group:
        for _ in range(tables):
            group.create_task(_race([await door.guest() for _ in range(SEATS)]))
            for _ in range(SEATS):
                group.create_task(_play_alone(await door.guest()))


async def _play_alone(guest):
    def move(game, due, **move):
        return guest.call("POST", f"/games/{game['id']}/moves", due, **move)

    while True:
        await _play_out(await guest.call("POST", "/games", kind="ranked"), move)


async def _race(guests):
    async with AsyncExitStack() as stack:
        sockets = [await stack.enter_async_context(guest.socket()) for guest in guests]
        while True:
            code = (await guests[0].call("POST", "/races"))["code"]
            for guest, ask in zip(guests, sockets, strict=True):
                await guest.call("POST", f"/races/{code}/join")
                await ask("watch", race_code=code)
            await guests[0].call("POST", f"/races/{code}/start")
            await asyncio.sleep(3)
            await asyncio.gather(*map(_run, guests, sockets, [code] * SEATS))


async def _run(guest, ask, code):
    async def move(game, due, **move):
        return (await ask("move", due, game_id=game["id"], **move))["game"]

    game_id = (await guest.call("GET", f"/races/{code}"))["me"]["game_id"]
    await _play_out(await guest.call("GET", f"/games/{game_id}"), move)
    await ask("unwatch", race_code=code)


async def _play_out(game, move):
    """Each wait counts from when the move was due, so a stall is charged to all that it held up."""
    due = monotonic() + PACE_S * _random.random()
    while game["status"] == "playing":
        await asyncio.sleep(due - monotonic())
        game = await move(
            game, due, move=_random.choice(game["legal_moves"][:2]), version=game["version"]
        )
        due += PACE_S
