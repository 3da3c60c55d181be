import json
from pathlib import Path

import pytest

from pyramid_solitaire.rules import MalformedError, parse_move, parse_passes, parse_seed, shuffle
from tests.rules.positions import deal

VECTORS = json.loads(Path(__file__).with_name("vectors.json").read_text())


def count_sequences(position, depth):
    if not depth:
        return 1
    return sum(count_sequences(position.play(move), depth - 1) for move in position.legal_moves())


@pytest.mark.parametrize("vector", VECTORS["seeds"], ids=lambda vector: ascii(vector["typed"]))
def test_a_seed_always_deals_the_same_deck(vector):
    seed = parse_seed(vector["typed"])
    assert seed == vector["seed"]
    assert " ".join(shuffle(seed)) == vector["deck"]


@pytest.mark.parametrize("typed", VECTORS["refused_seeds"], ids=ascii)
def test_a_seed_that_is_empty_long_or_unassigned_is_refused(typed):
    with pytest.raises(MalformedError):
        parse_seed(typed)


@pytest.mark.parametrize("vector", VECTORS["wins"], ids=lambda vector: vector["passes"])
def test_a_recorded_win_wins_on_its_last_move(vector):
    position = deal(vector["seed"], parse_passes(vector["passes"]))
    for written in vector["moves"].split():
        assert parse_move(written) == written
        assert written in position.legal_moves()
        assert not position.won
        assert not position.stuck
        position = position.play(written)
    assert position.won
    assert position.cleared == 28


@pytest.mark.parametrize("vector", VECTORS["move_sequences"], ids=lambda vector: vector["seed"])
def test_the_tree_of_legal_moves_has_the_recorded_size(vector):
    position = deal(vector["seed"], parse_passes(vector["passes"]))
    assert count_sequences(position, vector["depth"]) == vector["count"]
