"""Fills in a subject's SVG template, and turns it into a PNG."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from resvg_py import svg_to_bytes

from pyramid_solitaire.api.pictures.lettering import fit, legible
from pyramid_solitaire.api.pictures.names import fit_name, fit_names, marks_of
from pyramid_solitaire.api.pictures.subjects import (
    HEIGHT,
    WIDTH,
    GameSubject,
    RaceSubject,
    Subject,
)
from pyramid_solitaire.rules import PLACES
from pyramid_solitaire.rules.pyramid import COVERS, ROW_OF

_TEMPLATES = Environment(
    loader=PackageLoader("pyramid_solitaire.api.pictures"),
    autoescape=True,
    undefined=StrictUndefined,
)
_TEMPLATES.globals |= {
    "fit": fit,
    "fit_name": fit_name,
    "fit_names": fit_names,
    "legible": legible,
    "marks_of": marks_of,
    "WIDTH": WIDTH,
    "HEIGHT": HEIGHT,
    "PLACES": PLACES,
    "COVERS": COVERS,
    "ROW_OF": ROW_OF,
}


def draw(subject: Subject) -> bytes:
    if isinstance(subject, RaceSubject):
        svg = _TEMPLATES.get_template(f"{subject.layout}.jinja").render(race=subject)
    elif isinstance(subject, GameSubject):
        svg = _TEMPLATES.get_template("game.jinja").render(game=subject)
    else:
        svg = _TEMPLATES.get_template("deal.jinja").render(deal=subject)
    return svg_to_bytes(svg_string=svg, skip_system_fonts=True)
