"""Workers that start, stop or stand still around a step."""

from datetime import timedelta

import pytest

from tests.clocks.steps import DAY, HOUR, SECOND, YEAR, step_until_followed, sync_clocks, wall_ahead
from tests.support.stage import SetClock, staged


@pytest.fixture
def stage():
    with staged() as stage:
        yield stage


def restart(stage, span):
    """The wall clock steps while no worker runs, so none can tell it from time passing."""
    stage.workers.pop().stop()
    stage.clock.step(span)
    return stage.add_worker()


@pytest.mark.parametrize("span", [-HOUR, DAY], ids=str)
def test_a_worker_that_starts_right_after_a_step_takes_the_others_time(stage, span):
    stage.clock.step(span)
    stage.add_worker()
    assert wall_ahead(stage, 0) == wall_ahead(stage, 1) == span


def test_a_worker_whose_machine_stood_still_catches_up_and_holds_nobody_back(stage):
    class Paused(SetClock):
        lost = timedelta()

        def __call__(self):
            return clock()

        def timer(self):
            return clock.timer() - self.lost

    clock, paused = stage.clock, Paused()
    stage.clock = paused
    stage.add_worker()
    stage.clock = clock
    for span in (HOUR, SECOND / 10):
        paused.lost += span
        clock.jump(span)
        for _ in range(3):
            sync_clocks(stage)
        assert all(abs(clock() - one.services.clock()) < SECOND / 50 for one in stage.workers)


def test_a_service_that_starts_with_its_clock_back_goes_on_from_where_it_stopped(stage):
    guest = stage.guest()
    game = guest.deal(kind="ranked")
    stage.wait(20)
    sync_clocks(stage)
    won = guest.on(restart(stage, -YEAR)).win(game)
    assert 20_000 <= won["elapsed_ms"] < 22_000


def test_one_that_starts_a_year_ahead_sweeps_no_guest_before_it_is_put_right(stage):
    guest = stage.guest()
    worker = restart(stage, YEAR)
    worker.run(worker.services.eraser.sweep())
    step_until_followed(stage, -YEAR)
    guest.on(worker).get("/me")


def test_a_daily_revealed_early_is_replaced_if_nobody_began_it_and_otherwise_closed(stage):
    early, late = stage.guests(2)
    late.win(late.deal(kind="daily"))
    stage.wait(days=1)
    attempt = early.win(early.deal(kind="daily"))
    unplayed = early.get("/daily/1")
    worker = restart(stage, DAY)
    early, late = early.on(worker), late.on(worker)
    stage.wait()
    shown = late.get("/daily/1", date=unplayed["date"])["seed"]
    assert shown
    step_until_followed(stage, -DAY)

    replaced = late.get("/daily/1")
    assert replaced == unplayed | {"seed_hash": replaced["seed_hash"]} != unplayed
    game = late.deal(kind="daily", passes="1")
    assert game["seed_hash"] == replaced["seed_hash"]
    assert stage.seed_of(game) != shown

    closed = late.get("/daily/3")
    assert "clock was wrong" in closed["closed_reason"]
    assert late.post("/games", "daily_closed", kind="daily")["detail"] == closed["closed_reason"]
    assert early.post("/games", 200, kind="daily")["id"] == attempt["id"]
    assert early.board(board="daily")["my_entry"]["game_id"] == attempt["id"]

    stage.wait(days=1)
    late.win(late.deal(kind="daily"))
    assert late.stats()["daily_streak"] == 2
