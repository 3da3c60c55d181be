import pickle
from collections import Counter
from itertools import pairwise
from random import Random

import pytest

from pyramid_solitaire.rules import DRAW, RECYCLE, REMOVALS, Passes, Verdict
from pyramid_solitaire.solver import Solution, first_winnable, solve
from pyramid_solitaire.solver.search import Search
from pyramid_solitaire.solver.solution import solve_with
from tests.rules.positions import deal, random_game, reachable, small_position, table


def check_against_brute_force(position):
    verdict, moves = solve(position)
    if verdict is Verdict.WINNABLE:
        assert position.play_all(moves).won, position
    else:
        assert (verdict, moves) == (Verdict.UNWINNABLE, ())
        assert not any(later.won for later in reachable(position)), position
    return verdict


@pytest.mark.parametrize("passes", Passes)
def test_verdicts_equal_brute_force_on_small_random_positions(passes):
    random = Random(1)
    seen = Counter(check_against_brute_force(small_position(random, passes)) for _ in range(600))
    assert min(seen[Verdict.WINNABLE], seen[Verdict.UNWINNABLE]) > 60


@pytest.mark.parametrize("passes", Passes)
def test_verdicts_equal_brute_force_just_after_a_slip_late_in_a_real_game(passes):
    random = Random(1)
    seen = Counter()
    for seed in range(600 if passes is Passes.ONE else 60):
        position = deal(seed, passes)
        for move in solve(position, budget=500).moves:
            if position.cleared >= 10:
                slip = random.choice(position.legal_moves())
                seen[check_against_brute_force(position.play(slip))] += 1
            position = position.play(move)
    assert min(seen[Verdict.WINNABLE], seen[Verdict.UNWINNABLE]) > 5


@pytest.mark.parametrize("passes", Passes)
def test_a_solution_draws_and_recycles_only_to_reach_a_card(passes):
    wins = 0
    for seed in range(100):
        start = deal(seed, passes)
        verdict, moves = solve(start)
        if verdict is not Verdict.WINNABLE:
            continue
        wins += 1
        assert not start.play_all(moves[:-1]).won
        drawn = []
        position = start
        for move, following in pairwise(moves):
            position = position.play(move)
            if move == DRAW:
                assert position.waste[-1] not in drawn
                drawn.append(position.waste[-1])
                assert following in (DRAW, RECYCLE) or drawn[-1] in REMOVALS[following]
            elif move == RECYCLE:
                assert following == DRAW
            elif len(REMOVALS[move]) == 2:
                drawn = []
    assert wins


def test_a_won_position_is_winnable_with_no_moves():
    assert solve(table({}, waste="KD", stock="2C"), budget=0) == (Verdict.WINNABLE, ())


def test_kings_are_peeled_off_the_last_card_of_the_last_pass():
    position = table({0: "7S"}, waste="6H KC KD", passes=Passes.ONE)
    assert solve(position) == (Verdict.WINNABLE, ("KD", "KC", "6H+7S"))


def test_a_free_pair_is_left_alone_when_its_cards_must_dig_in_the_waste():
    position = table({0: "AS", 1: "6H", 2: "7S"}, waste="QC 6C 7C", passes=Passes.ONE)
    assert solve(position).moves == ("6H+7C", "6C+7S", "AS+QC")


@pytest.mark.parametrize("passes", Passes)
def test_a_small_budget_gives_unknown_and_never_a_wrong_verdict(passes):
    gave_up = 0
    for seed in range(40):
        truth = solve(deal(seed, passes))
        for budget in (0, 5, 20, 100):
            hurried = solve(deal(seed, passes), budget)
            assert hurried in (truth, (Verdict.UNKNOWN, ()))
            gave_up += hurried.verdict is Verdict.UNKNOWN
    assert gave_up


@pytest.mark.parametrize("passes", Passes)
def test_what_a_search_learned_elsewhere_in_a_game_changes_no_verdict(passes):
    random = Random(1)
    for seed in range(25):
        start = deal(seed, passes)
        moves = random_game(start, random, length=60)
        search = Search(start, budget=10**6)
        for length in random.sample(range(len(moves)), 6):
            position = start.play_all(moves[:length])
            assert solve_with(search, position).verdict == solve(position).verdict


@pytest.mark.parametrize("passes", [Passes.ONE, Passes.THREE])
def test_a_loss_later_in_the_stock_never_hides_a_win_earlier_in_it(passes):
    random = Random(1)
    turned = 0
    for _ in range(300):
        positions = [small_position(random, passes, most_cards=6)]
        while turns := {DRAW, RECYCLE}.intersection(positions[-1].legal_moves()):
            positions.append(positions[-1].play(turns.pop()))
        search = Search(positions[0], budget=10**6)
        verdicts = [solve_with(search, position).verdict for position in reversed(positions)]
        assert verdicts == [solve(position).verdict for position in reversed(positions)]
        turned += verdicts[0] != verdicts[-1]
    assert turned > 30


def test_the_first_winnable_seed_depends_on_the_pass_mode():
    assert first_winnable(["1", "32"], Passes.THREE) == "1"
    assert first_winnable(["1", "32"], Passes.ONE) == "32"
    assert first_winnable(["1"], Passes.ONE) is None
    assert first_winnable([], Passes.ONE) is None


def test_a_solution_can_cross_to_another_process():
    solution = pickle.loads(pickle.dumps(solve(deal(1))))
    assert isinstance(solution, Solution)
    assert solution == solve(deal(1))
