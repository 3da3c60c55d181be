"""Steady writers that time how the service meets each outage, and how soon it is back."""

import asyncio
from contextlib import suppress
from itertools import chain, cycle, islice
from math import inf
from time import monotonic
from typing import NamedTuple

import httpx

from pyramid_solitaire.rules import DRAW, UNDO
from tests.faults.reconnecting_socket import ReconnectingSocket
from tests.faults.rest import Rest, is_problem

_PAUSE_S = 0.1
_MOVES_A_GAME = 200


class Attempt(NamedTuple):
    sent: float
    answered: float
    accepted: bool


class Probes:
    def __init__(self, world):
        self._world = world
        self._writers = {"REST": [], "socket": [], "pipelined": []}
        self._redis_seen = []

    async def run(self):
        await asyncio.gather(self._ask_readiness(), *map(self._write, self._writers))

    async def all_is_well(self):
        """Returns once every probe has got through."""
        now = monotonic()
        async for _ in self._world.attempts("the service's return"):
            if all(times and times[-1] > now for times in [*self._accepted(), self._redis_seen]):
                return

    def timings(self):
        """The worst seconds of each kind, over all the outages."""
        if failovers := self._world.history.failovers:
            return self._failover_timings(failovers)
        postgres, redis, _ = self._world.history.outages.values()
        attempts = [attempt for writer in self._writers.values() for attempt in writer]
        figures = {
            "to a 503 without Postgres": [
                min(attempt.answered, end) - max(attempt.sent, start)
                for start, end in postgres
                for attempt in attempts
            ],
            "to resume after Postgres": [
                wait for times in self._accepted() for wait in _waits_after(postgres, times)
            ],
            "for a move without Redis": [
                attempt.answered - attempt.sent
                for attempt in attempts
                if _overlaps(attempt, redis) and not _overlaps(attempt, postgres)
            ],
            "to resume after Redis": _waits_after(_merged(redis, postgres), self._redis_seen),
        }
        stores = postgres, postgres, redis, redis
        return {
            name: max(seconds)
            for (name, seconds), outages in zip(figures.items(), stores, strict=True)
            if outages and seconds
        }

    def _failover_timings(self, failovers):
        """From the fault until the first move that the new primary has committed."""
        times = sorted(chain(*self._accepted()))
        worst = {}
        for kind, began, promoted in failovers:
            name = f"until play resumes, from {kind.replace('_', ' ')}"
            resumed = next((at for at in times if at > promoted), inf)
            worst[name] = max(worst.get(name, 0), resumed - began)
        return worst

    def _accepted(self):
        return [[one.answered for one in tries if one.accepted] for tries in self._writers.values()]

    async def _write(self, how):
        world = self._world
        async with Rest(world) as rest:
            signed_up = await rest.post("/players")
            rest.token = world.history.tokens[signed_up["player"]["id"]] = signed_up["token"]
            async with ReconnectingSocket(world, rest.token, spared=True) as socket:
                while not world.closing:
                    game = await rest.post("/games", winnable=False)
                    await self._draw_and_undo(how, rest, socket, game["id"])
                    await rest.post(f"/games/{game['id']}/resign")

    async def _draw_and_undo(self, how, rest, socket, game_id):
        version = 0
        while version < _MOVES_A_GAME and not self._world.closing:
            first, count = version % 2, 3 if how == "pipelined" else 1
            moves = list(islice(cycle([DRAW, UNDO]), first, first + count))
            if how != "REST":
                await socket.connected()
            sent = monotonic()
            if how == "REST":
                answers = [await rest.move(game_id, version, *moves)]
            else:
                answers = await socket.moves(game_id, version, moves)
            accepted = all(answer and not is_problem(answer) for answer in answers)
            self._writers[how].append(Attempt(sent, monotonic(), accepted))
            version += count * accepted
            for answer in answers:
                if answer and answer.get("code") == "stale_version":
                    await socket.watch(game_id=game_id)
                    version = answer["game"]["version"]
                    break
            await asyncio.sleep(_PAUSE_S * count)

    async def _ask_readiness(self):
        async with httpx.AsyncClient(trust_env=False) as http:
            while not self._world.closing:
                with suppress(httpx.TransportError):
                    response = await http.get(f"{self._world.cluster.serve.url}/readyz")
                    if response.json().get("redis") == "up":
                        self._redis_seen.append(monotonic())
                await asyncio.sleep(2 * _PAUSE_S)


def _overlaps(attempt, outages):
    return any(attempt.sent < end and start < attempt.answered for start, end in outages)


def _merged(redis, postgres):
    """`/readyz` tells of Redis only while Postgres answers, so those outages count as its own."""
    merged = []
    for start, end in sorted([*redis, *postgres]):
        if merged and start <= merged[-1][1]:
            merged[-1][1] = max(end, merged[-1][1])
        else:
            merged.append([start, end])
    return merged


def _waits_after(outages, successes):
    """From each outage's end to the first success, or to the next outage if that comes first."""
    next_starts = [start for start, _ in outages[1:]] + [inf]
    return [
        min(next((at for at in successes if at > end), inf), next_start) - end
        for (_, end), next_start in zip(outages, next_starts, strict=False)
    ]
