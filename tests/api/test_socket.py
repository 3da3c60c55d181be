import json
import time

import pytest
import redis
from websockets.exceptions import ConnectionClosed

from pyramid_solitaire.api.socket import connection
from tests.support.guest import running_race
from tests.support.serve import wait_until
from tests.support.stage import solution


def close_code(socket):
    with pytest.raises(ConnectionClosed) as closed:
        socket.receive()
    return closed.value.rcvd.code


def test_hello_and_ping_tell_the_time(guest):
    now = "2027-03-10T12:00:00.000Z"
    with guest.socket(hello=False) as socket:
        assert socket.ask("hello", token=guest.token) == {
            "type": "welcome", "reply_to": "m1", "player": guest.get("/me"), "server_time": now,
            "takes_changes": True,
        }  # fmt: skip
        assert socket.ask("ping") == {"type": "pong", "reply_to": "m2", "server_time": now}
        assert socket.ask("hello")["error"]["code"] == "invalid_request"


def test_nothing_is_watched_or_moved_before_hello(guest):
    game = guest.deal()
    with guest.socket(hello=False) as socket:
        assert socket.move(game, "draw")["error"]["code"] == "unauthorized"
        assert socket.ask("watch", race_code="AAAAAAAA")["error"]["code"] == "unauthorized"
        assert socket.ask("hello", token=guest.token)["type"] == "welcome"


def test_a_bad_token_closes_the_socket(guest):
    with guest.socket(hello=False) as socket:
        assert socket.ask("hello", token="pyr_wrong")["error"]["code"] == "unauthorized"
        assert close_code(socket) == 4401


def test_silence_closes_the_socket_but_only_before_hello(guest, monkeypatch):
    monkeypatch.setattr(connection, "HELLO_WITHIN_S", 1)
    with guest.socket() as greeted, guest.socket(hello=False) as silent:
        assert close_code(silent) == 4408
        assert greeted.ask("ping")["type"] == "pong"


def test_a_frame_over_16_kib_closes_the_socket(guest):
    with guest.socket() as socket:
        socket.connection.send('{"type": "ping"}'.ljust(16 * 1024))
        assert socket.receive()["type"] == "pong"
        socket.connection.send('{"type": "ping"}'.ljust(16 * 1024 + 1))
        assert close_code(socket) == 1009


def test_a_bad_frame_is_answered_and_the_socket_stays_open(guest):
    bad = {
        "nonsense": None,
        "": "type",
        "[" * 9000: None,
        '{"id": 7, "type": "dance"}': "type",
        '{"id": 7, "type": "ping", "loud": true}': "loud",
        '{"id": 7, "type": "move", "game_id": "x", "move": "flip", "version": 0}': "move",
        '{"id": 7, "type": "move", "game_id": "x", "move": "draw"}': "version",
        '{"id": 7, "type": "watch"}': None,
        '{"id": [], "type": "ping"}': "id",
    }
    with guest.socket() as socket:
        for frame, field in bad.items():
            socket.connection.send(frame)
            reply = socket.receive()
            assert (reply["error"]["code"], reply["error"].get("field")) == (
                "invalid_request",
                field,
            )
            assert reply.get("reply_to") == (7 if '"id": 7' in frame else None)


def test_frames_as_people_send_them_work(guest):
    game = guest.deal(seed="1")
    move = {"type": "move", "id": None, "game_id": game["id"], "move": "10h 3d", "version": 0}
    with guest.socket() as socket:
        socket.connection.send(json.dumps(move).encode("utf-8-sig") + b"\r\n")
        assert socket.receive() == {"type": "game", "game": guest.game(game)}
    assert guest.game(game)["cleared"] == 2


def test_without_a_token_a_socket_only_watches_races(stage, guest):
    race, game = guest.post("/races", 201), guest.deal()
    with stage.nobody.socket() as socket:
        assert socket.received[0]["player"] is None
        assert socket.ask("watch", race_code=race["code"].lower())["race"]["me"] is None
        assert socket.ask("watch", game_id=game["id"])["error"]["code"] == "unauthorized"
        assert socket.move(game, "draw")["error"]["code"] == "unauthorized"


def test_nobody_watches_anothers_game(stage, guest):
    with stage.guest().socket() as socket:
        assert socket.ask("watch", game_id=guest.deal()["id"])["error"]["code"] == "not_found"


def test_a_refusal_is_the_same_problem_as_over_rest(guest):
    game = guest.deal(seed="1")
    with guest.socket() as socket:
        assert socket.move(game, "KD")["error"] == guest.move(game, "KD", "illegal_move")


