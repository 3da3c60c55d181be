"""Injects the faults. Each target has a seeded schedule of its own, so their faults overlap."""

import asyncio
import os
import signal
from collections import Counter
from contextlib import asynccontextmanager, suppress
from random import Random
from time import monotonic

import httpx

from tests.faults.cluster import frozen, killed, read_only
from tests.faults.history import Unwritable
from tests.faults.rest import Rest
from tests.faults.world import PATIENCE_S

TARGETS = (
    ("kill_worker",),
    ("kill_postgres", "freeze_postgres", "make_read_only", "fill_disk", "step_all_clocks"),
    ("step_one_clock",),
    ("kill_redis", "empty_redis", "rewind_redis", "freeze_redis"),
    ("cut_sockets",),
    ("stall_socket",),
)
_STEPS_S = (3, 30, 3600, 86_400, 400 * 86_400)
_LENGTHS = {"freeze_postgres": 1, "freeze_redis": 1, "make_read_only": 0.5, "fill_disk": 0.5}
"""As shares of a plan's `freeze_s`."""


class Nemesis:
    targets = TARGETS

    def __init__(self, world, plan, seed):
        self._world, self._cluster, self._plan, self._seed = world, world.cluster, plan, seed
        self._snapshots = []
        self._all_ahead_s = 0
        self.injected = Counter()
        self.workers_killed = set()

    async def run(self):
        async with asyncio.TaskGroup() as group:
            group.create_task(asyncio.sleep(self._plan.seconds))
            for faults in self.targets:
                group.create_task(self._torment(faults, Random(f"{self._seed} {faults}")))
        if self._all_ahead_s or self.injected["step_one_clock"]:
            await asyncio.to_thread(self._cluster.clocks.set_all, 0)

    async def _torment(self, kinds, random):
        faults = [kind for kind in kinds for _ in range(self._plan.faults.get(kind, 0))]
        random.shuffle(faults)
        end = monotonic() + self._plan.seconds
        for done, fault in enumerate(faults):
            ahead = faults[done:]
            frozen_s = self._plan.freeze_s * sum(_LENGTHS.get(kind, 0) for kind in ahead)
            pause_s = max((end - monotonic() - frozen_s) / (len(ahead) + 1), 0.5)
            await asyncio.sleep(pause_s * random.uniform(0.7, 1.3))
            await getattr(self, fault)(random)
            self.injected[fault] += 1

    async def kill_worker(self, random):
        """Only while the other one serves: with no worker there is nothing to observe."""
        async for _ in self._world.attempts("a replacement worker", pause_s=0.5):
            serving = await asyncio.to_thread(self._cluster.serving_workers)
            serving = [pid for pid in serving if pid not in self.workers_killed]
            if len(serving) == 2:
                break
        victim = random.choice(serving)
        self.workers_killed.add(victim)
        os.kill(victim, signal.SIGKILL)

    async def kill_postgres(self, random):
        await self._outage("postgres", killed(self._cluster.postgres), random.uniform(0, 2))

    async def freeze_postgres(self, random):
        await self._outage("postgres", frozen(self._cluster.postgres), self._plan.freeze_s)

    async def make_read_only(self, random):
        await self._refuse_writes(read_only(self._cluster.postgres), "read-only")

    async def fill_disk(self, random):
        disk = self._cluster.disk
        await self._refuse_writes(disk.full(), "no disk space", keep_up=disk.fill)

    async def step_all_clocks(self, random):
        """Away from the true time and back to it, in turn, so each step is also undone."""
        self._all_ahead_s = 0 if self._all_ahead_s else _some_step(random)
        await asyncio.to_thread(self._cluster.clocks.set_all, self._all_ahead_s)
        async for _ in self._world.attempts("the workers to notice a step"):
            if await asyncio.to_thread(self._cluster.clocks.is_noticed):
                break

    async def step_one_clock(self, random):
        pick, ahead_s = random.random(), _some_step(random)
        async for _ in self._world.attempts("a worker"):
            if pids := await asyncio.to_thread(self._cluster.serve.worker_pids):
                break
        self._cluster.clocks.set_one(pids[int(pick * len(pids))], ahead_s)

    async def kill_redis(self, random):
        await self._outage("redis", killed(self._cluster.redis), random.uniform(0, 3))

    async def freeze_redis(self, random):
        await self._outage("redis", frozen(self._cluster.redis), self._plan.freeze_s)

    async def empty_redis(self, random):
        await asyncio.to_thread(self._cluster.tell_redis, "FLUSHALL")

    async def rewind_redis(self, random):
        """To a moment ago, when the games in play were younger, or to any earlier snapshot."""
        self._snapshots.append(await asyncio.to_thread(self._cluster.snapshot_redis))
        await asyncio.sleep(1.5)
        snapshot = random.choice([self._snapshots[-1], random.choice(self._snapshots)])
        await self._outage("redis", self._cluster.redis_rewound(snapshot), 0)

    async def cut_sockets(self, random):
        """The next few moves lose their connection between the sending and the answer."""
        self._world.cuts_owed += random.randint(1, 4)
        async for _ in self._world.attempts("moves to cut"):
            if not self._world.cuts_owed:
                break

    async def stall_socket(self, random):
        pick, seconds = random.random(), random.uniform(0.2, 0.6) * self._plan.freeze_s
        async for _ in self._world.attempts("a socket to stall"):
            if sockets := [socket for socket in self._world.sockets if socket.watching]:
                break
        async with sockets[int(pick * len(sockets))].stalled():
            await asyncio.sleep(seconds)

    async def _refuse_writes(self, harm, cause, keep_up=lambda: None):
        """Deals games until one is refused, since a full disk still has room in its pages."""
        world, serve = self._world, self._cluster.serve
        async with Rest(world) as rest, httpx.AsyncClient(trust_env=False, verify=False) as http:
            rest.token = (await rest.post("/players"))["token"]
            log_from, killed_before = len(serve.log), len(self.workers_killed)
            async with self._harmed("postgres", harm):
                end, deadline = monotonic() + self._plan.freeze_s / 2, monotonic() + PATIENCE_S
                refusal = ""
                while cause not in refusal and monotonic() < deadline:
                    keep_up()
                    answer = await rest.once("POST", "/games", json={"winnable": False})
                    refusal = (answer or {}).get("detail", "no refusal")
                await asyncio.sleep(1)  # A worker that has had no refusal looks once a second.
                readiness = []
                while monotonic() < end or len(readiness) < 4:
                    keep_up()
                    with suppress(httpx.TransportError):
                        asked = http.get(f"{serve.url}/readyz", headers={"Connection": "close"})
                        readiness.append((await asked).json())
                    await asyncio.sleep(0.1)
                workers = 2 + len(self.workers_killed) - killed_before
                seen = Unwritable(cause, refusal, readiness, serve.log[log_from:], workers)
                world.history.unwritable.append(seen)

    async def _outage(self, store, harm, seconds):
        async with self._harmed(store, harm):
            await asyncio.sleep(seconds)

    @asynccontextmanager
    async def _harmed(self, store, harm):
        with self._world.history.outage(store):
            await asyncio.to_thread(harm.__enter__)
            try:
                yield
            finally:
                await asyncio.to_thread(harm.__exit__, None, None, None)


def _some_step(random):
    return random.choice([-1, 1]) * random.choice(_STEPS_S)
