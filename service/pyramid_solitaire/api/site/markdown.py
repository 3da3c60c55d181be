"""Turns a page's Markdown into HTML. HTML in the Markdown is shown as text."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

from pyramid_solitaire.api.site.folder import SUFFIXES, slug

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_FRONT_MATTER = re.compile(r"\A\s*--- *\n[\w-]+:.*?\n--- *$", re.DOTALL | re.MULTILINE)
"""The block of settings that site generators and note-taking apps put at the top."""
_PASTED_SPACE = re.compile(r"^( *(?:#+|[-*+]|\d+[.)]))\xa0", re.MULTILINE)
"""A no-break space after the mark of a heading or a list's item."""


class SitePage(NamedTuple):
    title: str
    html: str
    """Without the title."""


def render(text: str, default_title: str, sub_path: str) -> SitePage:
    """A heading of the first level at the very top is the title."""
    text = _PASTED_SPACE.sub(r"\1 ", _FRONT_MATTER.sub("", text))
    tokens, title = _MARKDOWN.parse(text), ""
    if tokens and tokens[0].tag == "h1":
        title, tokens = _plain_text(tokens[1]), tokens[3:]
    for index, token in enumerate(tokens):
        if token.level == 0 and token.nesting == 1:
            token.attrSet("dir", "auto")
        if token.type == "heading_open":
            token.attrSet("id", _anchor(_plain_text(tokens[index + 1])))
        for link in (child for child in token.children or () if child.type == "link_open"):
            link.attrSet("href", _on_site(str(link.attrs["href"]), sub_path))
    html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return SitePage(title or default_title[0].upper() + default_title[1:], html)


def _plain_text(inline: Token) -> str:
    return "".join(child.content for child in inline.children or ()).strip()


def _anchor(words: str) -> str:
    """The same for a heading and for a link to it, as GitHub or an editor would write that."""
    return slug(re.sub(r"[^\w\s-]", "", unquote(words)))


def _on_site(href: str, sub_path: str) -> str:
    """A link to `/rules`, or to another page's file, works under any sub-path."""
    if re.match(r"[a-z][a-z\d+.-]*:|//", href, re.IGNORECASE):
        return href
    path, mark, fragment = href.partition("#")
    file = PurePosixPath(unquote(path))
    if file.suffix.lower() in SUFFIXES:
        path, fragment = quote(f"/{slug(file.stem)}"), _anchor(fragment)
    elif not path:
        fragment = _anchor(fragment)
    return (sub_path if path.startswith("/") else "") + path + mark + fragment
