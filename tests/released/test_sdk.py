from datetime import UTC, datetime

from tests.released.sdk_tour import tour
from tests.support.guest import Guest
from tests.support.stage import staged


def test_a_released_sdk_plays_and_races_unchanged(release):
    with staged(clock=lambda: datetime.now(UTC)) as stage:
        tokens = tour(release, stage.url, stage.url)
        wins = [Guest(stage, stage.workers[0], token).stats()["won"] for token in tokens]
    assert wins == [2, 1]
