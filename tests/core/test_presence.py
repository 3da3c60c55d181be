"""Presence between workers that share a real Redis, or have none."""

import asyncio
from contextlib import aclosing
from datetime import timedelta

import pytest
import redis

from pyramid_solitaire.cli.embedded.redis import EmbeddedRedis
from pyramid_solitaire.infra.clock import ServiceClock
from pyramid_solitaire.infra.redis.cache import Cache
from pyramid_solitaire.players.presence import Presence
from tests.support.stage import NOON

RACE = "RACE"


class Workers:
    def __init__(self, url):
        self.now = NOON
        self.cache, self.direct = Cache(url, "test"), redis.from_url(url)
        clock = ServiceClock(lambda: self.now)
        self.near, self.far = (Presence(self.cache, clock, name) for name in ("near", "far"))

    def wait(self, seconds):
        self.now += timedelta(seconds=seconds)

    def connected_in(self, attendance):
        return {player for player, until in attendance.items() if until > self.now.timestamp()}

    async def connected(self, worker):
        return self.connected_in((await worker.attendances([RACE]))[RACE])

    async def aclose(self):
        self.direct.close()
        await self.cache.close()


@pytest.fixture
def url(tmp_path):
    with EmbeddedRedis(tmp_path / "redis") as server:
        yield server.url


def with_workers(test):
    async def run(url):
        async with aclosing(Workers(url)) as workers:
            await test(workers)

    def test_with_url(url):
        asyncio.run(run(url))

    return test_with_url


@with_workers
async def test_a_watcher_is_connected_while_their_worker_renews_and_7_seconds_longer(workers):
    workers.far.watch_race(RACE, "ann")
    for _ in range(10):
        await workers.connected(workers.far)
        workers.wait(6)
        assert await workers.connected(workers.near) == {"ann"}
    workers.wait(1)
    assert await workers.connected(workers.near) == set()


@with_workers
async def test_a_request_connects_for_30_seconds_and_is_remembered_longer(workers):
    asked_at = workers.now
    workers.far.note_request(RACE, "ann")
    await workers.connected(workers.far)
    workers.wait(29)
    assert await workers.connected(workers.near) == {"ann"}
    workers.wait(1)
    assert await workers.connected(workers.near) == set()
    workers.wait(3600)
    await workers.far.renew()
    assert await workers.far.seen_since(RACE, asked_at) == {"ann"}
    assert await workers.far.seen_since(RACE, asked_at + timedelta(seconds=1)) == set()


@with_workers
async def test_strictly_a_closed_socket_outweighs_an_earlier_request_but_not_a_later_one(workers):
    far = workers.far
    for player in ("left", "came-back"):
        far.note_request(RACE, player)
        far.watch_race(RACE, player)
        far.unwatch_race(RACE, player)
    await workers.connected(far)
    workers.wait(2)
    workers.near.note_request(RACE, "came-back")
    assert workers.connected_in(await workers.near.strict_attendance(RACE)) == {"left", "came-back"}
    workers.wait(1)
    assert workers.connected_in(await workers.near.strict_attendance(RACE)) == {"came-back"}


@with_workers
async def test_a_player_is_online_until_their_last_socket_closes_and_is_counted_once(workers):
    near, far = workers.near, workers.far
    for worker, player in [(far, "ann"), (far, "ann"), (far, "bob"), (near, "bob")]:
        worker.watch_events(player, bot=False)
    far.note_events_request("robot", bot=True)
    far.unwatch_events("ann", bot=False)
    await far.renew()
    assert await near.online_among(["ann", "robot", "nobody"]) == {"ann", "robot"}
    assert await near.online_bots() == {"robot"}
    assert await near.count_people({"ann", "racer"}) == 3
    far.unwatch_events("ann", bot=False)
    workers.wait(30)
    await far.renew()
    await near.renew()
    for worker in (near, far):
        assert await worker.online_among(["ann", "bob", "robot"]) == {"bob"}


@with_workers
async def test_a_dead_workers_players_go_offline(workers):
    workers.far.watch_events("ann", bot=False)
    await workers.far.renew()
    assert await workers.near.count_people(set()) == 1
    # Redis's own clock expires them. Asking it when saves waiting for that.
    assert all(0 < workers.direct.ttl(key) <= 7 for key in workers.direct.scan_iter())


@with_workers
async def test_a_redis_that_was_rewound_is_corrected_by_the_next_renewal(workers):
    near, far, direct = workers.near, workers.far, workers.direct

    async def renew():
        await far.renew()
        await workers.connected(far)

    far.watch_events("ann", bot=False)
    far.watch_race(RACE, "ann")
    await renew()
    saved = {key: direct.dump(key) for key in direct.scan_iter()}
    far.unwatch_events("ann", bot=False)
    far.unwatch_race(RACE, "ann")
    far.watch_events("bob", bot=False)
    far.watch_race(RACE, "bob")
    await renew()
    for key, value in saved.items():
        direct.restore(key, 0, value, replace=True)
    assert await workers.connected(near) == {"ann"}
    await renew()
    assert await workers.connected(near) == {"bob"}
    assert await near.online_among(["ann", "bob"]) == {"bob"}


@with_workers
async def test_renewing_thousands_sends_redis_no_list_of_them(workers):
    for number in range(5000):
        workers.far.watch_events(f"player{number}", bot=False)
    await workers.far.renew()
    before = workers.direct.info("stats")["total_net_input_bytes"]
    await workers.far.renew()
    assert workers.direct.info("stats")["total_net_input_bytes"] - before < 1000
    assert await workers.near.count_people(set()) == 5000


@pytest.mark.parametrize("url", ["unix:///nonexistent/redis.sock"])
@with_workers
async def test_without_redis_a_worker_knows_its_own_players(workers):
    near = workers.near
    near.watch_race(RACE, "ann")
    near.note_request(RACE, "bob")
    near.watch_events("ann", bot=False)
    near.note_events_request("robot", bot=True)
    await near.renew()
    assert await workers.connected(near) == {"ann", "bob"}
    assert await near.online_among(["ann", "bob"]) == {"ann"}
    assert await near.online_bots() == {"robot"}
    assert await near.count_people({"racer"}) == 2


@with_workers
async def test_a_request_stops_counting_on_time_though_its_worker_has_stalled(workers):
    workers.far.note_events_request("ann", bot=False)
    await workers.far.renew()
    workers.wait(29)
    assert await workers.near.online_among(["ann"]) == {"ann"}
    workers.wait(2)
    assert await workers.near.online_among(["ann"]) == set()
    assert await workers.near.count_people(set()) == 0


@with_workers
async def test_a_worker_that_is_alone_still_knows_who_reached_one_that_has_stopped(workers):
    alone = Presence(workers.cache, ServiceClock(lambda: workers.now), "alone", lambda: True)
    reading = asyncio.create_task(alone.reads.run())
    workers.far.note_request(RACE, "ann")
    await workers.connected(workers.far)
    alone.note_request(RACE, "bob")
    assert "bob" in workers.connected_in(await alone.attendance(RACE, of=["bob"]))
    assert workers.connected_in(await alone.attendance(RACE, of=["ann", "bob"])) == {"ann", "bob"}
    reading.cancel()
