"""Turns a page's Markdown into HTML. HTML in the Markdown is shown as text."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

from pyramid_solitaire.api.site.folder import SUFFIXES, slug

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


class SitePage(NamedTuple):
    title: str
    html: str
    """Without the title."""


def render(text: str, default_title: str, sub_path: str) -> SitePage:
    """A heading of the first level at the very top is the title."""
    tokens, title = _MARKDOWN.parse(text), ""
    if tokens and tokens[0].tag == "h1":
        title, tokens = _plain_text(tokens[1]), tokens[3:]
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            token.attrSet("id", slug(_plain_text(tokens[index + 1])))
        for link in (child for child in token.children or () if child.type == "link_open"):
            link.attrSet("href", _on_site(str(link.attrs["href"]), sub_path))
    html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return SitePage(title or default_title[0].upper() + default_title[1:], html)


def _plain_text(inline: Token) -> str:
    return "".join(child.content for child in inline.children or ()).strip()


def _on_site(href: str, sub_path: str) -> str:
    """A link to `/rules`, or to another page's file, works under any sub-path."""
    if re.match(r"[a-z][a-z\d+.-]*:|//", href, re.IGNORECASE):
        return href
    path, mark, fragment = href.partition("#")
    file = PurePosixPath(unquote(path))
    if file.suffix.lower() in SUFFIXES:
        path = quote(f"/{slug(file.stem)}")
    return (sub_path if path.startswith("/") else "") + path + mark + fragment
