"""Injects the faults. Each target has a seeded schedule of its own, so their faults overlap."""

import asyncio
import os
import signal
from collections import Counter
from random import Random
from time import monotonic

from tests.faults.cluster import frozen, killed

TARGETS = (
    ("kill_worker",),
    ("kill_postgres", "freeze_postgres"),
    ("kill_redis", "empty_redis", "rewind_redis", "freeze_redis"),
    ("cut_sockets",),
    ("stall_socket",),
)


class Nemesis:
    def __init__(self, world, plan, seed):
        self._world, self._cluster, self._plan, self._seed = world, world.cluster, plan, seed
        self._snapshots = []
        self.injected = Counter()
        self.workers_killed = set()

    async def run(self):
        async with asyncio.TaskGroup() as group:
            group.create_task(asyncio.sleep(self._plan.seconds))
            for faults in TARGETS:
                group.create_task(self._torment(faults, Random(f"{self._seed} {faults}")))

    async def _torment(self, kinds, random):
        faults = [kind for kind in kinds for _ in range(self._plan.faults.get(kind, 0))]
        random.shuffle(faults)
        end = monotonic() + self._plan.seconds
        for done, fault in enumerate(faults):
            ahead = faults[done:]
            frozen_s = self._plan.freeze_s * sum(kind.startswith("freeze") for kind in ahead)
            pause_s = max((end - monotonic() - frozen_s) / (len(ahead) + 1), 1)
            await asyncio.sleep(pause_s * random.uniform(0.7, 1.3))
            await getattr(self, fault)(random)
            self.injected[fault] += 1

    async def kill_worker(self, random):
        """Only while the other one serves: with no worker there is nothing to observe."""
        async for _ in self._world.attempts("a replacement worker", pause_s=0.5):
            ports = await asyncio.to_thread(self._cluster.client_ports)
            serving = [pid for pid in ports if ports[pid] and pid not in self.workers_killed]
            if len(serving) == 2:
                break
        victim = random.choice(serving)
        self.workers_killed.add(victim)
        os.kill(victim, signal.SIGKILL)

    async def kill_postgres(self, random):
        await self._outage("postgres", killed(self._cluster.postgres), random.uniform(0, 2))

    async def freeze_postgres(self, random):
        await self._outage("postgres", frozen(self._cluster.postgres), self._plan.freeze_s)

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

    async def _outage(self, store, harm, seconds):
        span = [monotonic(), None]
        self._world.history.outages[store].append(span)
        await asyncio.to_thread(harm.__enter__)
        try:
            await asyncio.sleep(seconds)
        finally:
            await asyncio.to_thread(harm.__exit__, None, None, None)
            span[1] = monotonic()
