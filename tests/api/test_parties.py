"""Nobody in a party is kept waiting: for an idle racer, for the host, or out of a rematch."""

from datetime import datetime, timedelta

import pytest

from tests.support.guest import finished_race, play_out, running_race, seated
from tests.support.serve import wait_until
from tests.support.stage import staged


def seconds_until(stage, moment):
    return round((datetime.fromisoformat(moment) - stage.clock()) / timedelta(seconds=1))


def party(host, *guests, **form):
    race = host.post("/races", 201, format="party", **form)
    for one in guests:
        race = one.race(race, "join")
    return race


@pytest.mark.parametrize(("format", "status"), [("party", "finished"), ("single", "running")])
def test_two_who_are_out_wait_45_seconds_for_one_who_closed_the_tab(stage, format, status):
    ann, ben, gone = stage.guests(3)
    race = running_race(ann, ben, gone, format=format)
    stage.wait(11)
    ann.resign(ann.race_game(race))
    assert ann.race(race)["idle_limit_s"] is None
    ben.resign(ben.race_game(race))
    stage.wait(44)
    assert ann.race(race)["status"] == "running"
    stage.wait(1)
    assert ann.race(race)["status"] == status


def test_each_move_renews_the_45_seconds_but_not_beyond_the_time_limit(stage):
    quick, slow = stage.guests(2)
    race = running_race(quick, slow, format="party", time_limit_s=100)
    with slow.socket() as socket:
        socket.ask("watch", game_id=slow.race_game(race)["id"])
        quick.resign(quick.race_game(race))
        game = socket.pushed("game")
    assert (seconds_until(stage, game["expires_at"]), slow.race(race)["idle_limit_s"]) == (45, 45)
    for left in (45, 20):
        stage.wait(40)
        game = slow.on(stage.add_worker()).move(game, "draw")
        assert seconds_until(stage, game["expires_at"]) == left
    stage.wait(20)
    assert slow.game(game)["end_reason"] == "timeout"


def test_after_a_win_moves_renew_only_within_the_last_minute(stage):
    winner, slow = stage.guests(2)
    race = running_race(winner, slow, format="party")
    winner.win(winner.race_game(race))
    stage.wait(40)
    assert seconds_until(stage, slow.move(slow.race_game(race), "draw")["expires_at"]) == 20


def test_leaving_in_the_countdown_costs_the_other_none_of_their_45_seconds(stage):
    host, leaver = stage.guests(2)
    race = host.race(party(host, leaver), "start")
    leaver.race(race, "leave")
    assert seconds_until(stage, host.race_game(race)["expires_at"]) == 48


@pytest.mark.parametrize(("format", "left"), [("party", 600), ("event", 600), ("single", 60)])
@pytest.mark.parametrize("declared", [True, False])
def test_a_bots_win_leaves_people_their_time(format, left, declared):
    with staged(bot_win_s=8) as stage:
        ann, ben = stage.guests(2)
        bot = stage.guest(bot=declared)
        race = running_race(ann, ben, bot, format=format)
        bot.win(bot.race_game(race))
        assert seconds_until(stage, ann.race_game(race)["expires_at"]) == left


def test_ready_guests_can_start_two_minutes_after_the_hosts_last_action(stage):
    host, ann, ben, cy = stage.guests(4)
    race = party(host, ann, ben, cy)
    with host.socket() as watching, ann.socket() as a, ben.socket() as b, cy.socket() as c:
        for socket in (watching, a, b, c):
            socket.ask("watch", race_code=race["code"])
        assert ann.race(race, "ready")["takeover_at"] is None
        assert seconds_until(stage, ben.race(race, "ready")["takeover_at"]) == 120
        stage.wait(119)
        ann.race(race, "start", "not_host")
        assert seconds_until(stage, host.change(race)["takeover_at"]) == 120
        stage.wait(119)
        assert not cy.race(race)["can_start"]
        stage.wait(1)
        c.pushed("race", lambda race: race["can_start"])
        started = cy.race(race, "start")
    assert (started["status"], started["host_id"]) == ("countdown", host.id)


