"""Sets letters in a line, as outlines.

resvg can set text itself, but it cannot measure it, and draws a box for what its fonts lack. This
way no user's text reaches the SVG either.
"""

import re
from base64 import b64encode
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from bidi import get_display  # type: ignore[import-untyped]

from pyramid_solitaire.api.pictures.fonts import Font
from pyramid_solitaire.api.pictures.letters import Letter, text_of

_EMOJI_ADVANCE = 1120
_LEVEL = re.compile(r"^ {8}Level\(\s+(\d+)", re.MULTILINE)


class Run(NamedTuple):
    level: int
    """Unicode's: an odd one runs from right to left."""
    source: Font | Path
    letters: list[Letter]


class Line(NamedTuple):
    """In parts of `EM`, from the left end of the baseline, with y going up."""

    svg: str
    width: int


def set_line(letters: Sequence[Letter], *, backwards: bool = False) -> Line:
    """`backwards` is for a line of a text that begins in a right-to-left script."""
    parts, x = [], 0
    for level, source, run in runs_of(letters, backwards=backwards):
        if isinstance(source, Font):
            for glyph in source.shape(text_of(run), backwards=bool(level % 2)):
                place = f"translate({x + glyph.x} {glyph.y})"
                parts.append(f'<path transform="{place}" d="{glyph.outline}"/>')
                x += glyph.advance
        else:
            art = b64encode(source.read_bytes()).decode()
            for _ in run:
                parts.append(
                    f'<image transform="matrix(1 0 0 -1 {x + 60} 850)" width="1000" height="1000" '
                    f'href="data:image/svg+xml;base64,{art}"/>'
                )
                x += _EMOJI_ADVANCE
    return Line("".join(parts), x)


def runs_of(letters: Sequence[Letter], *, backwards: bool) -> list[Run]:
    """The stretches of one direction and one font, from left to right (UAX #9, rule L2)."""
    levelled = zip(_levels(letters, backwards), letters, strict=True)
    runs = [
        Run(level, source, [letter for _, letter in run])
        for (level, source), run in groupby(levelled, lambda pair: (pair[0], pair[1].source))
    ]
    for level in range(max((run.level for run in runs), default=0), 0, -1):
        stretches = groupby(runs, lambda run: run.level >= level)  # noqa: B023
        runs = [run for turns, some in stretches for run in list(some)[:: -1 if turns else 1]]
    return runs


def _levels(letters: Sequence[Letter], backwards: bool) -> list[int]:
    # The library gives levels only in this report, one for each byte of UTF-8.
    report = get_display(text_of(letters), base_dir="R" if backwards else "L", debug=True)
    of_bytes, levels, at = _LEVEL.findall(str(report)), [], 0
    for letter in letters:
        levels.append(int(of_bytes[at]))
        at += len(letter.text.encode())
    return levels
