"""The operator's list of words that no name may hold."""

import re
from collections.abc import Iterable
from itertools import combinations, groupby
from pathlib import Path

from pyramid_solitaire.players.names.lookalikes import Spelling, spellings

MAX_BYTES = 1024 * 1024
_SPACED_OUT = 2
"""`to ad` is a word that is spaced out, in parts no longer than this. `Ana L` is two words."""


class WordList:
    """A word counts when it stands by itself, or with a `*` on it, inside other words too."""

    def __init__(self, lines: Iterable[str] = ()) -> None:
        self._numbers: set[str] = set()
        self._words = _Words()
        self._phrases = _Words()
        self._starred = _Words()
        for entry in (each.strip() for line in lines for each in line.split("#")[0].split(",")):
            spelling = spellings(entry)[0]
            if entry.isdigit():
                self._numbers.add(entry)
            elif spelling:
                (self._phrases if spelling.words()[1:] else self._words).add(spelling.letters)
                if entry.strip("*") != entry:
                    self._starred.add(spelling.letters)

    def is_in(self, text: str) -> bool:
        numbers = self._numbers.intersection(re.findall(r"\d+", text))
        return bool(numbers) or any(map(self._is_in, spellings(text)))

    def _is_in(self, spelling: Spelling) -> bool:
        inside = (
            word[start:end]
            for word in spelling.words()
            for start, end in combinations(range(len(word) + 1), 2)
        )
        return any(map(self._starred.has, inside)) or any(
            self._phrases.has(letters) or (longest <= _SPACED_OUT and self._words.has(letters))
            for letters, longest in spelling.phrases()
        )


class _Words(dict[str, list[str]]):
    """A letter that is drawn out, as in `baaad`, hides nothing. A doubled one is another word."""

    def add(self, word: str) -> None:
        runs = (f"({''.join(run)}|{letter}{{3,}})" for letter, run in groupby(word))
        self.setdefault(_squeezed(word), []).append("".join(runs))

    def has(self, letters: str) -> bool:
        patterns = self.get(_squeezed(letters), ()) if self else ()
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


def _squeezed(letters: str) -> str:
    return "".join(letter for letter, _ in groupby(letters))
