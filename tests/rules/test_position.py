import pickle
from random import Random

import pytest

from pyramid_solitaire.rules import (
    DRAW,
    PLACES,
    RECYCLE,
    REMOVALS,
    UNDO,
    IllegalMoveError,
    Passes,
    Position,
    Reason,
)
from pyramid_solitaire.rules.pyramid import FULL_SHAPE, free_places
from tests.rules.positions import deal, random_game, small_position, table

# Each place of the first six rows with the two that rest on it, worked out from the rows alone.
ROWS = [range(row * (row + 1) // 2, (row + 1) * (row + 2) // 2) for row in range(7)]
COVERED = [(ROWS[r][i], ROWS[r + 1][i], ROWS[r + 1][i + 1]) for r in range(6) for i in range(r + 1)]


def refusal(position, move):
    assert move not in position.legal_moves()
    with pytest.raises(IllegalMoveError) as caught:
        position.play(move)
    return caught.value.reason, str(caught.value)


def test_a_deal_has_28_cards_in_the_pyramid_and_draws_the_next_one_first():
    position = deal(1)
    assert position.pyramid == position.deck[:28]
    assert position.free == position.deck[21:28]
    assert (position.waste, len(position.stock), position.cleared) == ((), 24, 0)
    assert position.play(DRAW).waste == (position.deck[28],)


@pytest.mark.parametrize(("place", "left", "right"), COVERED)
def test_a_card_is_free_only_when_both_covers_are_gone(place, left, right):
    for covers in ({left: "2C", right: "3C"}, {left: "2C"}, {right: "3C"}):
        detail = " is still covered by " + " and ".join(covers.values())
        assert refusal(table({place: "KD", **covers}), "KD") == (Reason.COVERED, "KD" + detail)
        seven = table({place: "7S", **covers}, waste="6H")
        assert refusal(seven, "6H+7S") == (Reason.COVERED, "7S" + detail)
    assert table({place: "KD"}).play("KD").won
    assert table({place: "7S"}, waste="6H").play("6H+7S").won


def test_play_reaches_1430_shapes():
    layer, count = {FULL_SHAPE}, 0
    while layer:
        count += len(layer)
        layer = {shape ^ 1 << place for shape in layer for place in free_places(shape)}
    assert count == 1430


def test_a_card_cannot_take_the_partner_it_rests_on():
    assert refusal(table({0: "7S", 1: "6H"}), "6H+7S")[0] is Reason.COVERED


def test_the_top_of_the_stock_is_not_playable():
    assert refusal(table({0: "7S"}, stock="6H"), "6H+7S")[0] is Reason.NOT_IN_PLAY
    assert refusal(table({0: "7S"}, stock="KD"), "KD")[0] is Reason.NOT_IN_PLAY


@pytest.mark.parametrize("waste", ["6H 7S", "7S 6H"])
def test_two_waste_cards_never_pair(waste):
    assert refusal(table({0: "AS"}, waste=waste), "6H+7S") == (
        Reason.NOT_IN_PLAY,
        f"{waste[:2]} is not on top of the waste",
    )


def test_taking_the_top_of_the_waste_uncovers_the_card_beneath():
    position = table({0: "7S"}, waste="2C 6H KD", stock="3C").play("KD")
    assert (position.waste, position.stock) == (("2C", "6H"), ("3C",))
    assert position.legal_moves() == ["6H+7S", DRAW]


@pytest.mark.parametrize(
    ("move", "detail"),
    [
        ("5H+7S", "5H and 7S add up to 12, not 13"),
        ("7S+7S", "7S and 7S add up to 14, not 13"),
        ("7S+KD", "7S and KD add up to 20, not 13"),
        ("7S", "7S is not a King, so it needs a partner"),
    ],
)
def test_a_removal_must_make_thirteen(move, detail):
    position = table({0: "AS", 1: "7S", 2: "KD"}, waste="5H")
    assert refusal(position, move) == (Reason.NOT_THIRTEEN, detail)


@pytest.mark.parametrize(("passes", "allowed"), [(Passes.ONE, 0), (Passes.THREE, 2)])
def test_a_mode_allows_exactly_its_recycles_and_the_very_last_card_can_win(passes, allowed):
    position = table({0: "7S"}, stock="2C 3C 6H", passes=passes)
    position = position.play_all([DRAW, DRAW, DRAW, RECYCLE] * allowed + [DRAW] * 3)
    assert refusal(position, RECYCLE)[0] is Reason.NO_PASSES_LEFT
    assert not position.stuck
    assert position.play("6H+7S").won


def test_unlimited_passes_never_run_out_and_recycling_keeps_the_order():
    start = deal(1, Passes.UNLIMITED)
    position = start.play_all(([DRAW] * 24 + [RECYCLE]) * 100)
    assert (position.pass_number, position.waste, position.stock) == (101, (), start.stock)


def test_each_misuse_of_a_pile_has_its_own_reason():
    assert refusal(table({0: "7S"}, waste="2C"), DRAW)[0] is Reason.STOCK_EMPTY
    assert refusal(table({0: "7S"}, waste="2C", stock="3C"), RECYCLE)[0] is Reason.STOCK_NOT_EMPTY
    assert refusal(table({0: "7S"}), RECYCLE)[0] is Reason.WASTE_EMPTY
    assert refusal(deal(1), UNDO)[0] is Reason.NOTHING_TO_UNDO


def test_the_game_is_won_with_cards_left_in_stock_and_waste():
    position = table({0: "KD"}, waste="2C", stock="3C").play("KD")
    assert (position.won, position.stuck, position.legal_moves()) == (True, False, [])


@pytest.mark.parametrize("passes", Passes)
def test_any_move_and_then_undo_restores_the_position(passes):
    undone = set()
    for seed in range(20):
        position = deal(seed, passes)
        for played in random_game(position, Random(seed)):
            for move in position.legal_moves():
                assert position.play(move).before(move) == position
                undone.add(move)
            position = position.play(played)
    assert (RECYCLE in undone) == (passes is not Passes.ONE)
    assert undone >= {DRAW, "KD", "6H+7S"}


@pytest.mark.parametrize("passes", Passes)
def test_exactly_the_legal_moves_can_be_played(passes):
    random = Random(1)
    for _ in range(200):
        position = small_position(random, passes)
        accepted = []
        for move in (*sorted(REMOVALS), DRAW, RECYCLE):
            try:
                position.play(move)
            except IllegalMoveError:
                continue
            accepted.append(move)
        assert accepted == position.legal_moves()


def test_no_refusal_tells_the_order_of_the_stock():
    deck = deal(1).deck
    other = deck[: PLACES + 3] + deck[PLACES + 3 :][::-1]
    first, second = (Position.deal(d, Passes.THREE).play_all([DRAW] * 3) for d in (deck, other))
    assert first.legal_moves() == second.legal_moves()
    for move in REMOVALS.keys() - first.legal_moves():
        assert refusal(first, move) == refusal(second, move)


def test_positions_and_refusals_can_cross_to_another_process():
    assert pickle.loads(pickle.dumps(deal(1))) == deal(1)
    error = pickle.loads(pickle.dumps(IllegalMoveError(Reason.COVERED, "why")))
    assert (error.reason, str(error)) == (Reason.COVERED, "why")
