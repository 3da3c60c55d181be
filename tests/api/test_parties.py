"""Nobody in a party is kept waiting: for the host, or out of a rematch."""

import pytest

from tests.support.guest import finished_race, play_out, seated, seconds_until
from tests.support.serve import wait_until


def party(host, *guests, **form):
    race = host.post("/races", 201, format="party", **form)
    for one in guests:
        race = one.race(race, "join")
    return race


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
