"""Splits text into letters, and finds each its font or emoji. What has neither is left out."""

import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import regex

from pyramid_solitaire.api.pictures.fonts import Font, Style, emoji_of, fonts_for

# Private use, where a font may keep anything; and the two characters that stand for a lost one.
_MEANINGLESS = regex.compile(r"[\p{Co}\p{Cc}\p{Cs}\ufffc\ufffd]")
# A taller pile of accents would reach into the next line.
_PILE = regex.compile(r"((?:[\u0300-\u036f]\p{Cf}*){2}|(?:\p{Mn}\p{Cf}*){4})[\p{Mn}\p{Cf}]+")
_PREFERS_EMOJI = regex.compile(r"[\p{Emoji_Presentation}\p{Emoji_Modifier}\ufe0f\u20e3\u200d]")
_INK = regex.compile(r"[^\s\p{M}\p{Default_Ignorable_Code_Point}]")


class Letter(NamedTuple):
    """What a reader takes for one character: with its accents, or a whole flag or family."""

    text: str
    source: Font | Path


def letters_of(text: str, style: Style) -> list[Letter]:
    """Empty if nothing of it would show."""
    fonts = fonts_for(style)
    text = _PILE.sub(r"\1", unicodedata.normalize("NFC", _MEANINGLESS.sub("", text)))
    letters: list[Letter] = []
    for word in text.split():
        # A word looks best in one font, even if the first has most of its letters.
        whole = next(([font] for font in fonts if font.has(word)), [])
        if found := list(_letters(word, [*whole, *fonts])):
            letters += [space(style), *found]
    return letters[1:] if _INK.search(text_of(letters)) else []


def space(style: Style) -> Letter:
    return Letter(" ", fonts_for(style)[0])


def text_of(letters: Sequence[Letter]) -> str:
    return "".join(letter.text for letter in letters)


def _letters(text: str, fonts: Sequence[Font]) -> Iterator[Letter]:
    for cluster in regex.findall(r"\X", text):
        font = next((font for font in fonts if font.has(cluster)), None)
        emoji = emoji_of(cluster)
        if source := (emoji or font) if _PREFERS_EMOJI.search(cluster) else (font or emoji):
            yield Letter(cluster, source)
        elif (plain := unicodedata.normalize("NFKC", cluster)) != cluster:
            yield from _letters(plain, fonts)  # Such as the script letters of mathematics.
        elif len(cluster) > 1:
            # An emoji that is too new is shown in its parts, and a letter loses a foreign accent.
            for char in _INK.findall(cluster):
                yield from _letters(char, fonts)
