"""Events, and the host's tools."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from tests.support.guest import finished_race, play_out, running_race, seated


def event(host, *guests, **form):
    race = host.post("/races", 201, format="event", seated=False, **form)
    for one in guests:
        one.race(race, "join")
    return host.race(race)


def first_round(host, *guests, **form):
    race = host.race(event(host, *guests, **form), "start")
    host.stage.wait(3)
    return play_out(race, *guests)


def in_(stage, **span):
    return (stage.clock() + timedelta(**span)).replace(microsecond=0).isoformat()


def test_an_organiser_needs_no_seat_and_alone_starts(stage):
    host, ann = stage.guest(bot=True), stage.guest()
    race = event(host)
    assert (race["players"], race["me"], race["seated"], race["can_start"]) == (
        [],
        None,
        False,
        False,
    )
    host.race(race, "start", "not_allowed")
    assert ann.race(ann.race(race, "join"), "leave")["status"] == "lobby"
    ann.race(ann.race(race, "join"), "ready")
    stage.wait(minutes=10)
    ann.race(race, "start", "not_host")
    assert [each["code"] for each in host.get("/me/races", status="lobby")["items"]] == [
        race["code"]
    ]
    assert host.race(race)["can_start"]
    assert (
        host.race(race, "start")["starts_at"] == host.race(race, "start")["starts_at"] is not None
    )
    stage.wait(minutes=11)
    assert (host.stats()["played"], host.stats()["rating"]) == (0, None)


def test_an_events_host_can_take_a_seat_and_give_it_up(stage, guest):
    race = event(guest)
    assert seated(guest.change(race, seated=True)) == [guest.id]
    race = guest.race(race, "leave")
    assert (race["status"], race["host_id"], race["seated"]) == ("lobby", guest.id, False)


@pytest.mark.parametrize(
    ("form", "field"),
    [
        ({"format": "quick"}, "format"),
        ({"format": "party", "seated": False}, "seated"),
        ({"title": "x" * 61}, "title"),
        ({"title": "\u3164"}, "title"),
        ({"rounds": 0}, "rounds"),
        ({"rounds": 21}, "rounds"),
        ({"start": "anytime", "open_tables": True}, "open_tables"),
        ({"start": "anytime", "scheduled_for": "2027-03-11T12:00:00Z"}, "scheduled_for"),
        ({"scheduled_for": "2027-03-11 12:00"}, "scheduled_for"),
        ({"scheduled_for": "2027-03-10T12:30:00+01:00"}, "scheduled_for"),
        ({"scheduled_for": "2027-04-10T12:00:00Z"}, "scheduled_for"),
        ({"scheduled_for": "0001-01-01T00:00:00+05:00"}, "scheduled_for"),
    ],
)
def test_settings_that_make_no_sense_are_refused_by_name(guest, form, field):
    assert guest.post("/races", "invalid_request", **form)["field"] == field


def test_settings_are_read_as_people_type_them(guest):
    race = guest.post(
        "/races", 201, format=" Party", title=" <b>Fri</b> ", scheduled_for="2027-03-11 13:00+01:00"
    )
    assert (race["format"], race["title"]) == ("party", "<b>Fri</b>")
    assert race["scheduled_for"] == race["countdown_at"] == "2027-03-11T12:00:00.000Z"
    race = guest.change(race, title=" ", scheduled_for="")
    assert (race["title"], race["scheduled_for"], race["countdown_at"]) == (None, None, None)


def test_a_scheduled_race_is_not_idle_and_starts_with_those_who_are_there(stage):
    host, here, elsewhere, away = stage.guests(4)
    race = event(host, here, elsewhere, away, scheduled_for=in_(stage, days=20))
    stage.wait(days=20, seconds=-5)
    assert here.race(race)["status"] == "lobby"
    with elsewhere.socket() as socket:
        socket.ask("watch", events=True)
        stage.wait(5)
        assert socket.pushed("event")["type"] == "race_started"
    race = here.race(race)
    assert (race["status"], seated(race)) == ("countdown", [here.id, elsewhere.id])


def test_a_schedule_that_nobody_came_to_leaves_a_lobby_and_guests_cannot_start_early(stage):
    host, friend = stage.guests(2)
    race = host.post("/races", 201, format="party", scheduled_for=in_(stage, days=2))
    friend.race(friend.race(race, "join"), "ready")
    stage.wait(days=1)
    assert "scheduled" in friend.race(race, "start", "not_host")["detail"]
    stage.wait(days=1)
    race = stage.nobody.race(race)
    assert (race["status"], race["countdown_at"], len(race["players"])) == ("lobby", None, 2)
    stage.wait(days=1)
    assert stage.nobody.race(race)["status"] == "cancelled"


def test_a_later_round_that_is_scheduled_starts_with_those_who_stayed_in_the_room(stage):
    host, seated_early, stayed, gone = stage.guests(4)
    first = first_round(host, seated_early, stayed, gone)
    second = host.race(first, "rematch", 201)
    seated_early.race(second, "join")
    host.change(second, scheduled_for=in_(stage, minutes=10))
    with seated_early.socket() as one, stayed.socket() as other:
        for socket in (one, other):
            socket.ask("watch", race_code=first["code"])
        stage.wait(minutes=10)
    assert seated(host.race(second)) == [seated_early.id, stayed.id]


def test_a_racer_who_leaves_the_next_lobby_is_not_seated_again(stage):
    host, ann, leaver = stage.guests(3)
    first = first_round(host, ann, leaver)
    second = host.race(first, "rematch", 201)
    leaver.race(leaver.race(second, "join"), "leave")
    assert seated(host.race(first, "next")) == [ann.id]
    assert leaver.id in seated(leaver.race(first, "rematch"))


def test_the_host_changes_a_lobby_and_later_rounds_inherit_it(stage):
    host, friend = stage.guests(2)
    race = friend.race(host.post("/races", 201, format="party"), "join")
    friend.change(race, "not_host", title="Mine")
    settings = {"passes": "unlimited", "time_limit_s": 90, "max_players": 2, "rounds": 3}
    settings |= {"rated": False, "allow_bots": False, "listed": True, "title": "Friday"}
    changed = host.change(race, **settings)
    assert changed.items() >= settings.items()
    assert changed["seed_hash"] != race["seed_hash"]
    host.race(race, "start")
    host.change(race, "race_started", time_limit_s=60)
    stage.wait(3)
    assert host.race_game(race)["passes"] == "unlimited"
    play_out(race, host, friend)
    host.change(race, "race_over", rounds=5)
    host.change(race, locked=True, host_id=friend.id)
    settings |= {"locked": True, "host_id": friend.id}
    assert host.race(race, "rematch", 201).items() >= settings.items()
    assert friend.change(race, title="Saturday")["series"]["round"] == 2


def test_a_changed_seed_shows_only_to_whoever_typed_it(stage):
    host, friend = stage.guests(2)
    race = friend.race(host.post("/races", 201), "join")
    assert (host.change(race, seed="Pizza Night")["seed"], friend.race(race)["seed"]) == (
        "pizza-night",
        None,
    )
    assert host.change(race, passes=1)["verdict"] == "unwinnable"
    host.change(race, host_id=friend.id)
    assert friend.change(race, passes=3)["seed"] is None
    race = friend.change(race, seed="")
    assert (race["rated"], host.race(race)["seed"]) == (True, None)


def test_a_change_that_does_not_fit_the_lobby_is_refused_by_name(stage):
    host, ann, ben, stranger = stage.guests(4)
    race = event(host, ann, ben, stranger)
    stranger.race(race, "leave")
    ann.race(host.change(race, seated=True))
    for field, value in (("max_players", 2), ("host_id", stranger.id), ("format", "party")):
        assert host.change(race, "invalid_request", **{field: value})["field"] == field


def test_a_lock_keeps_out_only_those_who_are_new_to_the_series(stage):
    host, ann, ben, new = stage.guests(4)
    first = first_round(host, ann, ben)
    host.change(first, locked=True)
    stage.wait(31)
    ann.race(first)
    second = host.race(first, "next", 201)
    stage.wait(3)
    play_out(second, ann)
    third = host.race(second, "rematch", 201)
    new.race(third, "join", "race_locked")
    new.race(first, "rematch", "race_locked")
    assert seated(ben.race(first, "rematch")) == [ben.id]


def test_a_race_can_refuse_bots(stage, guest):
    stage.guest(bot=True).race(guest.post("/races", 201, allow_bots=False), "join", "forbidden")


def test_a_removal_bars_from_every_later_round_until_it_is_lifted(stage):
    host, ann, troll = stage.guests(3)
    race = event(host, ann, troll)
    ann.remove(race, troll, "not_host")
    host.remove(race, host, "invalid_request")
    host.delete(f"/races/{race['code']}/players/nobody", "not_found")
    host.remove(race, troll)
    host.remove(race, troll)
    assert [(each["type"], each["by"]["id"]) for each in troll.events()] == [("removed", host.id)]
    troll.race(race, "join", "barred")
    host.race(race, "start")
    stage.wait(3)
    play_out(race, ann)
    second = host.race(race, "rematch", 201)
    troll.race(second, "join", "barred")
    host.delete(f"/races/{race['code']}/bars/{troll.id}")
    host.delete(f"/races/{race['code']}/bars/{troll.id}", "not_found")
    assert seated(troll.race(second, "join")) == [troll.id]


def test_a_bar_outlasts_a_cancelled_lobby(stage):
    host, troll = stage.guests(2)
    race = finished_race(host, troll, format="party")
    lobby = host.race(race, "rematch", 201)
    host.remove(lobby, troll)
    assert host.race(lobby, "close")["series"]["latest_code"] == race["code"]
    troll.race(race, "rematch", "barred")
    troll.race(host.race(lobby, "rematch", 201), "join", "barred")


def test_next_seats_those_who_are_there_and_starts_once_however_often_it_is_asked(stage):
    host, ann, replaying, left, gone = stage.guests(5)
    race = event(host, ann, replaying, left, gone)
    host.race(host.race(race, "start"), "next", "race_not_over")
    stage.wait(3)
    play_out(race, ann, replaying, left, gone)
    ann.race(race, "rematch", "not_host")
    ann.race(race, "next", "not_host")
    stage.wait(31)
    ann.race(race)
    left.race(race, "leave")
    hosts = [host, host.on(stage.add_worker())] * 3
    stage.wait()
    with replaying.socket() as socket, ThreadPoolExecutor(6) as pool:
        socket.ask("watch", events=True)
        stage.wait()
        answers = list(
            pool.map(lambda one: one.request("POST", f"/races/{race['code']}/next"), hosts)
        )
    assert sorted(answer.status_code for answer in answers) == [200] * 5 + [201]
    assert len({(answer.json()["code"], answer.json()["starts_at"]) for answer in answers}) == 1
    second = answers[0].json()
    assert (second["status"], set(seated(second))) == ("countdown", {ann.id, replaying.id})
    assert gone.race(race, "rematch")["me"]["game_id"]
    ann.race(race, "next", "not_host")


def test_next_with_nobody_there_leaves_a_lobby_that_never_starts_itself(stage):
    host, ann, ben = stage.guests(3)
    race = first_round(host, ann, ben)
    stage.wait(31)
    assert host.race(race, "next", 201)["status"] == "lobby"
    assert host.race(race, "rematch")["players"] == []
    ann.race(race, "rematch")
    assert ben.race(race, "rematch")["status"] == "lobby"
    assert host.race(race, "next")["status"] == "countdown"


def test_an_unseated_host_is_not_swept_and_hands_over_when_deleted(stage):
    host, ann = stage.guests(2)
    empty, peopled = event(host, scheduled_for=in_(stage, days=30)), event(host, ann)
    host.change(peopled, scheduled_for=in_(stage, days=30))
    stage.wait(days=30, hours=1)
    worker = stage.workers[0]
    worker.run(worker.services.eraser.sweep())
    host.delete("/me")
    assert (ann.race(empty)["status"], ann.race(peopled)["host_id"]) == ("cancelled", ann.id)


def test_listed_races_show_while_they_are_open_or_running(stage):
    host, hidden = stage.guests(2)
    host.post("/races", 201)
    hidden.post("/races", 201, listed=True)
    stage.operate("hide", hidden.id)
    finished_race(host, listed=True)
    running, lobby = running_race(host, listed=True), event(host, listed=True, passes="unlimited")

    def codes(**query):
        page = stage.nobody.get("/races", **query)
        return [race["code"] for race in page["items"]], page["next"]

    assert codes() == ([lobby["code"], running["code"]], None)
    assert codes(passes=3) == codes(cursor=codes(limit=1)[1]) == ([running["code"]], None)
