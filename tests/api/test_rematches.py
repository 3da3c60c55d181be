from concurrent.futures import ThreadPoolExecutor

from tests.support.guest import running_race
from tests.support.serve import wait_until


def finished_race(*racers, **form):
    race = running_race(*racers, **form)
    for one in racers:
        one.resign(one.race_game(race))
    return racers[0].race(race)


def test_a_rematch_waits_for_the_finish(stage):
    host, friend = stage.guests(2)
    host.race(running_race(host, friend), "rematch", "race_not_over")


def test_a_rematch_has_the_same_settings_and_starts_when_everyone_is_seated(stage):
    host, friend = stage.guests(2)
    settings = {"passes": "unlimited", "time_limit_s": 90, "max_players": 5}
    race = finished_race(host, friend, seed="1", **settings)
    rematch = friend.race(race, "rematch", 201)
    assert rematch.items() >= settings.items()
    assert (rematch["status"], rematch["host_id"], rematch["me"]["ready"]) == (
        "lobby",
        friend.id,
        True,
    )
    assert (rematch["seed"], rematch["rated"]) == (None, True)
    assert friend.race(race, "rematch") == rematch
    assert host.race(race)["rematch_code"] == rematch["code"]
    assert host.race(race, "rematch")["status"] == "countdown"


def test_eight_calls_over_two_workers_make_one_race_with_eight_seats(stage):
    workers = [stage.workers[0], stage.add_worker()]
    racers = [one.on(workers[index % 2]) for index, one in enumerate(stage.guests(8))]
    race = finished_race(*racers)
    with ThreadPoolExecutor(8) as pool:
        answers = list(
            pool.map(lambda one: one.request("POST", f"/races/{race['code']}/rematch"), racers)
        )
    assert sorted(answer.status_code for answer in answers) == [200] * 7 + [201]
    assert len({answer.json()["code"] for answer in answers}) == 1
    rematch = racers[0].race(answers[0].json())
    assert (rematch["status"], len(rematch["players"])) == ("countdown", 8)


def test_a_latecomer_can_join_the_rematch_even_during_its_countdown(stage):
    host, friend, late, later, too_late = stage.guests(5)
    race = finished_race(host, friend)
    rematch = host.race(race, "rematch", 201)
    assert late.race(race, "rematch")["status"] == "lobby"
    assert friend.race(race, "rematch")["status"] == "countdown"
    later.race(race, "rematch")
    stage.wait(3)
    too_late.race(race, "rematch", "race_started")
    games = [one.race_game(rematch) for one in (host, friend, late, later)]
    assert len({(game["started_at"], *game["pyramid"]) for game in games}) == 1


def test_the_host_can_start_a_rematch_after_fifteen_seconds(stage):
    host, friend, hesitant = stage.guests(3)
    race = finished_race(host, friend, hesitant)
    rematch = host.race(race, "rematch", 201)
    assert friend.race(race, "rematch")["status"] == "lobby"
    stage.wait(14)
    assert "1 s left" in host.race(rematch, "start", "rematch_waiting")["detail"]
    stage.wait(1)
    assert host.race(rematch, "start")["status"] == "countdown"


def test_a_rematch_starts_when_the_last_absentee_disconnects(stage):
    host, friend, gone = stage.guests(3)
    race = finished_race(host, friend, gone)
    stage.wait(20)
    rematch = host.race(race, "rematch", 201)
    assert friend.race(race, "rematch")["status"] == "lobby"
    stage.wait(11)
    wait_until(lambda: stage.nobody.race(rematch)["status"] == "countdown")


def test_a_rematch_does_not_start_for_one_racer_alone(stage):
    host, gone = stage.guests(2)
    race = finished_race(host, gone)
    stage.wait(60)
    assert (
        host.race(race, "rematch", 201)["status"] == host.race(race, "rematch")["status"] == "lobby"
    )


def test_a_cancelled_rematch_is_no_dead_end(stage):
    host, friend = stage.guests(2)
    race = finished_race(host, friend)
    abandoned = host.race(host.race(race, "rematch", 201), "leave")
    fresh = friend.race(race, "rematch", 201)
    assert abandoned["code"] != fresh["code"] == host.race(race)["rematch_code"]


def test_a_spectator_gets_a_racers_seat_only_once_the_racer_has_had_time_to_take_it(stage):
    host, friend, spectator = stage.guests(3)
    race = finished_race(host, friend, max_players=2)
    spectator.race(race, "rematch", "race_full")
    rematch = host.race(race, "rematch", 201)
    spectator.race(race, "rematch", "race_full")
    spectator.race(rematch, "join", "race_full")
    stage.wait(15)
    assert len(spectator.race(race, "rematch")["players"]) == 2
