from random import Random

import pytest

from tests.faults.memory import MIB, SAMPLES, trend

HOURS = 0.25


def course(mib_at, seed):
    """A worker's sizes, with the noise of its allocator and the odd spike."""
    random = Random(seed)
    return [
        MIB * (110 + mib_at(at / SAMPLES) + random.gauss(0, 0.15) + 6 * (random.random() < 0.03))
        for at in range(SAMPLES)
    ]


@pytest.mark.parametrize(
    ("mib_at", "leaks"),
    [
        (lambda _: 0, False),
        (lambda done: 9 * min(done / 0.55, 1), False),
        (lambda done: 5 * (done > 0.7), False),
        (lambda done: 2 * done, True),
        (lambda done: int(10 * done), True),
    ],
    ids=["flat", "a long warm-up", "one step", "a leak of 2 MiB a run", "a leak in steps"],
)
def test_a_trend_is_told_from_noise_steps_and_warming_up_whatever_the_chance(mib_at, leaks):
    assert {trend(course(mib_at, seed), HOURS)[1] for seed in range(50)} == {leaks}
