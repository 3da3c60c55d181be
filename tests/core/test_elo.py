from random import Random

import pytest

from pyramid_solitaire.leaderboards.ratings import CEILING, Finisher, rate_race


def changes(finishers):
    results = rate_race(finishers)
    return [
        results[one.player_id] - one.rating if isinstance(results[one.player_id], int) else 0
        for one in finishers
    ]


def random_field(random, **traits):
    size = random.choice([2, 3, 6, 30])
    return [Finisher(str(number), random.randint(700, 1700), **traits) for number in range(size)]


@pytest.mark.parametrize("size", [2, 3, 30, 100])
def test_beating_any_field_of_equals_gains_what_a_duel_does(size):
    gains = changes([Finisher(str(number), 1000) for number in range(size)])
    assert (gains[0], gains[-1], sum(gains)) == (24, -24, 0)


def test_a_race_of_established_players_adds_no_points_but_by_rounding():
    random = Random(1)
    for _ in range(200):
        field = random_field(random)
        gains = changes(field)
        assert abs(sum(gains)) <= len(field) / 2
        assert gains[0] >= 0 >= gains[-1]


def test_adding_provisional_rivals_takes_nobody_further_above_the_ceiling():
    random = Random(2)
    for _ in range(200):
        field = random_field(random)
        guests = [
            Finisher(f"guest {n}", 1200, provisional=True) for n in range(random.randint(1, 9))
        ]
        alone, padded = changes(field), changes(field + guests)
        for one, earned, given in zip(field, alone, padded, strict=False):
            assert one.rating + given <= max(CEILING, one.rating + earned)
