"""Dealing on the socket, and short replies."""

import pytest

from pyramid_solitaire.rules import Passes, Position, shuffle
from tests.contract.documents import validate_message
from tests.support.stage import solution, staged


def short(socket, game, move, version):
    return socket.ask("move", game_id=game["id"], move=move, version=version, short=True)


@pytest.mark.parametrize(
    "form",
    [
        {"seed": " Pizza Night ", "passes": 1},
        {"seed": "1", "opening": ["Draw"]},
        {"kind": "Ranked"},
        {"kind": "daily"},
        {"kind": "race"},
        {"kind": "ranked", "seed": "1"},
        {"passes": "2"},
    ],
)
def test_a_deal_is_answered_as_over_rest(guest, form):
    with guest.socket() as socket:
        reply = socket.ask("deal", **form)
    over_rest = guest.request("POST", "/games", json=form).json()
    if "error" in reply:
        assert reply["error"] == over_rest
    else:
        assert reply["game"] == guest.game(reply["game"])
        assert reply["game"] | {"id": ""} == over_rest | {"id": ""}


def test_deals_by_socket_and_by_rest_share_one_limit():
    with staged(rate_limits=True) as stage, (guest := stage.guest()).socket() as socket:
        for _ in range(60):
            guest.deal(seed="1")
            assert "game" in socket.ask("deal", seed="1")
        assert "new games" in socket.ask("deal", seed="1")["error"]["detail"]


def test_short_replies_give_each_version_and_waste_card_and_then_the_whole_ending(guest):
    *moves, last = solution("1")
    position = Position.deal(shuffle("1"), Passes.THREE)
    with guest.socket() as socket:
        game = socket.ask("deal", seed="1")["game"]
        for version, move in enumerate(moves):
            position, reply = position.play(move), short(socket, game, move, version)
            validate_message(reply)
            top = position.waste[-1] if position.waste else None
            assert (reply["version"], reply["waste_top"]) == (version + 1, top)
        assert short(socket, game, last, len(moves))["game"] == guest.game(game)


def test_a_short_resend_gets_the_whole_game_once_that_has_gone_further(guest):
    game = guest.deal(seed="1")
    with guest.socket() as socket:
        first = short(socket, game, "draw", 0)
        assert short(socket, game, "draw", 0)["waste_top"] == first["waste_top"]
        short(socket, game, "draw", 1)
        assert short(socket, game, "draw", 0)["game"]["version"] == 2


def test_a_watcher_is_pushed_nothing_of_its_own_short_move_but_all_else(guest):
    game = guest.deal(seed="1")
    with guest.socket() as socket:
        socket.ask("watch", game_id=game["id"])
        short(socket, game, "draw", 0)
        guest.post(f"/games/{game['id']}/hint")
        assert socket.pushed("game")["assisted"]
