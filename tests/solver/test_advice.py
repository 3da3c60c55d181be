from functools import cache
from itertools import count, islice
from random import Random

import pytest

from pyramid_solitaire.rules import DRAW, RECYCLE, Passes, Verdict
from pyramid_solitaire.solver import hint, review, solve
from tests.rules.positions import deal, random_game, table

WINNABLE, UNWINNABLE, UNKNOWN = Verdict.WINNABLE, Verdict.UNWINNABLE, Verdict.UNKNOWN


@cache
def winnable_deals(passes):
    # One-pass wins are rare but quickly found, so a small budget spares the proofs of the losses.
    budget = 100 if passes is Passes.ONE else 10**6
    deals = (deal(seed, passes) for seed in count())
    return list(islice((start for start in deals if solve(start, budget).moves), 40))


def follow_hints(start, moves):
    position = start.play_all(moves)
    for _ in range(400):
        if position.won:
            break
        verdict, move, undo_count = hint(start, moves)
        assert (verdict, undo_count) == (WINNABLE, None)
        moves = [*moves, move]
        position = position.play(move)
    return position


@pytest.mark.parametrize("passes", Passes)
def test_following_hints_wins_every_winnable_deal(passes):
    assert sum(follow_hints(start, []).won for start in winnable_deals(passes)) == 40


@pytest.mark.parametrize("passes", Passes)
def test_in_random_games_the_losing_move_is_the_first_that_makes_the_game_unwinnable(passes):
    random = Random(1)
    thrown_away = 0
    for start in winnable_deals(passes):
        moves = random_game(start, random)
        verdict, losing_move, solution = review(start, moves)
        assert verdict is WINNABLE
        assert start.play_all(moves[:losing_move]).play_all(solution).won
        if losing_move is not None:
            thrown_away += 1
            assert solve(start.play_all(moves[: losing_move + 1])).verdict is UNWINNABLE
            assert hint(start, moves) == (UNWINNABLE, None, len(moves) - losing_move)
    assert thrown_away > 10


def test_hints_still_win_after_5000_moves_of_going_round():
    start = deal(1, Passes.UNLIMITED)
    moves = ([DRAW] * 24 + [RECYCLE]) * 200
    verdict, move, _ = hint(start, moves)
    assert (verdict, move) == (WINNABLE, "KC")
    assert follow_hints(start, moves[:113]).won


def test_drawing_past_the_last_chance_is_the_losing_move():
    start = table({0: "7S"}, stock="2C 6H 3C 4C", passes=Passes.ONE)
    assert review(start, [DRAW] * 4) == (WINNABLE, 2, ("6H+7S",))
    assert hint(start, [DRAW] * 4) == (UNWINNABLE, None, 2)
    assert hint(start, [DRAW] * 2) == (WINNABLE, "6H+7S", None)


def test_a_deal_that_never_was_winnable_has_no_move_to_blame():
    start = deal(1, Passes.ONE)
    for moves in ([], ["KC", DRAW]):
        assert review(start, moves) == (UNWINNABLE, None, None)
        assert hint(start, moves) == (UNWINNABLE, None, None)


def test_a_won_game_needs_no_advice():
    moves = solve(deal(1)).moves
    assert review(deal(1), moves) == (WINNABLE, None, ())
    assert hint(deal(1), moves) == (WINNABLE, None, None)


def test_a_game_given_up_too_soon_is_solved_from_its_end():
    verdict, losing_move, solution = review(deal(1), ["KC", DRAW])
    assert (verdict, losing_move) == (WINNABLE, None)
    assert deal(1).play_all(["KC", DRAW, *solution]).won


def test_advice_that_runs_out_of_budget_names_no_move_at_all():
    random = Random(1)
    short = set()
    for start in winnable_deals(Passes.THREE)[:15]:
        moves = random_game(start, random, eagerness=0.2)
        truth = review(start, moves)
        for budget in (0, 10, 30, 100):
            hurried = review(start, moves, budget)
            if hurried != truth:
                short.add(hurried)
            assert hint(start, moves, budget).undo_count in (None, hint(start, moves).undo_count)
    assert short == {(UNKNOWN, None, None), (WINNABLE, None, None)}
    assert hint(deal(1), [], budget=0) == (UNKNOWN, None, None)
