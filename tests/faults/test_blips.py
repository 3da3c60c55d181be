"""A moment's trouble between a worker and Redis costs nobody their place."""

import asyncio
import time

import redis

from pyramid_solitaire.cli.embedded.redis import EmbeddedRedis
from pyramid_solitaire.infra.redis.cache import Cache
from tests.support.stage import staged


def test_a_worker_that_stalls_past_the_deadline_still_takes_the_answer_of_redis(redis_url):
    async def ask_through_a_stall():
        cache = Cache(redis_url, "test")
        await cache.call("PING")
        asyncio.get_running_loop().call_later(0.02, time.sleep, 1)  # As a garbage collection does.
        # With no replica to wait for, Redis answers 0 after 50 ms.
        answers = [await cache.call("WAIT", 1, 50), await cache.call("ECHO", "after")]
        await cache.close()
        return answers

    assert asyncio.run(ask_through_a_stall()) == [0, b"after"]


def test_a_presence_that_redis_missed_reaches_the_other_workers_later(tmp_path):
    with (
        EmbeddedRedis(tmp_path / "redis") as server,
        redis.from_url(server.url) as direct,
        staged(redis_url=server.url) as stage,
    ):
        host, racer = stage.guests(2)
        host = host.on(stage.add_worker())
        first = host.post("/races", 201, format="event", seated=False)
        direct.execute_command("ACL", "SETUSER", "default", "-@scripting")
        racer.race(first, "join")
        host.race(first, "start")
        racer.resign(racer.race_game(first))
        stage.wait(1)
        direct.execute_command("ACL", "SETUSER", "default", "+@scripting")
        stage.wait(1)
        assert [each["id"] for each in host.race(first, "next", 201)["players"]] == [racer.id]
