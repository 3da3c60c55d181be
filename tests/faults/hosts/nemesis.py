"""The faults of hosts and of the network. One store host is harmed at a time; the rest overlaps."""

import asyncio
from contextlib import contextmanager, suppress
from time import monotonic

from redis.exceptions import RedisError

from tests.faults.nemesis import Nemesis

FAILOVERS = ("kill_primary", "crash_primary_host", "cut_primary_host", "split_primary_off")


class HostNemesis(Nemesis):
    targets = (
        (*FAILOVERS, "cut_standby_host"),
        ("cut_app_host", "kill_worker"),
        ("drop_packets",),
        ("kill_a_redis", "empty_redis"),
        ("cut_sockets",),
        ("stall_socket",),
    )

    async def kill_primary(self, random):
        primary = await self._primary()
        await self._fail_over(primary, "kill_primary", _killing_postgres(primary))

    async def crash_primary_host(self, random):
        primary = await self._primary()
        await self._fail_over(primary, "crash_primary_host", primary.crashed())

    async def cut_primary_host(self, random):
        primary = await self._primary()
        await self._fail_over(primary, "cut_primary_host", primary.cut_off())

    async def split_primary_off(self, random):
        """The workers still reach it, and it takes their writes until it notices."""
        primary = await self._primary()
        await self._fail_over(primary, "split_primary_off", primary.cut_off(self._but(primary)))

    async def cut_standby_host(self, random):
        standby = random.choice(self._but(await self._primary()))
        await self._outage("network", standby.cut_off(), random.uniform(2, 8))
        await asyncio.sleep(10)  # Until its etcd has caught up.

    async def cut_app_host(self, random):
        host = random.choice(self._cluster.apps)
        await self._outage("network", host.cut_off(), random.uniform(1, 15))

    async def drop_packets(self, random):
        host = random.choice([*self._cluster.stores, *self._cluster.apps])
        losing = host.losing_packets(random.choice([1, 5, 20]))
        await self._outage("network", losing, random.uniform(0.5, 2))

    async def kill_a_redis(self, random):
        """For longer than Sentinel waits, every other time."""
        host = random.choice(self._cluster.stores)
        await self._outage("redis", _without_redis(host), random.choice([1, 6]))

    async def empty_redis(self, random):
        async for _ in self._world.attempts("a Redis to empty"):
            with suppress(RedisError, TimeoutError):
                return await super().empty_redis(random)
        return None

    def _but(self, host):
        return [other for other in self._cluster.stores if other is not host]

    async def _primary(self):
        async for _ in self._world.attempts("a primary with both standbys", pause_s=0.5):
            if primary := await asyncio.to_thread(self._cluster.primary_if_whole):
                break
        return primary

    async def _fail_over(self, primary, kind, harm):
        """The harm lasts until another host is the primary."""
        began = monotonic()
        async with self._harmed("postgres", harm):
            while not await asyncio.to_thread(self._cluster.primary_among, self._but(primary)):
                assert monotonic() < began + 120, f"no standby was promoted after {kind}"
                await asyncio.sleep(0.2)
            promoted = monotonic()
        self._world.history.failovers.append((kind, began, promoted))
        await self._primary()


@contextmanager
def _killing_postgres(host):
    host.kill("postgres")
    yield


@contextmanager
def _without_redis(host):
    process = host.redis
    process.kill()
    process.wait()
    yield
    if host.redis is process:  # Or its host has crashed and come back meanwhile.
        host.start_redis()
