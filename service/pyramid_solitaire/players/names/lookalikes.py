"""Reduces a text to what it looks like, so that `B.4.D` and a Cyrillic spelling both read `bad`."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

# `l`, `1` and a capital `i` look alike, so they are one letter here.
_STAND_INS = str.maketrans("04@3l1|!5$78", "oaaeiiiisstb")
_DRAWN_LETTERS = ("LATIN LETTER SMALL CAPITAL ", "SQUARED LATIN CAPITAL LETTER ",
                  "CIRCLED LATIN CAPITAL LETTER ", "REGIONAL INDICATOR SYMBOL LETTER ")  # fmt: skip


class Piece(NamedTuple):
    """`BigT0ad` is one word of four pieces, and each could begin or end a word of its own."""

    letters: str
    word: int
    stands_in: bool
    """It is a digit or a sign that may be meant as a letter."""


class Phrase(NamedTuple):
    letters: str
    longest_part: int
    """Of the words that it spans, or 0 if it lies within one."""


class Spelling(tuple[Piece, ...]):
    @property
    def letters(self) -> str:
        """With no spaces, accents or punctuation."""
        return "".join(piece.letters for piece in self)

    def words(self) -> list[str]:
        """Less those that are plain numbers."""
        words = (Spelling(pieces) for _, pieces in groupby(self, lambda piece: piece.word))
        return [word.letters for word in words if not all(piece.stands_in for piece in word)]

    def phrases(self) -> Iterator[Phrase]:
        """Each run of pieces that has a real letter in it."""
        for start in range(len(self)):
            letters, lengths, real = "", dict[int, int](), False
            for piece in self[start:]:
                letters += piece.letters
                lengths[piece.word] = lengths.get(piece.word, 0) + len(piece.letters)
                if real := real or not piece.stands_in:
                    yield Phrase(letters, max(lengths.values()) if len(lengths) > 1 else 0)


def spellings(text: str) -> tuple[Spelling, Spelling]:
    """In lower case, and as written: some letters look Latin only as capitals."""
    return _spelling(text, fold_first=True), _spelling(text, fold_first=False)


def _spelling(text: str, *, fold_first: bool) -> Spelling:
    pieces: list[Piece] = []
    word, last = 0, " "
    for char in unicodedata.normalize("NFKD", text):
        if unicodedata.category(char) in ("Mn", "Me", "Cf"):
            continue
        plain = "".join(map(_latin, char.casefold() if fold_first else char)).casefold()
        letters = "".join(filter(str.isalpha, plain.translate(_STAND_INS)))
        if not letters:
            word += 1
        elif pieces and _in_one_piece(last, char):
            pieces[-1] = pieces[-1]._replace(letters=pieces[-1].letters + letters)
        else:
            pieces.append(Piece(letters, word, stands_in=not plain.isalpha()))
        last = char
    return Spelling(pieces)


def _in_one_piece(first: str, second: str) -> bool:
    spaced_script = all(unicodedata.east_asian_width(char) != "W" for char in (first, second))
    new_capital = first.islower() and second.isupper()
    return (first + second).isalpha() and spaced_script and not new_capital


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
