"""How the pictures set names: every script, in its direction, within its room, with no box."""

# ruff: noqa: RUF001

import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyramid_solitaire.api.pictures.drawing import draw
from pyramid_solitaire.api.pictures.fonts import fonts_for
from pyramid_solitaire.api.pictures.lettering import fit, legible
from pyramid_solitaire.api.pictures.letters import letters_of, text_of
from pyramid_solitaire.api.pictures.lines import runs_of
from pyramid_solitaire.api.pictures.names import fit_names
from pyramid_solitaire.api.pictures.subjects import Racer, RaceSubject
from pyramid_solitaire.rules import Passes


def racers(*names):
    return tuple(Racer(name, None, seat, seat + 1, 9, "9/28") for seat, name in enumerate(names))


def lanes(name):
    race = RaceSubject("lanes", "C", Passes.ONE, "", "", False, False, "On", "", racers(name), 0)
    return draw(race)


@pytest.mark.parametrize("style", ["display", "text"])
@pytest.mark.parametrize(
    "name",
    [
        "Zoë Nguyễn Дмитрий Ωμέγα",
        "محمد علی‌رضا",
        "שָׁלוֹם",
        "张伟 龍馬 さくら 김민준",
        "น้ำผึ้ง",
        "क्षत्रिय বাংলা தமிழ்",
        '<b>&"',
    ],
)
def test_every_letter_of_the_common_scripts_is_drawn(name, style):
    assert text_of(letters_of(name, style)) == unicodedata.normalize("NFC", name)


@pytest.mark.parametrize("emoji", ["😀", "👍🏽", "👩‍👩‍👧", "🇯🇵", "🏳️‍🌈", "1️⃣", "❤️"])
def test_an_emoji_is_one_coloured_letter(emoji):
    [letter] = letters_of(emoji, "text")
    assert isinstance(letter.source, Path)
    assert lanes(f"A{emoji}") != lanes("A🐪")


def test_what_has_no_letter_of_its_own_is_shown_in_plainer_ones():
    assert legible("𝓐𝓷𝓷") == "Ann"
    assert legible("🐪\u200d🌵") == "🐪🌵"


def test_a_character_that_no_font_has_leaves_no_trace():
    assert lanes("Ann\ue000\U00013000\U0010fffd\u0378\u3164") == lanes("Ann") != lanes("Anna")
    assert lanes("\ue000 \U00013000\u200d") == lanes("") == lanes("A player")
    assert fonts_for("text")[0].shape("李", backwards=False) == []


def test_a_pile_of_accents_is_cut_down():
    assert legible("x" + "\u0301" * 30) == "x\u0301\u0301"


def test_arabic_joins_and_runs_from_right_to_left():
    font = letters_of("ب", "text")[0].source

    def outlines(text):
        return [glyph.outline for glyph in font.shape(text, backwards=True)]

    assert outlines("اد") == outlines("د") + outlines("ا")
    assert not set(outlines("سسس")) & set(outlines("س"))


@pytest.mark.parametrize(
    ("name", "from_the_left"),
    [
        ("علي Bob 12 حسن", ["حسن", "Bob 12", "علي"]),
        ("Bob علي 12 حسن", ["Bob", "حسن", "12", "علي"]),
        ("שרה Bob (x)", ["Bob (x)", "שרה"]),
        ("علي 🐪", ["🐪", "علي"]),
    ],
)
def test_mixed_directions_are_ordered_as_a_browser_orders_them(name, from_the_left):
    runs = runs_of(letters_of(name, "text"), backwards=fit(name, 30).backwards)
    assert [text for run in runs if (text := text_of(run.letters).strip())] == from_the_left


def test_a_long_text_shrinks_then_wraps_and_only_then_is_cut():
    def fitted(words):
        return fit(" ".join(["word"] * words), 60, 400, wrapped=40, least=30)

    assert fitted(1).size == 60
    assert 40 < fitted(3).size < 60
    assert fitted(6).text.split() == ["word"] * 6
    assert len(fitted(6).lines) == 2
    assert (fitted(20).size, fitted(20).text[-1]) == (30, "…")


def test_a_cut_splits_no_emoji():
    assert set(fit("🇯🇵" * 16, 30, 200).text.split("🇯🇵")) == {"", "…"}


@settings(max_examples=300, deadline=None)
@given(
    st.text(st.characters() | st.sampled_from("W -عا﷽龘🐪\u200d\u200f\u0301"), max_size=64),
    st.sampled_from([None, 40]),
)
def test_any_text_stays_within_its_room(text, wrapped):
    assert fit(text, 60, 240, least=24, wrapped=wrapped, after="(2)").width <= 240.001


def test_names_that_look_the_same_are_numbered_by_seat():
    seated = racers("Ann", "Ann\ue000", "Ann (2)", "W" * 31 + "a", "W" * 31 + "b", "Ben")
    expected = [("Ann", ""), ("Ann", "(2)"), ("Ann (2)", "(2)"), ("W" * 32, ""), ("W" * 32, "(2)")]
    shown = [fit(name, 30, 200, after=number) for name, number in [*expected, ("Ben", "")]]
    assert fit_names(seated[::-1], 30, 200) == shown[::-1]
