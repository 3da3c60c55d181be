"""A race waits for those who are trying, and for nobody else."""

from contextlib import ExitStack
from datetime import timedelta

import pytest

from tests.api.test_outages import be_away
from tests.support.guest import running_race, seconds_until
from tests.support.serve import wait_until
from tests.support.stage import staged


def status_after(stage, seconds, race):
    stage.wait(seconds)
    return stage.nobody.race(race)["status"]


def watching(stack, race, *racers):
    sockets = [stack.enter_context(racer.socket()) for racer in racers]
    for socket in sockets:
        socket.ask("watch", race_code=race["code"])
    return sockets


@pytest.mark.parametrize("format", ["single", "party", "event"])
def test_idlers_hold_a_race_for_45_seconds_once_one_person_is_done(stage, format):
    ann, *idlers = stage.guests(3)
    race = running_race(ann, *idlers, format=format)
    assert status_after(stage, 100, race) == "running"
    assert ann.race(race)["idle_ends_at"] is None
    ann.resign(ann.race_game(race))
    shown = ann.race(race)
    assert (shown["idle_limit_s"], seconds_until(stage, shown["idle_ends_at"])) == (45, 45)
    assert status_after(stage, 44, race) == "running"
    stage.clock.jump(timedelta(seconds=1))
    wait_until(lambda: stage.nobody.race(race)["status"] == "finished")
    assert [one.race_game(race)["end_reason"] for one in idlers] == ["timeout"] * 2


def test_anyones_move_renews_the_wait_for_all_up_to_the_time_limit(stage):
    done, slow, thinking = stage.guests(3)
    race = running_race(done, slow, thinking, time_limit_s=100)
    with ExitStack() as stack:
        watching(stack, race, slow, thinking)
        done.resign(done.race_game(race))
        game = slow.race_game(race)
        for _ in range(2):
            assert status_after(stage, 40, race) == "running"
            game = slow.move(game, "draw")
            assert seconds_until(stage, done.race(race)["idle_ends_at"]) == 45
        assert thinking.race_game(race)["status"] == "playing"
        assert status_after(stage, 20, race) == "finished"


def test_a_watcher_of_changes_is_sent_each_renewal(stage):
    done, slow = stage.guests(2)
    race = running_race(done, slow)
    done.resign(done.race_game(race))
    with ExitStack() as stack, done.socket() as socket:
        watching(stack, race, slow)
        socket.ask("watch", race_code=race["code"], changes=True)
        stage.wait(20)
        slow.move(slow.race_game(race), "draw")
        pushed = socket.pushed("race_changes", lambda changes: "idle_ends_at" in changes)
    assert seconds_until(stage, pushed["idle_ends_at"]) == 45


def test_a_racer_who_has_moved_and_is_cut_off_is_waited_for_two_minutes(stage):
    done, cut_off = stage.guests(2)
    race = running_race(done, cut_off)
    cut_off.move(cut_off.race_game(race), "draw")
    done.resign(done.race_game(race))
    assert status_after(stage, 119, race) == "running"
    assert done.race(race)["idle_limit_s"] == 120
    assert status_after(stage, 1, race) == "finished"


def test_coming_back_does_not_end_the_wait_before_the_moves_arrive(stage):
    done, cut_off = stage.guests(2)
    race = running_race(done, cut_off)
    game = cut_off.move(cut_off.race_game(race), "draw")
    done.resign(done.race_game(race))
    stage.wait(90)
    with ExitStack() as stack:
        watching(stack, race, cut_off)
        assert status_after(stage, 3, race) == "running"
        cut_off.move(game, "draw")
        assert status_after(stage, 44, race) == "running"
        assert status_after(stage, 1, race) == "finished"


def test_leaving_in_the_countdown_costs_the_other_none_of_their_45_seconds(stage):
    host, leaver = stage.guests(2)
    race = host.race(leaver.race(host.post("/races", 201), "join"), "start")
    leaver.race(race, "leave")
    assert seconds_until(stage, host.race(race)["idle_ends_at"]) == 48


@pytest.mark.parametrize(
    ("form", "left"),
    [
        ({}, 60),
        ({"format": "party", "last_call_s": 20}, 20),
        ({"last_call_s": 0}, 600),
        ({"format": "event"}, 600),
        ({"format": "event", "last_call_s": 90}, 90),
    ],
)
def test_the_last_call_is_a_setting(stage, form, left):
    winner, slow = stage.guests(2)
    race = running_race(winner, slow, **form)
    winner.win(winner.race_game(race))
    assert seconds_until(stage, slow.race_game(race)["expires_at"]) == left
    assert seconds_until(stage, slow.race(race)["ends_at"]) == left


