import asyncio
import time
from datetime import timedelta
from itertools import cycle

import pytest

from pyramid_solitaire.api import limits
from tests.support.guest import checked
from tests.support.stage import solution, staged


@pytest.fixture
def stage():
    with staged(rate_limits=True) as stage:
        yield stage


@pytest.mark.parametrize("redis", [{}, {"redis_url": "unix:///nonexistent/redis.sock"}])
def test_waiting_out_retry_after_succeeds(redis):
    with staged(rate_limits=True, **redis) as stage:
        guest = stage.guest()
        for _ in range(limits.EXPORTS.by_player.uses):
            guest.get("/me/export")
        refused = guest.request("GET", "/me/export")
        assert "10 exports an hour" in checked(refused, "rate_limited")["detail"]
        stage.guest().get("/me/export")
        wait = int(refused.headers["retry-after"])
        stage.wait(wait - 1)
        assert guest.get("/me/export", "rate_limited")["retry_after_s"] == 1
        stage.wait(1)
        guest.get("/me/export")


def test_downloads_have_a_limit_of_their_own_which_leaves_the_json_alone(stage, guest):
    for _ in range(limits.DOWNLOADS.by_player.uses):
        assert guest.request("GET", "/me/games?download=csv").is_success
    assert "downloads" in guest.board(expect="rate_limited", download="csv")["detail"]
    guest.board()


def test_an_allowance_refills_by_the_services_time_and_not_by_that_of_redis(stage):
    limit = limits.PICTURES.by_address
    stage.nobody.get("/pictures/races/NOSUCH00", "not_found")
    time.sleep(1.5 * limit.seconds / limit.uses)
    for _ in range(limit.uses - 1):
        stage.nobody.get("/pictures/races/NOSUCH00", "not_found")
    stage.nobody.get("/pictures/races/NOSUCH00", "rate_limited")


def test_a_limit_holds_across_workers(stage, guest):
    both = cycle([guest, guest.on(stage.add_worker())])
    statuses = [next(both).request("POST", "/me/tokens").status_code for _ in range(32)]
    assert statuses == [201] * 30 + [429] * 2


def test_workers_that_draw_several_uses_at_a_time_share_one_limit_even_in_a_burst(stage):
    limit = limits.REQUESTS.by_player

    async def allowed(worker, tries):
        waits = (worker.services.buckets.spend(limit, "somebody") for _ in range(tries))
        return (await asyncio.gather(*waits)).count(0)

    first, second = stage.workers[0], stage.add_worker()
    assert first.run(allowed(first, 245)) == 245
    assert second.run(allowed(second, 700)) == 350
    assert first.run(allowed(first, 700)) == 5
    stage.wait(limit.seconds)
    assert first.run(allowed(first, 700)) == limit.uses


def test_moves_are_limited_for_each_player_over_rest_and_sockets_together(stage, guest):
    game = guest.deal(seed="1")
    with guest.socket() as socket:
        for move in ["draw", "undo"] * (limits.MOVES.uses // 2):
            game = socket.move(game, move)["game"]
        refused = socket.move(game, "draw")["error"]
        assert (refused["code"], refused["retry_after_s"]) == ("rate_limited", 1)
        guest.move(game, "draw", "rate_limited")
        stage.wait(1)
        assert socket.move(game, "draw")["type"] == "game"


def test_other_socket_messages_are_limited_even_when_they_are_nonsense(stage):
    with stage.nobody.socket() as flood, stage.nobody.socket() as quiet:
        for _ in range(limits.MESSAGES.uses):
            flood.connection.send("nonsense")
        codes = [flood.receive()["error"]["code"] for _ in range(limits.MESSAGES.uses)]
        assert codes[-2:] == ["invalid_request", "rate_limited"]
        assert quiet.ask("ping")["type"] == "pong"


def test_the_fastest_person_meets_no_limit(stage, guest):
    with guest.socket() as socket:
        for _ in range(8):
            game = guest.deal(seed="1")
            for move in solution("1"):
                game = socket.move(game, move)["game"]
                stage.clock.jump(timedelta(seconds=0.1))


def test_a_hundred_people_on_one_wifi_can_all_join(stage, guest):
    race = guest.post("/races", 201, max_players=100)
    for one in stage.guests(99):
        stage.nobody.race(race)
        one.race(race, "join")
    guest.race(race, "start")
    stage.wait(603)
    result = guest.race(race)
    assert (result["status"], result["players"][-1]["rank"]) == ("finished", 100)


def test_an_ipv6_household_counts_as_one_address():
    assert (
        limits.network_of("2001:db8:1:2::7")
        == limits.network_of("2001:db8:1:2:f::")
        == "2001:db8:1:2::/64"
    )
    assert limits.network_of("::ffff:192.0.2.1") == limits.network_of("192.0.2.1") == "192.0.2.1"


def test_the_operator_can_raise_one_players_limits(stage):
    def allowed(guest):
        return sum(guest.request("GET", "/me/export").is_success for _ in range(25))

    bot, other = stage.guests(2)
    stage.operate("set_limits", bot.id, 2)
    assert (allowed(bot), allowed(other)) == (20, 10)
    stage.operate("set_limits", bot.id, 1)
    stage.wait(hours=1)
    bot.get("/me")
    assert allowed(bot) == 10
