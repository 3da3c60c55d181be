"""An analysis claims nothing that the solver refutes, and says why a move was wrong."""

from itertools import islice, permutations
from random import Random

import pytest

from benchmarks.verdicts import check_zero, contradictions, lost_games, zero_claims
from pyramid_solitaire.computer import chances, samples
from pyramid_solitaire.computer.analysis import analyse
from pyramid_solitaire.computer.player import Player
from pyramid_solitaire.computer.reasons import explain
from pyramid_solitaire.computer.view import View
from pyramid_solitaire.rules import DRAW, REMOVALS, Passes, Verdict
from pyramid_solitaire.solver import review, solve
from pyramid_solitaire.solver.any_order import solve_in_any_order
from tests.rules.positions import deal, table
from tests.support.lost_games import EARLY_SLIP, FATAL_SLIP


def test_a_move_that_loses_in_every_order_is_a_fault_however_small_the_chance_was():
    start = deal(FATAL_SLIP.seed, Passes.ONE)
    analysis = analyse(start, FATAL_SLIP.moves)
    (fault,) = analysis.faults
    assert (fault.at, fault.chance, fault.fatal, analysis.outcome) == (11, 0, True, "misplayed")
    assert review(start, FATAL_SLIP.moves).losing_move == 11
    assert fault.best_move == "4C+9D"
    assert fault.reason.text == "It left 9C and 9S with only one Four to pair with."
    assert all(decision.chance > 0 for decision in analysis.decisions if decision.at < 11)


def test_no_move_has_a_chance_of_nothing_while_the_game_can_be_won():
    start = deal(EARLY_SLIP.seed, Passes.ONE)
    analysis = analyse(start, EARLY_SLIP.moves)
    assert review(start, EARLY_SLIP.moves).losing_move == 26
    assert all(decision.chance > 0.01 for decision in analysis.decisions if decision.at <= 26)
    assert not any(decision.fatal for decision in analysis.decisions)


@pytest.mark.parametrize("passes", Passes)
def test_no_verdict_on_a_lost_game_contradicts_the_solver(passes):
    for start, moves in islice(lost_games("test", passes), 8):
        analysis = analyse(start, moves)
        assert list(contradictions(start, moves, analysis)) == []
        for claim in zero_claims(start, moves, analysis):
            assert check_zero(*claim) != "refuted"
        for fault in analysis.faults:
            before = start.play_all(moves[: fault.at])
            assert {choice.move for choice in fault.choices} == set(before.legal_moves())
            assert set(fault.reason.cards) <= {*before.pyramid, *before.waste}


def test_the_check_notices_a_false_zero_and_an_excused_loss():
    start = deal(FATAL_SLIP.seed, Passes.ONE)
    analysis = analyse(start, FATAL_SLIP.moves)
    for change in ({"chance": 0}, {"fatal": False}):
        wrong = analysis._replace(decisions=[one._replace(**change) for one in analysis.decisions])
        assert list(contradictions(start, FATAL_SLIP.moves, wrong))
    assert check_zero(start.play_all(FATAL_SLIP.moves[:11]), "4C+9D") == "refuted"


@pytest.mark.parametrize("passes", [Passes.ONE, Passes.THREE])
def test_the_search_of_any_order_agrees_with_trying_every_order(passes):
    verdicts = set()
    for seed in range(1, 150):
        turns = Player.guided("seed", passes)._replace(miss_rate=0.05).play(deal(seed))
        late = [turn.after for turn in turns if len(turn.after.stock) == 4]
        if not late:
            continue
        position = Random(seed).choice(late)
        if passes is Passes.ONE:
            position = position._replace(pass_number=3)
        orders = (position._replace(talon=position.waste + o) for o in permutations(position.stock))
        winnable = any(solve(order).verdict is Verdict.WINNABLE for order in orders)
        verdicts.add(verdict := solve_in_any_order(position, 100_000))
        assert verdict is (Verdict.WINNABLE if winnable else Verdict.UNWINNABLE)
    assert len(verdicts) == 2


def test_a_search_that_gives_up_proves_no_loss_and_blames_no_move(monkeypatch):
    for module, name in ((samples, "_BUDGET"), (chances, "_PROOF_BUDGET")):
        monkeypatch.setattr(module, name, 0)
    chances._solve_view.cache_clear()
    analysis = analyse(deal(EARLY_SLIP.seed, Passes.ONE), EARLY_SLIP.moves[:8])
    chances._solve_view.cache_clear()
    assert {decision.chance for decision in analysis.decisions} == {chances.SLIM}
    assert (analysis.faults, analysis.outcome) == ([], "unfinished")


@pytest.mark.parametrize(
    ("piles", "move", "better", "text"),
    [
        (
            {"waste": "7C"},
            "6H+7C",
            DRAW,
            "It used the last Six that 7S could pair with.",
        ),
        (
            {"waste": "7C", "stock": "7D JC"},
            DRAW,
            "6H+7C",
            "It buried 7C, which could have taken 6H.",
        ),
        (
            {"waste": "7C KD", "stock": "7D JC"},
            DRAW,
            "KD",
            "It left KD in the waste, hiding the card under it.",
        ),
        (
            {"waste": "7C", "stock": "7D 6D JC"},
            "6H+7C",
            DRAW,
            "It used up 7C while 6S still needs a Seven.",
        ),
    ],
)
def test_a_reason_names_the_cards_that_suffered(piles, move, better, text):
    position = table({0: "6S", 1: "6H", 2: "7S", 5: "2C"}, passes=Passes.ONE, **piles)
    assert explain(View.of(position), move, better).text == text


@pytest.mark.parametrize("passes", Passes)
def test_any_move_can_be_explained_beside_any_other_with_cards_that_are_face_up(passes):
    for seed in range(1, 12):
        for turn in Player("seed", miss_rate=0.2).play(deal(seed, passes)):
            position = turn.after
            for move, better in permutations(position.legal_moves(), 2):
                if move not in REMOVALS or not View.of(position).is_king(move):
                    reason = explain(View.of(position), move, better)
                    assert set(reason.cards) <= {*position.pyramid, *position.waste}
                    assert not any(card in reason.text for card in position.stock)
