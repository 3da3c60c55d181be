"""Fits text into its room: first smaller, then on two lines, and at last cut short."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Literal, NamedTuple

from bidi import get_base_level  # type: ignore[import-untyped]
from markupsafe import Markup

from pyramid_solitaire.api.pictures.fonts import EM, Style
from pyramid_solitaire.api.pictures.letters import Letter, letters_of, space, text_of
from pyramid_solitaire.api.pictures.lines import Line, set_line

_LEADING = 1.2
_SIZE_STEP = 4


class Lettering(NamedTuple):
    lines: list[Line]
    size: float
    text: str
    """As much of it as shows."""
    backwards: bool

    @property
    def width(self) -> float:
        return max(line.width for line in self.lines) * self.size / EM

    def at(self, x: float, y: float, align: Literal["left", "centre", "right"] = "left") -> Markup:
        """`y` is the last line's baseline."""
        scale, share = self.size / EM, {"left": 0, "centre": 0.5, "right": 1}[align]
        groups = []
        for above, line in enumerate(reversed(self.lines)):
            indent = self.width - line.width * scale if self.backwards else 0
            left, baseline = x - share * self.width + indent, y - above * self.size * _LEADING
            place = f"matrix({scale} 0 0 {-scale} {left} {baseline})"
            groups.append(f'<g transform="{place}">{line.svg}</g>')
        return Markup("".join(groups))


def legible(text: str) -> str:
    return text_of(letters_of(text, "text"))


def fit(
    text: str,
    size: int,
    width: float = 1100,
    *,
    style: Style = "text",
    least: int | None = None,
    wrapped: int | None = None,
    after: str = "",
) -> Lettering:
    """One line, in a size from `size` to `least`; or else two, from `wrapped` to `least`.

    `after` is never cut, and stays on the right whichever way the text runs.
    """
    letters, least = letters_of(text, style), least or size
    backwards = bool(letters and get_base_level(text_of(letters)))
    tail = set_line([space(style), *letters_of(after, style)] if after else [])
    whole = set_line(letters, backwards=backwards)
    fitting = min(size, width * EM / max(whole.width + tail.width, 1))
    if fitting >= (wrapped or least):
        return Lettering([_joined(whole, tail)], fitting, text_of(letters), backwards)
    ellipsis = letters_of("…", style)
    for size in [*range(wrapped or least, least, -_SIZE_STEP), least]:
        room = _Room(width * EM / size - tail.width, backwards)
        rows = room.broken(letters) if wrapped else [letters]
        if room.holds(rows[-1]):
            break
    else:
        rows[-1] = room.cut(rows[-1], ellipsis)
    *lines, last = (set_line(row, backwards=backwards) for row in rows)
    shown = "\n".join(map(text_of, rows))
    return Lettering([*lines, _joined(last, tail)], size, shown, backwards)


class _Room(NamedTuple):
    width: float
    backwards: bool

    def holds(self, letters: Sequence[Letter]) -> bool:
        return set_line(letters, backwards=self.backwards).width <= self.width

    def cut(self, letters: list[Letter], ending: Sequence[Letter] = ()) -> list[Letter]:
        too_long = bisect_right(
            range(1, len(letters) + 1), False, key=lambda n: not self.holds([*letters[:n], *ending])
        )
        return [*_trimmed(letters[:too_long]), *ending]

    def broken(self, letters: list[Letter]) -> list[list[Letter]]:
        """At a space, unless that would leave most of the first line empty."""
        most = len(self.cut(letters))
        if most == len(letters):
            return [letters]
        gaps = [at for at in range(most // 3, most + 1) if letters[at].text == " "]
        hyphens = [at + 1 for at in range(most // 3, most) if letters[at].text == "-"]
        at = max(gaps + hyphens, default=most)
        return [_trimmed(letters[:at]), _trimmed(letters[at:])]


def _trimmed(letters: list[Letter]) -> list[Letter]:
    ends = (0, len(letters) - 1)
    return [letter for at, letter in enumerate(letters) if not (at in ends and letter.text == " ")]


def _joined(line: Line, tail: Line) -> Line:
    svg = f'{line.svg}<g transform="translate({line.width})">{tail.svg}</g>'
    return Line(svg, line.width + tail.width)
