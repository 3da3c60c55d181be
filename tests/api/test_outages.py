"""An outage of the whole service decides no race."""

from datetime import timedelta

import pytest

from tests.support.guest import finished_race, play_out, running_race
from tests.support.serve import wait_until


def be_away(stage, seconds):
    """With no worker, for so long by both of the heartbeat's clocks. Answers a new worker."""
    wait_until(lambda: stage.sql("SELECT FROM heartbeat"))
    stage.workers[0].run(stage.workers[0].services.beat())
    stage.workers.pop().stop()
    span = timedelta(seconds=seconds)
    stage.sql(
        "UPDATE heartbeat SET wall_at = now() - $1::interval, steady_at = $2", span, stage.clock()
    )
    stage.clock.jump(span)
    return stage.add_worker()


@pytest.mark.parametrize(("seconds", "reason"), [(9, None), (11, "outage")])
def test_a_race_that_loses_over_ten_seconds_is_unrated_and_says_why(stage, seconds, reason):
    racers = stage.guests(2)
    race = running_race(*racers)
    worker = be_away(stage, seconds)
    one, other = (racer.on(worker) for racer in racers)
    race = play_out(race, one, other)
    assert [racer["unrated_reason"] for racer in race["players"]] == [reason, reason]
    assert (race["rated"], one.stats()["rating"] is None) == (not reason, bool(reason))
    assert (race["winner_id"], race["players"][0]["points"]) == (one.id, 2)
    assert finished_race(one, other)["players"][0]["rating_change"]


def test_a_race_that_is_still_running_stops_saying_that_it_is_rated(stage):
    racers, waiting = stage.guests(2), stage.guest()
    race, lobby = running_race(*racers), waiting.post("/races", 201)
    worker = be_away(stage, 11)
    one, other = (racer.on(worker) for racer in racers)
    wait_until(lambda: not one.race(race)["rated"])
    seen = one.race(race)
    assert seen["status"] == "running"
    assert [racer["unrated_reason"] for racer in seen["players"]] == ["outage", "outage"]
    assert waiting.on(worker).race(lobby)["rated"]
    assert play_out(race, one, other)["me"]["unrated_reason"] == "outage"


def test_a_step_of_either_clock_is_no_outage(stage):
    racers = stage.guests(2)
    race, worker = running_race(*racers), stage.workers[0]
    stage.wait(100)
    worker.run(worker.services.beat())
    stage.sql(
        "UPDATE heartbeat SET wall_at = wall_at - interval '1 hour', steady_at = $1", stage.clock()
    )
    worker.run(worker.services.beat())
    assert play_out(race, *racers)["rated"]
    assert stage.sql("SELECT FROM outages") == []
