"""Players' names as a picture shows them."""

import unicodedata
from collections.abc import Sequence
from itertools import count
from typing import Any

from pyramid_solitaire.api.pictures.lettering import Lettering, fit, legible
from pyramid_solitaire.api.pictures.subjects import NAMELESS, Racer


def fit_name(name: str, label: str | None, *room: Any, after: str = "", **how: Any) -> Lettering:
    """Takes the arguments of `fit`."""
    after = " ".join(filter(None, [label and f"({label})", after]))
    return fit(legible(name) or NAMELESS, *room, after=after, **how)


def fit_names(racers: Sequence[Racer], *room: Any, **how: Any) -> list[Lettering]:
    marks = marks_of(racers, *room, **how)
    return [fit_name(one.name, one.label, *room, after=marks[one.seat], **how) for one in racers]


def marks_of(racers: Sequence[Racer], *room: Any, **how: Any) -> dict[int, str]:
    """Of names that look the same, also once cut short, the later seats' get numbers."""
    marks = {}
    taken = set()
    for racer in sorted(racers, key=lambda racer: racer.seat):
        plain = fit_name(racer.name, racer.label, *room, **how)
        for number in count(1):
            mark = f"({number})" if number > 1 else ""
            look = unicodedata.normalize("NFKC", f"{plain.text} {mark}").casefold().strip()
            if (look, racer.label) not in taken:
                break
        taken.add((look, racer.label))
        marks[racer.seat] = mark
    return marks
