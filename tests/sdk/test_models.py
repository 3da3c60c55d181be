"""The generated models, and what the SDK does with a later release's responses."""

import json
from concurrent.futures import ThreadPoolExecutor

import msgspec
from websockets.sync.server import serve

from pyramid_client import Client, Game, Player, Race
from tools import sdk_models


def test_the_committed_models_are_what_the_documents_generate():
    assert sdk_models.OUTPUT.read_text("utf-8") == sdk_models.generate_from_docs(), (
        "run `make openapi`"
    )


def test_unknown_fields_and_keywords_and_wider_limits_are_accepted(stage):
    guest = stage.guest()
    game = guest.deal() | {"kind": "marathon", "status": "paused", "passes": "2", "theme": {}}
    assert msgspec.convert(game, Game).status == "paused"
    race = guest.post("/races", 201) | {"start": "relay", "max_players": 1000, "rivals": [9]}
    assert msgspec.convert(race, Race).rivals == [9]


def test_players_are_equal_whatever_their_private_fields_say():
    public = Player("a", "Amber Ibis", False)
    own = Player("a", "Amber Ibis", False, invites="nobody", banned=True)
    assert (public.invites, public.banned) == (None, False)
    assert (own == public, own != public, len({own, public})) == (True, False, 1)
    assert own != Player("b", "Amber Ibis", False)


def test_the_socket_ignores_unknown_messages_and_fields():
    now = "2027-03-10T12:00:00+00:00"

    def later_release(websocket):
        for text in websocket:
            request = json.loads(text)
            kind = {"hello": "welcome", "ping": "pong"}[request["type"]]
            reply = {"type": kind, "reply_to": request["id"], "server_time": now}
            websocket.send(json.dumps({"type": "chat", "game": "not a snapshot"}))
            websocket.send(json.dumps(reply | {"player": None, "takes_changes": True, "zone": 1}))

    with ThreadPoolExecutor() as threads, serve(later_release, "127.0.0.1", 0) as server:
        threads.submit(server.serve_forever)
        url = f"http://127.0.0.1:{server.socket.getsockname()[1]}"
        with Client(url) as client, client.socket() as socket:
            assert socket.ping().isoformat() == now
