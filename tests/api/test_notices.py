"""Changes reach another worker's sockets through Redis, without waiting for a poll of Postgres."""

import pytest
import redis

from pyramid_solitaire.api.pushes.events import EventWatches
from pyramid_solitaire.api.pushes.games import GameWatches
from pyramid_solitaire.api.pushes.races import RaceWatches
from pyramid_solitaire.api.pushes.tokens import TokenWatches
from pyramid_solitaire.cli.embedded.redis import EmbeddedRedis
from tests.support.guest import running_race
from tests.support.serve import wait_until
from tests.support.stage import staged


@pytest.fixture(autouse=True)
def _no_polling(monkeypatch):
    async def do_nothing(self):
        pass

    for watches in (EventWatches, GameWatches, RaceWatches, TokenWatches):
        monkeypatch.setattr(watches, "reconcile", do_nothing)


@pytest.fixture
def server(tmp_path):
    """A Redis of the test's own, so that all of its traffic is the test's."""
    with EmbeddedRedis(tmp_path / "redis") as server:
        yield server


@pytest.fixture
def direct(server):
    with redis.from_url(server.url) as client:
        yield client


@pytest.fixture
def stage(server, direct):
    with staged(redis_url=server.url) as stage:
        wait_until(lambda: direct.client_list("pubsub"))
        yield stage


def add_subscribed_worker(stage, direct, **settings):
    before = len(direct.client_list("pubsub"))
    worker = stage.add_worker(**settings)
    wait_until(lambda: len(direct.client_list("pubsub")) > before)
    return worker


def assert_moves_are_pushed(player, game, socket):
    for _ in range(3):  # The first could come with the catch-up that follows `watch`.
        game = player.move(game, "draw")
        assert socket.pushed("game") == game


def test_games_races_events_and_revocations_reach_another_worker(stage, guest, direct):
    far = add_subscribed_worker(stage, direct)
    race = running_race(guest)
    game = guest.race_game(race)
    with guest.on(far).socket() as socket:
        socket.ask("watch", game_id=game["id"])
        socket.ask("watch", race_code=race["code"])
        socket.ask("watch", events=True)
        assert_moves_are_pushed(guest, game, socket)
        socket.pushed("race", lambda race: race["me"]["moves"] == 3)
        guest.resign(game)
        socket.pushed("race", lambda race: race["status"] == "finished")
        assert socket.pushed("event")["race_code"] == race["code"]
        guest.delete("/me")
        wait_until(lambda: socket.connection.close_code == 4401)


def test_a_worker_that_has_long_been_alone_notifies_a_newcomer(stage, guest, direct):
    near, game = stage.workers[0], guest.deal(seed="1")
    for _ in range(10):
        near.run(near.services.feed.beat())
    with guest.on(add_subscribed_worker(stage, direct)).socket() as socket:
        socket.ask("watch", game_id=game["id"])
        wait_until(lambda: near.services.feed.has_others)
        assert_moves_are_pushed(guest, game, socket)


def test_redis_carries_only_what_another_worker_watches(stage, direct):
    far = add_subscribed_worker(stage, direct)
    ann, bob = stage.guests(2)
    watched, unwatched = ann.race_game(running_race(ann)), bob.race_game(running_race(bob))
    solo, channels = bob.deal(seed="1"), set(direct.pubsub_channels())
    with direct.pubsub() as tap, stage.nobody.on(far).socket() as socket:
        tap.psubscribe("*")
        assert tap.get_message(timeout=30)
        socket.ask("watch", race_code=watched["race_code"])
        wait_until(lambda: set(direct.pubsub_channels()) > channels)
        bob.move(unwatched, "draw")
        bob.move(solo, "draw")
        for _ in range(2):  # Notices are sent in batches, in no set order within a batch.
            watched, traffic = ann.move(watched, "draw"), b""
            while watched["id"].encode() not in traffic:
                traffic += tap.get_message(timeout=30)["data"]
            assert unwatched["id"].encode() not in traffic
            assert solo["id"].encode() not in traffic
    wait_until(lambda: set(direct.pubsub_channels()) == channels)


def test_pushes_resume_after_redis_has_hung_up(stage, guest, direct):
    far, game = add_subscribed_worker(stage, direct), guest.deal(seed="1")
    with guest.on(far).socket() as socket:
        socket.ask("watch", game_id=game["id"])
        wait_until(lambda: len(direct.pubsub_channels()) == 2)
        assert direct.client_kill_filter(_type="pubsub") == 2

        def a_move_is_pushed():
            """Notices are lost while the worker reconnects, so this moves until one arrives."""
            guest.move(guest.game(game), "draw")
            socket.ask("ping")
            return any("reply_to" not in message for message in socket.received)

        wait_until(a_move_is_pushed, pause=0.5)


@pytest.mark.parametrize("may_subscribe", [True, False])
def test_a_worker_that_was_the_only_one_notifies_a_newcomer(server, direct, may_subscribe):
    """A worker that cannot subscribe must not mistake the one subscriber for itself."""
    denied = [] if may_subscribe else ["-subscribe"]
    direct.execute_command(
        "ACL", "SETUSER", "first", "on", "nopass", "allkeys", "allchannels", "+@all", *denied
    )
    with staged(redis_url=f"{server.url}?username=first&password=any") as stage:
        wait_until(lambda: len(direct.client_list("pubsub")) == may_subscribe)
        guest = stage.guest()
        game = guest.move(guest.deal(seed="1"), "draw")
        far = add_subscribed_worker(stage, direct, redis_url=server.url)
        with guest.on(far).socket() as socket:
            socket.ask("watch", game_id=game["id"])
            assert_moves_are_pushed(guest, game, socket)


def test_a_worker_refuses_moves_in_a_game_that_ended_elsewhere_and_reloads_an_idle_one(
    stage, guest
):
    far = stage.add_worker()
    game = guest.on(far).move(guest.deal(seed="1"), "draw")
    guest.resign(game)
    guest.on(far).move(game, "draw", "game_over")
    idle, sessions = guest.on(far).deal(seed="1"), far.services.sessions
    for _ in range(2):
        far.run(sessions.evict_idle())
    assert not sessions.cached(game["id"])
    assert not sessions.cached(idle["id"])
    assert guest.on(far).move(idle, "draw")["version"] == 1
