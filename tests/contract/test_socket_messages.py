"""Whatever the socket sends meets the AsyncAPI document."""

import json

from hypothesis import given, settings

from tests.contract.documents import ASYNCAPI, validate_message
from tests.contract.frames import frames


def replies_to(kind):
    replies = ASYNCAPI["operations"][kind]["reply"]["messages"]
    return {reply["$ref"].rpartition("/")[2] for reply in replies}


def test_every_reply_and_push_of_a_race_meets_the_document(stage):
    host, rival = stage.guests(2)
    race = host.post("/races", 201)
    rival.race(race, "join")
    with host.socket() as socket, stage.nobody.socket() as spectator:

        def ask(kind, **fields):
            validate_message({"type": kind, **fields})
            reply = socket.ask(kind, **fields)
            assert reply["type"] in replies_to(kind)
            return reply

        spectator.ask("watch", race_code=race["code"], changes=True)
        ask("watch", race_code=race["code"])
        ask("watch", events=True)
        game_id = host.race(race, "start")["me"]["game_id"]
        ask("watch", game_id=game_id)
        assert ask("move", game_id=game_id, move="draw", version=0)["error"]["game"]
        stage.wait(3)
        game = socket.pushed("game", lambda game: game["status"] == "playing")
        spectator.pushed("race", lambda race: race["status"] == "running")
        rival.move(rival.race_game(race), "draw")
        spectator.pushed("race_changes")
        assert ask("move", game_id=game_id, move="recycle", version=0)["error"]["reason"]
        for version, move in enumerate(stage.solution(game)):
            ask("move", game_id=game_id, move=move, version=version, short=bool(version % 2))
        ask("deal", seed="1")
        ask("watch", race_code=race["code"], tables=True)
        spectator.pushed("race", lambda race: race["idle_ends_at"])
        stage.wait(1)
        game = rival.move(rival.race_game(race), "draw")
        spectator.pushed("race_changes", lambda changes: "idle_ends_at" in changes)
        rival.resign(game)
        socket.pushed("tables")
        socket.pushed("event", lambda event: event["type"] == "race_finished")
        for watcher in (socket, spectator):
            watcher.pushed("race", lambda race: race["status"] == "finished")
        ask("unwatch", game_id=game_id)
        ask("ping")
    received = socket.received + spectator.received
    for message in received:
        validate_message(message)
    of_the_server = ASYNCAPI["components"]["messages"].keys() - ASYNCAPI["operations"].keys()
    assert {message["type"] for message in received} == of_the_server
    assert {message["type"] for message in received if "reply_to" not in message} == {
        "game",
        "race",
        "race_changes",
        "tables",
        "event",
    }


def test_any_frame_gets_one_reply_that_meets_the_document_and_the_socket_stays_open(stage):
    with stage.guest().socket() as socket:

        @settings(max_examples=200)
        @given(frames)
        def send(frame):
            socket.connection.send(frame)
            socket.connection.send(json.dumps({"type": "ping", "id": "after"}))
            reply, pong = socket.receive(), socket.receive()
            validate_message(reply)
            assert reply.get("error", {}).get("status", 400) < 500
            assert (pong["type"], pong["reply_to"]) == ("pong", "after")

        send()
