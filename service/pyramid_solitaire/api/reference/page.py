"""The /docs page: one file that loads nothing else."""

import operator
from base64 import b64encode
from functools import partial
from hashlib import sha256
from importlib.resources import files
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from pyramid_solitaire.api.reference import outline
from pyramid_solitaire.api.reference.schemas import Json


class Page(NamedTuple):
    html: bytes
    policy: str


def render_page(openapi: Json, asyncapi: Json, sub_path: str) -> Page:
    style, script = _source("page.css"), _source("page.js")
    markdown = MarkdownIt("commonmark", {"html": False})
    jinja = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    jinja.filters["prose"] = lambda text: Markup(markdown.render(text))
    jinja.filters["phrase"] = lambda text: Markup(markdown.renderInline(text))
    jinja.tests["holding"] = operator.contains
    html = jinja.from_string(_source("page.jinja")).render(
        openapi=openapi,
        asyncapi=asyncapi,
        sub_path=sub_path,
        routes=outline.routes(openapi),
        rest_fields=partial(outline.fields, openapi),
        socket_fields=partial(outline.fields, asyncapi),
        style=Markup(style),
        script=Markup(script),
    )
    policy = (
        f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )
    return Page(html.encode(), policy)


def _source(name: str) -> str:
    return (files(__package__) / name).read_text("utf-8")


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
