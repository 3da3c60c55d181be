"""Text that is safe to put on a terminal, in columns that line up in any script."""

import re
import sys
import unicodedata
from collections.abc import Iterable, Sequence

# Escape codes and line ends, bytes that were no text, and what turns the rest of a line around.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# The vowels and last consonants of Hangul, which go into the syllable before them.
_JAMO = re.compile("[\u1160-\u11ff\ud7b0-\ud7ff]")
_SOFT_HYPHEN = "\u00ad"
_LEFT_TO_RIGHT = "\u200e"


def plain(text: str) -> str:
    return _UNSAFE.sub("?", text)


def shown(text: str) -> str:
    """As it will be printed, where the output's encoding may lack its script."""
    encoding = sys.stdout.encoding or "utf-8"
    return plain(text).encode(encoding, "replace").decode(encoding)


def say(*lines: str) -> None:
    for line in lines:
        print(shown(line))


def width(text: str) -> int:
    """In a terminal's cells."""
    return sum(map(_cells, text))


def _cells(char: str) -> int:
    if char == _SOFT_HYPHEN:
        return 1
    if unicodedata.category(char) in ("Mn", "Me", "Cf") or _JAMO.match(char):
        return 0
    return 2 if unicodedata.east_asian_width(char) in "WF" else 1


def columns(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    """A heading that begins with `>` has its column set to the right. None is an empty cell."""
    titles = [heading.removeprefix(">") for heading in headings]
    table = [[_cell(value) for value in row] for row in (titles, *rows)]
    widths = [max(map(width, column)) for column in zip(*table, strict=True)]

    def padded(cell: str, heading: str, room: int) -> str:
        gap = " " * (room - width(cell))
        return gap + cell if heading.startswith(">") else cell + gap

    return ["  ".join(map(padded, row, headings, widths)).rstrip() for row in table]


def _cell(value: object) -> str:
    text = shown("" if value is None else str(value))
    # Or the numbers after a name in Arabic or Hebrew would be drawn on its left.
    leftward = any(unicodedata.bidirectional(char) in ("R", "AL") for char in text)
    return text + _LEFT_TO_RIGHT if leftward and shown(_LEFT_TO_RIGHT) != "?" else text


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def duration(ms: int | None) -> str | None:
    """To the hundredth, since a board's times are often within one second."""
    return None if ms is None else f"{ms // 60_000}:{ms // 1000 % 60:02}.{ms // 10 % 100:02}"


def pass_mode(passes: str) -> str:
    return "1 pass" if passes == "1" else f"{passes} passes"