def test_a_whole_game_can_be_pipelined_and_is_not_pushed_twice(guest):
    game = guest.deal(seed="1")
    with guest.socket() as socket:
        socket.ask("watch", game_id=game["id"])
        sent = [
            socket.send("move", game_id=game["id"], move=move, version=version)
            for version, move in enumerate(solution("1"))
        ]
        replies = [socket.reply(message_id)["game"] for message_id in sent]
        socket.ask("ping")
    assert [reply["version"] for reply in replies] == list(range(1, len(sent) + 1))
    assert replies[-1] == guest.game(game)
    assert all("reply_to" in message for message in socket.received)


def test_after_a_stale_move_the_queued_ones_are_refused_until_watch(guest):
    dealt = guest.deal(seed="1")
    current = guest.move(dealt, "KC")
    with guest.socket() as socket:
        assert socket.move(dealt, "draw")["error"]["game"] == current
        queued = socket.move(current, "draw")["error"]
        assert (queued["code"], queued["game"]) == ("stale_version", current)
        assert socket.move(guest.deal(), "draw")["type"] == "game"
        assert socket.ask("watch", game_id=dealt["id"])["game"] == current
        assert socket.move(current, "draw")["game"]["version"] == 2


@pytest.mark.parametrize("redis", [{}, {"redis_url": "unix:///nonexistent/redis.sock"}])
def test_a_watcher_on_another_worker_gets_every_kind_of_change(stage, guest, redis):
    game = guest.deal(seed="1")
    with guest.on(stage.add_worker(**redis)).socket() as socket:
        socket.ask("watch", game_id=game["id"])
        game = guest.move(game, "draw")
        assert socket.pushed("game") == game
        guest.post(f"/games/{game['id']}/hint")
        assert socket.pushed("game") == game | {"assisted": True}


def test_unwatch_ends_the_pushes(guest):
    first, second = guest.deal(), guest.deal()
    with guest.socket() as socket:
        for game in (first, second):
            socket.ask("watch", game_id=game["id"])
        assert socket.ask("unwatch", game_id=first["id"])["type"] == "ok"
        guest.move(first, "draw")
        guest.move(second, "draw")
        assert socket.pushed("game")["id"] == second["id"]


def test_a_socket_has_at_most_fifty_watches(guest):
    *games, extra = [guest.deal(seed="1") for _ in range(51)]
    with guest.socket() as socket:
        for game in [*games, games[0]]:
            assert socket.ask("watch", game_id=game["id"])["type"] == "game"
        assert socket.ask("watch", game_id=extra["id"])["error"]["code"] == "limit_reached"
        socket.ask("unwatch", game_id=games[0]["id"])
        assert socket.ask("watch", game_id=extra["id"])["type"] == "game"


def test_a_race_is_pushed_at_most_ten_times_a_second_and_its_last_state_arrives(stage, guest):
    race = running_race(guest)
    game = guest.race_game(race)
    with stage.nobody.socket() as socket:
        socket.ask("watch", race_code=race["code"])
        began = time.monotonic()
        guest.win(game)
        last = socket.pushed("race", lambda race: race["status"] == "finished")
        took = time.monotonic() - began
    versions = [message["race"]["version"] for message in socket.received[2:]]
    assert len(versions) <= 10 * took + 2
    assert versions == sorted(versions)
    assert last["version"] == guest.race(race)["version"]


def test_a_closed_socket_stops_its_watches_even_those_that_were_repeated(stage, guest):
    race = running_race(guest)
    with redis.from_url(stage.settings.redis_url) as server:

        def channels():
            return set(server.pubsub_channels(stage.workers[0].services.cache.key("*")))

        before = wait_until(channels)
        with guest.socket() as socket:
            for _ in range(2):
                socket.ask("watch", race_code=race["code"])
                socket.ask("watch", game_id=race["me"]["game_id"])
                socket.ask("watch", events=True)
            wait_until(lambda: channels() > before)
            stage.wait(31)
            assert stage.nobody.race(race)["players"][0]["connected"] is True
        wait_until(lambda: channels() == before)
    assert stage.nobody.race(race)["players"][0]["connected"] is False


def test_a_move_by_socket_shows_a_racer_as_connected_without_a_watch(stage, guest):
    race = running_race(guest)
    game = guest.race_game(race)
    stage.wait(31)
    assert stage.nobody.race(race)["players"][0]["connected"] is False
    with guest.socket() as socket:
        socket.move(game, "draw")
    assert stage.nobody.race(race)["players"][0]["connected"] is True
