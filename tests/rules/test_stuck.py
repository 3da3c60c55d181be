from collections import Counter
from random import Random

import pytest

from pyramid_solitaire.rules import Passes
from tests.rules.positions import deal, random_game, reachable, small_position, table


def no_pyramid_card_can_ever_go(position):
    return not position.won and all(later.shape == position.shape for later in reachable(position))


@pytest.mark.parametrize("passes", Passes)
def test_stuck_equals_brute_force_on_random_positions(passes):
    random = Random(1)
    positions = [small_position(random, passes) for _ in range(1000)]
    for seed in range(100):
        start = deal(seed, passes)
        moves = random_game(start, random)
        positions.append(start.play_all(moves[: random.randint(len(moves) // 2, len(moves))]))
    for position in positions:
        assert position.stuck == no_pyramid_card_can_ever_go(position), position
    seen = Counter(position.stuck for position in positions)
    assert min(seen[True], seen[False]) > 50


@pytest.mark.parametrize(
    ("waste", "pass_number", "stuck"),
    [
        ("6H 2C", 2, False),
        ("6H 2C", 3, True),
        ("6H KC KD", 3, False),
        ("6H KC 2C KD", 3, True),
        ("KC KD", 3, True),
    ],
)
def test_on_the_last_pass_only_kings_can_be_peeled_off_a_partner(waste, pass_number, stuck):
    assert table({0: "7S"}, waste=waste, pass_number=pass_number).stuck == stuck


def test_endless_recycling_without_a_partner_is_stuck():
    assert table({0: "7S"}, stock="2C KD", passes=Passes.UNLIMITED).stuck