def test_a_party_host_who_leaves_or_is_away_is_replaced_as_in_a_single_race(stage):
    host, ann, ben = stage.guests(3)
    assert host.race(party(host, ann, ben), "leave")["host_id"] == ann.id
    race = party(host, ann)
    stage.wait(151)
    assert ann.race(race, "start")["status"] == "countdown"


def test_whoever_taps_rematch_first_the_host_stays_and_can_remove_them(stage):
    host, troll, friend = stage.guests(3)
    race = finished_race(host, troll, friend, format="party", title="Friday")
    rematch = troll.race(race, "rematch", 201)
    assert (rematch["host_id"], rematch["seated"], rematch["title"]) == (host.id, False, "Friday")
    friend.race(race, "rematch")
    host.remove(race, troll)
    troll.race(race, "rematch", "barred")
    rematch = host.race(race, "rematch")
    assert (rematch["status"], seated(rematch)) == ("countdown", [friend.id, host.id])


def test_a_host_who_left_or_missed_a_whole_round_makes_way(stage):
    host, ann, ben = stage.guests(3)
    race = finished_race(host, ann, ben, format="party")
    host.race(race, "leave")
    assert ben.race(race, "rematch", 201)["host_id"] == ann.id

    race = finished_race(host, ann, ben, format="party")
    stage.wait(60)
    second = ann.race(race, "rematch", 201)
    ben.race(race, "rematch")
    stage.wait(minutes=2)
    assert ann.race(second, "start")["host_id"] == host.id
    stage.wait(3)
    play_out(second, ann, ben)
    stage.wait(minutes=2)
    ann.race(second)
    assert ben.race(race, "rematch", 201)["host_id"] == ann.id


def test_the_first_code_leads_to_the_current_round(stage):
    host, friend, late = stage.guests(3)
    first = race = finished_race(host, friend, format="party")
    for _ in range(3):
        host.race(first, "rematch", 201)
        race = friend.race(first, "rematch")
        stage.wait(3)
        late.race(first, "rematch", "race_started")
        play_out(race, host, friend)
    assert late.race(first)["series"]["latest_code"] == race["code"]
    assert late.race(first, "rematch", 201)["series"]["round"] == 5


@pytest.mark.parametrize("who", ["spectator", "nameless spectator", "racer on another page"])
def test_a_rematch_waits_ten_seconds_for_whoever_is_there_without_a_seat(stage, who):
    host, friend, other = stage.guests(3)
    racers = [host, friend, other][: 3 if who == "racer on another page" else 2]
    race = finished_race(*racers, format="party")
    stage.wait(60)
    with (stage.nobody if who == "nameless spectator" else other).socket() as socket:
        socket.ask(
            "watch", **({"events": True} if other in racers else {"race_code": race["code"]})
        )
        host.race(race, "rematch", 201)
        rematch = friend.race(race, "rematch")
        assert (rematch["status"], seconds_until(stage, rematch["countdown_at"])) == ("lobby", 10)
        stage.wait(9)
        assert host.race(rematch)["status"] == "lobby"
        if who == "nameless spectator":
            stage.wait(1)
        else:
            other.race(race, "rematch")
        rematch = host.race(rematch)
    assert (rematch["status"], rematch["countdown_at"]) == ("countdown", None)


def test_the_wait_ends_if_the_rematch_is_no_longer_complete(stage):
    host, friend, spectator = stage.guests(3)
    race = finished_race(host, friend, format="party")
    spectator.race(race)
    host.race(race, "rematch", 201)
    rematch = friend.race(friend.race(race, "rematch"), "leave")
    stage.wait(10)
    wait_until(lambda: host.race(rematch)["countdown_at"] is None)
    assert host.race(rematch)["status"] == "lobby"
