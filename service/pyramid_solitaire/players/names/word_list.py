"""The operator's list of words that no name may hold."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import combinations, groupby

from pyramid_solitaire.players.names.lookalikes import Spelling, spellings, without_accents

_MAX_SPACED_PART = 2
"""Parts this short are read as one spaced-out word, as in `to ad`. `Ana L` stays two words."""


class WordList:
    """An entry matches a whole word. An entry marked with `*` also matches inside other words.

    One with an emoji, or without a letter, matches wherever it stands as written.
    """

    def __init__(self, entries: Iterable[str] = ()) -> None:
        self._numbers: set[str] = set()
        self._symbols: set[str] = set()
        self._words = _Words()
        self._phrases = _Words()
        self._substrings = _Words()
        for entry in entries:
            bare, spelling = _squeezed(entry).strip("*"), spellings(entry)[0]
            if bare.isdigit():
                self._numbers.add(bare)
            elif _is_symbolic(bare):
                self._symbols.add(bare)
            else:
                (self._phrases if spelling.words()[1:] else self._words).add(spelling.letters)
                if entry.strip("*") != entry:
                    self._substrings.add(spelling.letters)

    def is_in(self, text: str) -> bool:
        squeezed = _squeezed(text)
        return bool(
            self._numbers.intersection(re.findall(r"\d+", without_accents(text)))
            or any(symbols in squeezed for symbols in self._symbols)
            or any(map(self._is_in, spellings(text)))
        )

    def _is_in(self, spelling: Spelling) -> bool:
        inside = (part for word in spelling.words() for part in _parts_of(word))
        return any(map(self._substrings.has, inside)) or any(
            self._phrases.has(letters) or (longest <= _MAX_SPACED_PART and self._words.has(letters))
            for letters, longest in spelling.phrases()
        )


class _Words(dict[str, list[str]]):
    """Also matches a word with a stretched letter (`baaad`), but not a doubled one (`baad`)."""

    def add(self, word: str) -> None:
        runs = (f"({''.join(run)}|{letter}{{3,}})" for letter, run in groupby(word))
        self.setdefault(_without_repeats(word), []).append("".join(runs))

    def has(self, letters: str) -> bool:
        patterns = self.get(_without_repeats(letters), ()) if self else ()
        return any(re.fullmatch(pattern, letters) for pattern in patterns)


def _squeezed(text: str) -> str:
    return "".join(without_accents(text).casefold().split())


def _is_symbolic(entry: str) -> bool:
    categories = set(map(unicodedata.category, entry))
    return "So" in categories or not any(category[0] == "L" for category in categories)


def _parts_of(text: str) -> Iterator[str]:
    return (text[start:end] for start, end in combinations(range(len(text) + 1), 2))


def _without_repeats(letters: str) -> str:
    return "".join(letter for letter, _ in groupby(letters))
