"""A worker hears only of what its own sockets watch."""

import msgspec
import pytest
import redis

from pyramid_solitaire.api.pushes.events import EventWatches
from pyramid_solitaire.infra.redis.feed import GameChanged, Notice
from tests.support.guest import running_race
from tests.support.serve import wait_until


def followed(worker):
    prefix = worker.services.cache.key("feed1:")
    channels = set(worker.services.feed.subscriptions.confirmed)
    return {channel.removeprefix(prefix) for channel in channels if channel.startswith(prefix)}


@pytest.fixture
def far(stage):
    worker = stage.add_worker()
    wait_until(lambda: all(followed(each) == {""} for each in stage.workers))
    return worker


def test_a_worker_hears_of_the_race_that_it_watches_and_of_no_other(stage, far):
    ann, bob = stage.guests(2)
    watched, other, heard = running_race(ann), running_race(bob), []
    far.services.feed.listeners.append(heard.append)
    with stage.nobody.on(far).socket() as socket:
        socket.ask("watch", race_code=watched["code"])
        wait_until(lambda: watched["code"] in followed(far))
        bob.move(bob.race_game(other), "draw")
        bob.move(bob.deal(seed="1"), "draw")
        ann.move(ann.race_game(watched), "draw")
        wait_until(lambda: any(isinstance(one, GameChanged) and one.moves for one in heard))
        assert {notice.topic for notice in heard} == {watched["code"]}
    cache = far.services.cache
    channel = cache.key(f"feed1:{watched['code']}")
    wait_until(lambda: far.run(cache.call("PUBSUB", "NUMSUB", channel))[1] == 0)


def test_notices_alone_bring_events_also_after_redis_has_hung_up(stage, guest, monkeypatch):
    async def never(self):
        pass

    monkeypatch.setattr(EventWatches, "reconcile", never)
    url = f"{stage.settings.redis_url}{'&' if '?' in stage.settings.redis_url else '?'}"
    far = stage.add_worker(redis_url=f"{url}client_name={guest.id}")
    with guest.on(far).socket() as socket, redis.from_url(stage.settings.redis_url) as server:

        def listeners():
            clients = server.client_list("pubsub")
            return {one["id"] for one in clients if one["name"] == guest.id and one["sub"] == "3"}

        socket.ask("watch", events=True)
        [first] = wait_until(listeners)
        subscriber, opened = far.services.cache.subscriber, []
        monkeypatch.setattr(
            far.services.cache, "subscriber", lambda: opened.append(1) or subscriber()
        )
        server.client_kill_filter(_id=first)
        # redis-py first subscribes again by itself, on a connection that the worker then closes.
        wait_until(lambda: opened and guest.id in followed(far))
        race = running_race(guest)
        assert socket.pushed("event")["race_code"] == race["code"]


def test_a_worker_of_release_1_0_gets_every_notice_on_its_one_channel(stage, guest, far):
    with redis.from_url(stage.settings.redis_url) as server, server.pubsub() as old_worker:
        old_worker.subscribe(far.services.cache.key("feed1"))
        assert old_worker.get_message(timeout=60)["type"] == "subscribe"
        game = guest.deal(seed="1")
        signed = old_worker.get_message(timeout=60)["data"]
    [notice] = msgspec.msgpack.decode(signed[len(far.services.worker_id) :], type=list[Notice])
    assert notice.game_id == game["id"]


@pytest.mark.parametrize("deaf", [False, True])
def test_a_worker_that_was_alone_tells_a_newcomer_of_its_very_next_move(stage, guest, deaf):
    async def stop_listening():
        for channel in list(feed.subscriptions.confirmed):
            feed.subscriptions.remove(channel)

    [worker] = stage.workers
    feed, game = worker.services.feed, guest.deal(seed="1")
    everyone = worker.services.cache.key("feed1")
    wait_until(lambda: guest.deal(seed="1") and feed._alone)
    with redis.from_url(stage.settings.redis_url) as server, server.pubsub() as newcomer:
        if deaf:  # As while it reconnects, when the one listener that Redis counts is another.
            worker.run(stop_listening())
            wait_until(lambda: not server.pubsub_channels(f"{everyone}*"))
        newcomer.subscribe(everyone)
        assert newcomer.get_message(timeout=60)["type"] == "subscribe"
        guest.move(game, "draw")
        heard = []
        while (game["id"], 1) not in heard:
            signed = newcomer.get_message(timeout=60)["data"]
            notices = msgspec.msgpack.decode(
                signed[len(worker.services.worker_id) :], type=list[Notice]
            )
            heard += [(one.game_id, one.moves) for one in notices]


def test_a_game_that_ended_elsewhere_is_let_go(stage, guest, far):
    game = guest.on(far).move(guest.deal(seed="1"), "draw")
    guest.resign(game)
    sessions = far.services.sessions
    assert sessions.cached(game["id"])
    guest.on(far).move(game, "draw", "game_over")
    idle = guest.on(far).deal(seed="1")
    for _ in range(2):
        far.run(sessions.evict_idle())
    assert not sessions.cached(game["id"])
    assert not sessions.cached(idle["id"])
    assert guest.on(far).move(idle, "draw")["version"] == 1
