"""The computer player, and everything built on it, uses no card that it has not seen."""

from itertools import product
from random import Random

import pytest

from pyramid_solitaire.computer.analysis import analyse
from pyramid_solitaire.computer.rivals import LEVELS, play_timed_game
from pyramid_solitaire.rules import DRAW, PLACES, Passes, Position
from pyramid_solitaire.solver import solve
from tests.rules.positions import deal, random_game

STOCK = 24


def cases(*seen_counts):
    """Each pass mode with each number of seen cards, and a different reshuffle for each."""
    rows = [
        # Most one-pass deals are lost in any order, where a peek changes nothing. 32 is winnable.
        (32 if passes is Passes.ONE else number, passes, seen, number)
        for number, (passes, seen) in enumerate(product(Passes, seen_counts), 1)
    ]
    return pytest.mark.parametrize(("seed", "passes", "seen", "number"), rows)


def with_other_stock(start, seen, number):
    """The same deal, with the stock reshuffled below its first `seen` cards."""
    unseen = start.deck[PLACES + seen :]
    deck = (*start.deck[: PLACES + seen], *Random(number).sample(unseen, len(unseen)))
    return Position.deal(deck, start.passes)


def until_draw(moves, number, move_of=lambda move: move):
    """The moves up to and including draw `number`."""
    draws = [at for at, move in enumerate(moves) if move_of(move) == DRAW]
    return moves[: draws[number - 1] + 1] if len(draws) >= number else moves


@pytest.mark.parametrize("level", LEVELS)
@cases(0, 5, 14, STOCK - 2)
def test_a_rivals_moves_and_pauses_are_the_same_until_it_sees_another_card(
    level, seed, passes, seen, number
):
    starts = deal(seed, passes), with_other_stock(deal(seed, passes), seen, number)
    first, second = (
        until_draw(
            play_timed_game(start.deck, passes, level, "seed"), seen + 1, lambda turn: turn.move
        )
        for start in starts
    )
    assert first == second


@cases(1, 5, 14, STOCK - 2)
def test_an_analysis_is_the_same_whatever_was_never_drawn(seed, passes, seen, number):
    start = deal(seed, passes)
    moves = until_draw(random_game(start, Random(number), length=30), seen)
    assert analyse(start, moves) == analyse(with_other_stock(start, seen, number), moves)


@cases(1, 4, 8, 12)
def test_a_choice_is_judged_without_the_cards_that_came_later(seed, passes, seen, number):
    start = deal(seed, passes)
    moves = random_game(start, Random(number), length=30)
    early = until_draw(moves, seen)
    judged = analyse(with_other_stock(start, seen, number), early).decisions
    assert judged == [one for one in analyse(start, moves).decisions if one.at < len(early)]


def test_the_check_notices_a_player_who_looks():
    def first_moves(start):
        return until_draw(solve(start).moves or (), 4)

    pairs = [(deal(seed), with_other_stock(deal(seed), 3, seed)) for seed in range(1, 30)]
    winnable = [pair for pair in pairs if all(map(first_moves, pair))]
    assert any(first_moves(one) != first_moves(other) for one, other in winnable)
