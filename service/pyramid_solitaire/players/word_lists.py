"""The operator's list of words that no name may hold."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

from pyramid_solitaire.players.spellings import Spelling, spellings

MAX_BYTES = 1024 * 1024


class WordList:
    """A word counts when it stands by itself, or with a `*` on it, inside other words too.

    A letter that is drawn out, as in `baaad`, hides nothing.
    """

    def __init__(self, lines: Iterable[str] = ()) -> None:
        self._alone: dict[str, list[str]] = defaultdict(list)
        self._anywhere: dict[str, list[str]] = defaultdict(list)
        for line in map(str.strip, lines):
            if not line.startswith("#") and (word := spellings(line)[0].letters):
                starred = line.strip("*") != line
                (self._anywhere if starred else self._alone)[_squeezed(word)].append(word)

    def is_in(self, spelling: Spelling) -> bool:
        if not (self._alone or self._anywhere):
            return False
        unbroken = spelling._replace(breaks=list(range(len(spelling.letters) + 1)))
        return any(
            re.fullmatch("".join(_run(*each) for each in groupby(word)), phrase)
            for words, among in ((self._alone, spelling), (self._anywhere, unbroken))
            if words
            for phrase in among.phrases()
            for word in words.get(_squeezed(phrase), ())
        )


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


def _run(letter: str, repeats: Iterable[str]) -> str:
    return f"{letter}{{{len(list(repeats))},}}"
