"""The operator's list of words that no name may hold."""

import re
from collections.abc import Iterable
from itertools import combinations, groupby
from pathlib import Path

from pyramid_solitaire.players.names.lookalikes import Spelling, spellings

MAX_BYTES = 1024 * 1024
_MAX_SPACED_PART = 2
"""Parts this short are read as one spaced-out word, as in `to ad`. `Ana L` stays two words."""


class WordList:
    """An entry matches a whole word. An entry marked with `*` also matches inside other words."""

    def __init__(self, lines: Iterable[str] = ()) -> None:
        self._numbers: set[str] = set()
        self._words = _Words()
        self._phrases = _Words()
        self._substrings = _Words()
        for entry in (each.strip() for line in lines for each in line.split("#")[0].split(",")):
            spelling = spellings(entry)[0]
            if entry.isdigit():
                self._numbers.add(entry)
            elif spelling:
                (self._phrases if spelling.words()[1:] else self._words).add(spelling.letters)
                if entry.strip("*") != entry:
                    self._substrings.add(spelling.letters)

    def is_in(self, text: str) -> bool:
        numbers = self._numbers.intersection(re.findall(r"\d+", text))
        return bool(numbers) or any(map(self._is_in, spellings(text)))

    def _is_in(self, spelling: Spelling) -> bool:
        inside = (
            word[start:end]
            for word in spelling.words()
            for start, end in combinations(range(len(word) + 1), 2)
        )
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


def read_word_list(file: Path | None) -> WordList:
    if file is None:
        return WordList()
    if file.stat().st_size > MAX_BYTES:
        raise ValueError("it is larger than 1 MiB")
    try:
        return WordList(file.read_text("utf-8-sig").splitlines())
    except UnicodeDecodeError:
        raise ValueError("it is not UTF-8; save it in that encoding") from None


def _without_repeats(letters: str) -> str:
    return "".join(letter for letter, _ in groupby(letters))
