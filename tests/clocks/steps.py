"""Takes a stage through a step of its wall clock."""

from datetime import datetime, timedelta

from pyramid_solitaire.infra.clock.setter import FOLLOW_AFTER_IN_PLAY, NOTICE, PAUSE
from tests.support.serve import wait_until

SECOND, MINUTE = timedelta(seconds=1), timedelta(minutes=1)
HOUR, DAY, YEAR = timedelta(hours=1), timedelta(days=1), timedelta(days=365)


def sync_clocks(stage):
    """What each worker does by itself within a second."""
    for worker in stage.workers:
        worker.run(worker.services.clock_sync.sync())
        worker.run(worker.services.clock_setter.follow_wall_clock())
    for worker in stage.workers:
        worker.run(worker.services.clock_sync.sync())


def step(stage, span):
    stage.clock.step(span)
    sync_clocks(stage)


def pass_time(stage, span):
    stage.clock.jump(span)
    sync_clocks(stage)


def wall_ahead(stage, worker=0):
    """Wall time minus service time, in whole seconds."""
    return SECOND * round((stage.clock() - stage.workers[worker].services.clock()) / SECOND)


def end_pause(stage):
    stage.clock.jump(PAUSE)
    workers = range(len(stage.workers))
    wait_until(lambda: sync_clocks(stage) or not any(wall_ahead(stage, one) for one in workers))
    stage.wait()


def step_until_followed(stage, span):
    """Returns the time that passed before the service followed."""
    step(stage, span)
    pass_time(stage, FOLLOW_AFTER_IN_PLAY)
    pass_time(stage, NOTICE)
    end_pause(stage)
    return FOLLOW_AFTER_IN_PLAY + NOTICE + PAUSE


def time_left(view, field, stage):
    now = stage.workers[0].services.clock()
    return SECOND * round((datetime.fromisoformat(view[field]) - now) / SECOND)
