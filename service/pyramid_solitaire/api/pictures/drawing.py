"""Fills in a subject's SVG template, and converts the SVG to a PNG."""

import json
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from resvg_py import svg_to_bytes

from pyramid_solitaire.api.pictures.subjects import (
    HEIGHT,
    WIDTH,
    GameSubject,
    RaceSubject,
    Subject,
)
from pyramid_solitaire.api.pictures.words import ordinal, plural
from pyramid_solitaire.rules import PLACES
from pyramid_solitaire.rules.pyramid import COVERS, ROW_OF

_FOLDER = Path(__file__).parent
_TEMPLATES = Environment(
    loader=FileSystemLoader([_FOLDER / "templates", _FOLDER / "card_art"]),
    autoescape=True,
    undefined=StrictUndefined,
)
_TEMPLATES.filters |= {"ordinal": ordinal, "plural": plural}
_TEMPLATES.globals |= {
    "WIDTH": WIDTH,
    "HEIGHT": HEIGHT,
    "PLACES": PLACES,
    "COVERS": COVERS,
    "ROW_OF": ROW_OF,
    "PIPS": json.loads((_FOLDER / "card_art/pips.json").read_bytes()),
}


def draw(subject: Subject) -> bytes:
    if isinstance(subject, RaceSubject):
        svg = _TEMPLATES.get_template(f"{subject.layout}.jinja").render(race=subject)
    elif isinstance(subject, GameSubject):
        svg = _TEMPLATES.get_template("game.jinja").render(game=subject)
    else:
        svg = _TEMPLATES.get_template("deal.jinja").render(deal=subject)
    # Only our own fonts, so that every host draws the same picture.
    return svg_to_bytes(svg_string=svg, font_dirs=[str(_FOLDER / "fonts")], skip_system_fonts=True)
