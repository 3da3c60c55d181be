"""What one guest, or one address, can make the service store."""

from datetime import timedelta
from itertools import count, cycle, islice
from random import Random

import pytest

from pyramid_solitaire import wire
from pyramid_solitaire.api import limits, storage
from tests.support.guest import checked
from tests.support.stage import solution, staged

GAMES_SIZE = "SELECT pg_total_relation_size('games')"
_keys = count()


@pytest.fixture
def stage():
    with staged(rate_limits=True) as stage:
        yield stage


def offline_game(stage, moves):
    """Its times are random, so that Postgres can hardly compress them."""
    key = next(_keys)
    times = sorted(Random(key).sample(range(10**10), len(moves)))
    return {
        "key": str(key),
        "seed": "1",
        "passes": "3",
        "started_at": wire.timestamp(stage.clock() - timedelta(days=200)),
        "log": [{"move": move, "at_ms": at} for move, at in zip(moves, times, strict=True)],
    }


def shuffling(entries):
    return list(islice(cycle(["draw", "undo"]), entries))


def leave(stage, left, limit, key="127.0.0.1"):
    """Uses up a full allowance, but for so many bytes."""
    worker = stage.workers[0]
    worker.run(worker.services.limiter.adjust(limit, key, limit.uses - left))


def test_a_guest_fills_a_megabyte_while_a_class_hands_in_its_games(stage, guest):
    before = stage.sql(GAMES_SIZE)[0][0]
    workers, longest = cycle([guest, guest.on(stage.add_worker())]), shuffling(5000)
    for _ in range(limits.IMPORTS.by_player.uses):
        game = offline_game(stage, longest)
        if not (answer := next(workers).request("POST", "/games/imports", json=game)).is_success:
            break
        accepted = game
    assert "1,000,000 imported bytes a day" in checked(answer, "rate_limited")["detail"]
    assert 500_000 < stage.sql(GAMES_SIZE)[0][0] - before <= 1_000_000
    guest.post("/games/imports", 200, **accepted)
    guest.deal(seed="1")

    for pupil in stage.guests(30):
        for _ in range(5):
            pupil.post("/games/imports", 201, **offline_game(stage, solution("1")))

    stage.wait(int(answer.headers["retry-after"]) - 1)
    guest.post("/games/imports", "rate_limited", **game)
    stage.wait(1)
    guest.post("/games/imports", 201, **game)


def test_an_address_has_room_for_a_class_that_played_offline_all_day():
    day = 200 * storage.price_of_import(200)
    assert day < limits.IMPORTED.by_player.uses
    assert 30 * day < limits.IMPORTED.by_address.uses / 2


def test_new_guests_do_not_renew_an_addresss_allowance_and_its_refusal_costs_them_nothing(stage):
    first, second = stage.guests(2)
    price = storage.price_of_import(1)
    leave(stage, price, limits.IMPORTED.by_address)
    leave(stage, price, limits.IMPORTED.by_player, second.id)
    first.post("/games/imports", 201, **offline_game(stage, ["draw"]))
    game = offline_game(stage, ["draw"])
    refusal = second.post("/games/imports", "rate_limited", **game)
    assert "40,000,000 imported bytes" in refusal["detail"]
    stage.wait(refusal["retry_after_s"])
    second.post("/games/imports", 201, **game)


def test_every_route_that_stores_waits_for_the_allowance_and_the_others_go_on(stage):
    guest, host = stage.guests(2)
    game, race = guest.deal(seed="1"), host.post("/races", 201, seed="1")
    club = host.post("/clubs", 201, name="Chess")
    leave(stage, 0, limits.STORED.by_address)
    for method, path, form in [
        ("POST", "/players", {}),
        ("POST", "/games", {"seed": "1"}),
        ("POST", "/races", {}),
        ("POST", "/races/quick", {}),
        *(("POST", f"/races/{race['code']}/{step}", {}) for step in ("join", "rematch", "next")),
        ("POST", f"/races/{race['code']}/invite", {"player_id": host.id}),
        ("PATCH", f"/races/{race['code']}", {"rivals": [1]}),
        ("POST", "/clubs", {"name": "Go"}),
        ("POST", "/clubs/join", {"invite": club["invite"]}),
        ("POST", "/me/tokens", {}),
        ("POST", "/me/device-links", {}),
        ("POST", "/me/passkeys/challenge", {}),
        ("PUT", f"/me/blocks/{host.id}", {}),
        ("POST", "/reports", {"player_id": host.id, "complaint": "Rude"}),
    ]:
        refusal = checked(guest.request(method, path, json=form), "rate_limited")
        assert "stored bytes a day" in refusal["detail"], path
    app = stage.nobody.request("POST", f"{stage.url}/oauth/device", data={"client_id": "Bot"})
    assert app.status_code == 429
    with guest.socket() as socket:
        assert socket.ask("deal", seed="1")["error"]["code"] == "rate_limited"
    guest.resign(guest.move(game, "draw"))
    guest.delete("/me")


@pytest.mark.parametrize("over_socket", [False, True])
def test_a_long_game_pays_for_its_moves(stage, guest, over_socket):
    game = guest.deal(seed="1")
    game = guest.worker.play(guest.token, game, shuffling(storage.PREPAID_MOVES - 1))
    leave(stage, storage.GAME, limits.STORED.by_player, guest.id)
    with guest.socket() as socket:

        def move(game, name):
            if over_socket:
                reply = socket.move(game, name)
                return reply.get("game") or reply["error"]
            form = {"move": name, "version": game["version"]}
            return guest.request("POST", f"/games/{game['id']}/moves", json=form).json()

        game = move(game, "undo")
        stage.wait(move(game, "draw")["retry_after_s"])
        assert move(move(game, "draw"), "undo")["version"] == storage.PREPAID_MOVES + 2


def test_a_refused_request_and_a_retry_cost_nothing_but_a_stored_answer_does(stage, guest):
    leave(stage, 2 * storage.GAME + storage.ROW - 1, limits.STORED.by_player, guest.id)
    for _ in range(3):
        guest.post("/races/NOSUCH00/join", "not_found")
    for _ in range(3):
        checked(guest.request("POST", "/games", {"Idempotency-Key": "a"}, json={"seed": "1"}), 201)
    guest.post("/games", "rate_limited", seed="1")


def test_what_a_race_stores_for_others_is_owed_by_its_address(stage, guest):
    club = guest.post("/clubs", 201, name="Chess")
    leave(stage, 50_000, limits.STORED.by_address)
    guest.post("/races", 201, seed="1")
    guest.post("/races", 201, seed="1", club_id=club["id"])
    assert guest.post("/games", "rate_limited", seed="1")["retry_after_s"] > 20


def test_a_player_whose_limits_are_raised_is_not_held_to_their_address(stage, guest):
    stage.operate("set_limits", guest.id, 10)
    leave(stage, 0, limits.STORED.by_address)
    guest.deal(seed="1")


def test_an_address_makes_only_so_many_moves_late_in_long_games(stage, guest):
    game = guest.worker.play(guest.token, guest.deal(seed="1"), shuffling(200))
    leave(stage, 0, limits.LATE_MOVES)
    game = guest.worker.play(guest.token, guest.move(game, "draw"), shuffling(199))
    stage.wait(guest.move(game, "undo", "rate_limited")["retry_after_s"])
    guest.move(game, "undo")
