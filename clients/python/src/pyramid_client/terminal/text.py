"""Text that is safe to put on a terminal, in columns that line up in any script."""

import re
import sys
import unicodedata
from collections.abc import Iterable, Sequence

# Control characters, line separators, bidirectional overrides and lone surrogates.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# Hangul vowels and final consonants, which combine with the syllable before them.
_JAMO = re.compile("[\u1160-\u11ff\ud7b0-\ud7ff]")
_SOFT_HYPHEN = "\u00ad"
_LEFT_TO_RIGHT_MARK = "\u200e"


def sanitize(text: str) -> str:
    return _UNSAFE.sub("?", text)


def printable(text: str) -> str:
    """Sanitizes the text, and replaces characters that the output's encoding lacks."""
    encoding = sys.stdout.encoding or "utf-8"
    return sanitize(text).encode(encoding, "replace").decode(encoding)


def print_lines(*lines: str) -> None:
    for line in lines:
        print(printable(line))


def width(text: str) -> int:
    """The number of terminal cells that the text takes."""
    return sum(map(_char_width, text))


def _char_width(char: str) -> int:
    if char == _SOFT_HYPHEN:
        return 1
    if unicodedata.category(char) in ("Mn", "Me", "Cf") or _JAMO.match(char):
        return 0
    return 2 if unicodedata.east_asian_width(char) in "WF" else 1


def format_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    """A heading that begins with `>` right-aligns its column. None is an empty cell."""
    titles = [heading.removeprefix(">") for heading in headings]
    table = [[_cell(value) for value in row] for row in (titles, *rows)]
    widths = [max(map(width, column)) for column in zip(*table, strict=True)]

    def padded(cell: str, heading: str, column_width: int) -> str:
        gap = " " * (column_width - width(cell))
        return gap + cell if heading.startswith(">") else cell + gap

    return ["  ".join(map(padded, row, headings, widths)).rstrip() for row in table]


def _cell(value: object) -> str:
    text = printable("" if value is None else str(value))
    # Without the mark, the numbers after an Arabic or Hebrew name would be drawn on its left.
    right_to_left = any(unicodedata.bidirectional(char) in ("R", "AL") for char in text)
    return (
        text + _LEFT_TO_RIGHT_MARK
        if right_to_left and printable(_LEFT_TO_RIGHT_MARK) != "?"
        else text
    )


def pluralize(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def format_duration(ms: int | None) -> str | None:
    """To the hundredth, since a board's times are often within one second."""
    return None if ms is None else f"{ms // 60_000}:{ms // 1000 % 60:02}.{ms // 10 % 100:02}"


def format_passes(passes: str) -> str:
    return "1 pass" if passes == "1" else f"{passes} passes"


def format_chance(chance: float) -> str:
    """Says 0% or 100% only when that is certain."""
    if 0 < chance < 0.01:
        return "a slim chance"
    return f"{chance if chance == 1 else min(chance, 0.99):.0%} to win"
