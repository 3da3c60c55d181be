"""Runs one misbehaving client, in a process of its own."""

import asyncio
import resource
from collections import Counter
from time import monotonic
from typing import NamedTuple

import asyncpg
import uvloop

from benchmarks.speed.misbehaving.clients import CLIENTS
from benchmarks.speed.misbehaving.visitor import Visitor


class Spell(NamedTuple):
    began: float
    ended: float
    statuses: Counter
    """Of the answers that the misbehaving client got."""
    longest_s: float


class Scene:
    def __init__(self, port, database_url, number, seconds):
        self._port, self._database_url, self._seconds = port, database_url, seconds
        self._over = asyncio.Event()
        self._began, self._statuses, self._longest_s = None, Counter(), 0
        self._connections = []
        self.visitor = self.visitor_from(number)

    def visitor_from(self, number):
        return Visitor(self._port, f"127.0.1.{number + 1}", self.note)

    async def postgres(self):
        self._connections.append(await asyncpg.connect(self._database_url))
        return self._connections[-1]

    def note(self, status, due=None):
        if self._began:
            self._statuses[status] += 1
            self._longest_s = max(self._longest_s, monotonic() - (due or monotonic()))

    def begin(self, at_least_s=0):
        self._began = monotonic()
        asyncio.get_running_loop().call_later(max(self._seconds, at_least_s), self.end)

    def end(self):
        self._over.set()

    async def run(self, behave, report):
        async with asyncio.TaskGroup() as group:
            group.create_task(behave(self))
            await self._over.wait()
            report(Spell(self._began, monotonic(), self._statuses, self._longest_s))
            await asyncio.Future()  # It is killed, as rudely as it came.


def misbehave(title, pipe, *setting):
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 10_240), most))

    async def run():
        await Scene(*setting).run(CLIENTS[title], pipe.send)

    uvloop.run(run())
