import re
import unicodedata
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyramid_solitaire.rules import (
    CARDS,
    REMOVALS,
    IllegalMoveError,
    MalformedError,
    Passes,
    parse_card,
    parse_deck,
    parse_move,
    parse_passes,
    parse_seed,
    seed_hash,
    shuffle,
)
from tests.rules.positions import deal

SUIT_SYMBOLS = {"C": "♣♧", "D": "♦♢", "H": "♥♡", "S": "♠♤"}
PIECES = [*CARDS, *"10hsK+, \t\n♥\ufe0f\ufeff\u0301\u017fİß\ud800\x00", "10", "draw", "UNDO"]

any_text = st.one_of(
    st.text(st.characters()),  # Surrogates and unassigned characters too.
    st.lists(st.sampled_from(PIECES), max_size=5).map("".join),
)
separators = st.sampled_from([" ", ",", ", ", "  ", "\t", "\r\n", "\u00a0"])


def spellings(card):
    rank, suit = card
    ranks = [rank, rank.lower(), "10" if rank == "T" else rank]
    suits = [suit, suit.lower(), *SUIT_SYMBOLS[suit], SUIT_SYMBOLS[suit][0] + "\ufe0f"]
    return [rank + suit for rank in ranks for suit in suits]


@pytest.mark.parametrize("parse", [parse_card, parse_deck, parse_move, parse_passes, parse_seed])
@given(typed=any_text)
def test_any_text_is_read_for_good_or_refused_in_a_short_printable_message(parse, typed):
    message = ""
    try:
        canonical = parse(typed)
    except MalformedError as error:
        message = str(error)
    else:
        assert parse(canonical) == canonical
    assert message.isprintable()
    assert len(message) < 200


def test_every_card_is_read_however_it_is_spelled():
    for card in CARDS:
        assert {parse_card(f" {typed} ") for typed in spellings(card)} == {card}


@pytest.mark.parametrize("typed", ["", "1H", "11H", "010H", "H6", "6", "6X", "6H7S", "6HH"])
def test_what_is_not_one_card_is_refused(typed):
    with pytest.raises(MalformedError, match=r"not (a|one) card"):
        parse_card(typed)


@given(st.sampled_from(list(REMOVALS)), separators | st.sampled_from(["+", " + ", ""]), st.data())
def test_a_removal_is_read_in_any_spelling_and_order(move, separator, data):
    cards = data.draw(st.permutations(REMOVALS[move]))
    typed = separator.join(data.draw(st.sampled_from(spellings(card))) for card in cards)
    assert parse_move(typed) == move


@pytest.mark.parametrize(
    ("typed", "move"),
    [("10h 3c", "3C+TH"), ("DRAW", "draw"), (" Recycle\r\n", "recycle"), ("Undo", "undo")],
)
def test_moves_are_read_as_people_type_them(typed, move):
    assert parse_move(typed) == move


@pytest.mark.parametrize("typed", ["", "+", "draw draw", "AS 2S TS", "6H+draw", "pass"])
def test_what_is_not_a_move_is_malformed_rather_than_illegal(typed):
    with pytest.raises(MalformedError, match="is not a move"):
        parse_move(typed)


@given(any_text)
def test_any_move_that_is_read_is_either_legal_or_refused_by_the_rules(typed):
    position = deal(1)
    with suppress(MalformedError, IllegalMoveError):
        move = parse_move(typed)
        position.play(move)
        assert move in position.legal_moves()


@given(st.permutations(CARDS), separators, st.randoms(use_true_random=False))
def test_a_deck_is_read_from_a_list_or_a_string_in_any_spelling(deck, separator, random):
    typed = [random.choice(spellings(card)) for card in deck]
    assert parse_deck(typed) == tuple(deck)
    assert parse_deck(f"\ufeff{separator.join(typed)}\r\n") == tuple(deck)


@given(st.lists(any_text, max_size=3))
def test_a_list_is_a_deck_only_with_each_card_once(ending):
    with suppress(MalformedError):
        assert sorted(parse_deck([*CARDS[:-1], *ending])) == sorted(CARDS)


@pytest.mark.parametrize(
    ("cards", "cause"),
    [
        (CARDS[:-1], "has 51"),
        ((*CARDS, "AS"), "has 53"),
        ((*CARDS[:-1], "AS"), "repeats AS and lacks KS"),
        ((*CARDS[:-1], "ZZ"), "'ZZ' is not a card"),
    ],
)
def test_a_bad_deck_is_refused_by_cause(cards, cause):
    for typed in (cards, " ".join(cards)):
        with pytest.raises(MalformedError, match=cause):
            parse_deck(typed)


def test_a_pass_mode_is_a_number_or_a_word_in_any_case():
    assert [parse_passes(typed) for typed in (1, " 3", "UNLIMITED")] == list(Passes)
    for typed in (2, 0, True, "", "three"):
        with pytest.raises(MalformedError, match="use 1, 3 or unlimited"):
            parse_passes(typed)


@given(any_text)
def test_a_canonical_seed_is_short_and_plain_and_deals_a_whole_deck(typed):
    with suppress(MalformedError):
        seed = parse_seed(typed)
        assert 1 <= len(seed) <= 64
        assert all(seed.split("-"))
        for char in seed.replace("-", ""):
            assert not re.match("[ZP]|C[cfns]", unicodedata.category(char))
        assert sorted(shuffle(seed)) == sorted(CARDS)


def test_a_number_is_the_seed_of_its_digits():
    assert parse_seed(42) == parse_seed("42") == "42"


def test_a_seed_is_measured_in_its_canonical_form():
    assert parse_seed("  " + "X\u200b" * 64 + "!") == "x" * 64
    with pytest.raises(MalformedError, match="has 66"):
        parse_seed("\ufb01" * 33)


def test_a_seed_hash_is_the_plain_sha256_of_the_seed():
    digest = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
    assert seed_hash(parse_seed("ABC!")) == digest


@pytest.mark.parametrize("parse", [parse_card, parse_deck, parse_move, parse_seed])
def test_a_long_text_is_refused_by_its_length_as_typed(parse):
    with pytest.raises(MalformedError, match=r"at most [\d,]+ characters, but this has 10,001"):
        parse("a" + "\u0301\u0323" * 5000)


def test_a_run_of_combining_marks_within_the_limit_is_no_card():
    with pytest.raises(MalformedError, match="is not a card"):
        parse_deck("A" + "\u0301\u0323" * 2000)


def test_a_long_list_is_no_deck_whatever_it_holds():
    with pytest.raises(MalformedError, match="has 3000"):
        parse_deck(["ZZ"] * 3000)


def test_the_longest_seeds_fit_however_they_are_typed():
    assert parse_seed(unicodedata.normalize("NFD", "한" * 64)) == "한" * 64
    assert parse_seed("❤\ufe0f\u200d" * 64) == "❤" * 64
    assert parse_seed("x".center(512)) == "x"
