"""A player's feed of events."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from random import Random

import asyncpg
import pytest

from tests.hosting.proxy import free_port
from tests.support.guest import finished_race, play_out
from tests.support.stage import staged


@contextmanager
def connected_as(database_url, application_name):
    with asyncio.Runner() as runner:
        named = {"application_name": application_name}
        connection = runner.run(asyncpg.connect(database_url, server_settings=named))
        yield
        runner.run(connection.close())


def told(player, **query):
    return [(event["type"], event["race_code"]) for event in player.events(**query)]


def test_racers_and_an_unseated_host_are_told_of_each_step(stage):
    host, ann, spectator = stage.guests(3)
    race = ann.race(host.post("/races", 201, format="event", seated=False), "join")
    spectator.race(host.race(race, "start"))
    stage.wait(3)
    play_out(race, ann)
    lobby = host.race(race, "rematch", 201)
    host.race(ann.race(lobby, "join"), "close")
    first, second = race["code"], lobby["code"]
    assert (
        told(host)
        == told(ann)
        == [
            ("race_started", first),
            ("race_finished", first),
            ("next_round", second),
            ("race_cancelled", second),
        ]
    )
    assert ann.events()[2]["by"] == {"id": host.id, "name": "Guest 1", "bot": False}
    assert told(spectator) == []


def test_a_latecomer_to_a_countdown_is_told_once_and_the_others_not_again(stage):
    host, late = stage.guests(2)
    race = finished_race(host)
    second = host.race(race, "next", 201)
    late.race(race, "rematch")
    assert told(host)[3:] == told(late) == [("race_started", second["code"])]


def test_the_list_goes_on_from_an_id_and_forgets_after_seven_days(stage, guest):
    finished_race(guest)
    stage.wait(days=7)
    finished_race(guest)
    events = guest.events()
    page = guest.get("/me/events", limit=3)
    assert page["items"] + guest.events(cursor=page["next"], after=0) == events
    assert guest.events(after=events[1]["id"]) == guest.events(after=2) == events[2:]
    assert guest.get("/me/events", after=events[-1]["id"]) == {"items": [], "next": None}
    for field in ("after", "cursor"):
        for bad in ("5", "-1", "x", "1" * 30):
            assert guest.get("/me/events", "invalid_request", **{field: bad})["field"] == field
    worker = stage.workers[0]
    worker.run(worker.services.event_log.sweep())
    assert guest.events() == guest.get("/me/export")["events"] == events[2:]
    guest.delete("/me")
    assert stage.sql("SELECT FROM events") == []


def test_a_watch_needs_a_token_and_one_subject(stage, guest):
    with stage.nobody.socket() as socket:
        assert socket.ask("watch", events=True)["error"]["code"] == "unauthorized"
    with guest.socket() as socket:
        for fields in (
            {"events": True, "race_code": "K7M2QX4P"},
            {"events": True, "tables": True},
            {"events": True, "after": 1},
            {"race_code": "K7M2QX4P", "after": 0},
        ):
            assert socket.ask("watch", **fields)["error"]["code"] == "invalid_request"


@pytest.mark.parametrize("redis", [True, False], ids=["with Redis", "without Redis"])
def test_a_feed_that_is_cut_and_resumed_over_two_workers_has_no_gap_and_no_repeat(redis):
    with staged(**{} if redis else {"redis_url": f"redis://127.0.0.1:{free_port()}"}) as stage:
        workers, random = [stage.workers[0], stage.add_worker()], Random(1)
        reader, *hosts = stage.guests(5)
        reader.patch("/me", invites="anyone")

        def invite_and_cancel(host):
            for _ in range(8):
                race = host.post("/races", 201, seed="1")
                host.race(race, "invite", player_id=reader.id)
                reader.on(host.worker).race(race, "join")
                host.race(race, "close")

        had = []
        with ThreadPoolExecutor(4) as pool:
            writing = pool.map(
                invite_and_cancel, map(lambda one, on: one.on(on), hosts, workers * 2)
            )
            while len(had) < 64:
                with reader.on(random.choice(workers)).socket() as socket:
                    after = had[-1]["id"] if had else 0
                    assert socket.ask("watch", events=True, after=after)["type"] == "ok"
                    had += [
                        socket.pushed("event")
                        for _ in range(min(random.randint(1, 25), 64 - len(had)))
                    ]
            list(writing)
        assert had == reader.events(limit=200)
        assert [int(event["id"]) for event in had] == list(range(1, 65))
        with reader.socket() as socket:
            socket.ask("watch", events=True, after=0)
            assert [socket.pushed("event") for _ in had] == had
