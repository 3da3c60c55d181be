"""Reduces a text to what it looks like, so that `B.4.D` and a Cyrillic spelling both read `bad`."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

# `l`, `1` and a capital `i` look alike, so they are one letter here.
_STAND_INS = str.maketrans("04@3l1|!5$78", "oaaeiiiisstb")
_DRAWN_LETTERS = ("LATIN LETTER SMALL CAPITAL ", "SQUARED LATIN CAPITAL LETTER ",
                  "CIRCLED LATIN CAPITAL LETTER ", "REGIONAL INDICATOR SYMBOL LETTER ")  # fmt: skip


class Spelling(NamedTuple):
    letters: str
    """With no spaces, accents or punctuation."""
    breaks: list[int]
    """The places in `letters` at which a word may begin or end."""

    def phrases(self) -> Iterator[str]:
        """Each word, and each run of words."""
        for index, start in enumerate(self.breaks):
            yield from (self.letters[start:end] for end in self.breaks[index + 1 :])


def spellings(text: str) -> tuple[Spelling, Spelling]:
    """In lower case, and as written: some letters look Latin only as capitals."""
    return _spelling(text, fold_first=True), _spelling(text, fold_first=False)


def _spelling(text: str, *, fold_first: bool) -> Spelling:
    letters, breaks, last = "", {0}, " "
    for char in unicodedata.normalize("NFKD", text):
        if unicodedata.category(char) in ("Mn", "Me", "Cf"):
            continue
        plain = "".join(map(_latin, char.casefold() if fold_first else char)).casefold()
        if not _in_one_word(last, char):
            breaks.add(len(letters))
        letters += "".join(filter(str.isalpha, plain.translate(_STAND_INS)))
        last = char
    return Spelling(letters, sorted(breaks | {len(letters)}))


def _in_one_word(first: str, second: str) -> bool:
    spaced_script = all(unicodedata.east_asian_width(char) != "W" for char in (first, second))
    return (
        (first + second).isalpha() and spaced_script and not (first.islower() and second.isupper())
    )


@lru_cache(4096)
def _latin(char: str) -> str:
    """The plain letter that it could be taken for, or else itself."""
    if char.isascii():
        return char
    # Imported late: its table takes several megabytes, and most names never need it.
    from confusable_homoglyphs.confusables import is_confusable  # type: ignore[import-untyped]

    found = is_confusable(char, greedy=True)
    for like in [char, *(each["c"] for each in (found[0]["homoglyphs"] if found else ()))]:
        if like[0].isascii() and like[0].isalpha():
            return "".join(filter(str.isascii, like))
        name = unicodedata.name(like[0], "")
        if name[:-1].endswith(_DRAWN_LETTERS):
            return name[-1]
    return char