def test_the_last_call_can_be_changed_and_is_only_for_a_together_race(guest):
    assert guest.change(guest.post("/races", 201), last_call_s=0)["last_call_s"] == 0
    refusal = guest.post("/races", "invalid_request", start="anytime", last_call_s=30)
    assert refusal["field"] == "last_call_s"


@pytest.mark.parametrize(("format", "left"), [("party", 600), ("single", 60)])
@pytest.mark.parametrize("declared", [True, False])
def test_a_bots_win_starts_no_idle_limit_for_people(format, left, declared):
    with staged(bot_win_s=8) as stage:
        ann, ben = stage.guests(2)
        bot = stage.guest(bot=declared)
        race = running_race(ann, ben, bot, format=format)
        bot.win(bot.race_game(race))
        assert seconds_until(stage, ann.race_game(race)["expires_at"]) == left
        assert ann.race(race)["idle_ends_at"] is None


def test_the_host_closes_a_running_race_with_15_seconds_of_warning(stage):
    host, racer = stage.guests(2)
    race = running_race(host, racer)
    racer.race(race, "close", "not_host")
    assert seconds_until(stage, host.race(race, "close")["ends_at"]) == 15
    stage.wait(14)
    assert seconds_until(stage, host.race(race, "close")["ends_at"]) == 1
    racer.clear_some(racer.race_game(race))
    assert status_after(stage, 1, race) == "finished"
    assert racer.race(race)["me"]["rank"] == 1
    host.race(race, "close", "race_over")


@pytest.mark.parametrize("deadline", ["idle limit", "last call", "close", "time limit"])
def test_a_deadline_stands_still_while_the_service_is_away(stage, deadline):
    host, racer = stage.guests(2)
    race = running_race(host, racer, time_limit_s=100)
    game = racer.race_game(race)
    left = {"idle limit": 45, "last call": 60, "close": 15, "time limit": 100}[deadline]
    if deadline == "idle limit":
        host.resign(host.race_game(race))
    elif deadline == "last call":
        racer.move(game, "draw")
        host.win(host.race_game(race))
    elif deadline == "close":
        host.race(race, "close")
    stage.wait(10)
    be_away(stage, 300)
    wait_until(lambda: stage.sql("SELECT FROM outages"))
    assert status_after(stage, left - 12, race) == "running"
    assert status_after(stage, 3, race) == "finished"


@pytest.mark.parametrize("start", ["together", "anytime"])
def test_the_first_move_after_an_outage_counts(stage, guest, start):
    race = guest.race(guest.post("/races", 201, start=start, time_limit_s=30), "start")
    stage.wait(3)
    game = guest.race_game(race)
    assert guest.on(be_away(stage, 300)).move(game, "draw")["status"] == "playing"


def test_a_game_that_ends_takes_none_of_the_others_wait_with_it(stage):
    done, quick, thinking = stage.guests(3)
    race = running_race(done, quick, thinking, last_call_s=0)
    done.resign(done.race_game(race))
    stage.wait(40)
    quick.resign(quick.move(quick.race_game(race), "draw"))
    assert status_after(stage, 44, race) == "running"


def test_a_restart_does_not_shorten_the_wait_for_a_racer_who_is_cut_off(stage):
    done, cut_off = stage.guests(2)
    race = running_race(done, cut_off)
    game = cut_off.move(cut_off.race_game(race), "draw")
    done.resign(done.race_game(race))
    stage.wait(60)
    cut_off = cut_off.on(be_away(stage, 20))
    cut_off.race(race)
    assert status_after(stage, 5, race) == "running"
    assert cut_off.move(game, "draw")["status"] == "playing"


def test_a_scheduled_start_waits_for_its_racers_to_reconnect_after_an_outage(stage):
    host, racer = stage.guests(2)
    at = (stage.clock() + timedelta(minutes=5)).isoformat()
    race = racer.race(host.post("/races", 201, format="party", scheduled_for=at), "join")
    stage.wait(290)
    worker = be_away(stage, 40)
    wait_until(lambda: stage.sql("SELECT FROM outages"))
    assert status_after(stage, 10, race) == "lobby"
    for player in (host, racer):
        player.on(worker).race(race)
    assert status_after(stage, 10, race) == "countdown"
    assert len(stage.nobody.race(race)["players"]) == 2
