"""The site's own face: its name, its contact, and its pages, such as `/privacy`."""

import json
import re
from dataclasses import dataclass
from html import escape
from importlib.resources import files

import jinja2

from pyramid_solitaire.api.pages import fill_tags, with_title
from pyramid_solitaire.api.site.folder import read_folder
from pyramid_solitaire.api.site.markdown import SitePage, render
from pyramid_solitaire.api.sub_path import sub_path_of
from pyramid_solitaire.settings import Settings

_DEFAULT_NAME = "Pyramid solitaire"
_NOSCRIPT = re.compile("<noscript>.*</noscript>")


@dataclass(frozen=True)
class Site:
    name: str
    contact: str
    pages: dict[str, SitePage]
    """By path, such as `/privacy`."""

    def put_into(self, shell: str, path: str) -> str:
        """Fills the site into the web client's HTML, with the text of any page at `path`."""
        titles = {each: page.title for each, page in self.pages.items()}
        tags = {"site-contact": self.contact, "site-pages": json.dumps(titles)}
        shell = fill_tags(shell, tags | {"og:site_name": self.name})
        if page := self.pages.get(path):
            # Browsers without script show this, and the web client reads it from here.
            text = f"<h1>{escape(page.title)}</h1><article>{page.html}</article>"
            shell = _NOSCRIPT.sub(
                lambda _: f'<noscript><div class="page">{text}</div></noscript>', shell
            )
            return with_title(shell, f"{page.title} · {self.name or _DEFAULT_NAME}")
        return with_title(shell, self.name) if self.name else shell


def read_site(settings: Settings) -> Site:
    """Raises `PageError` for a file that cannot be a page."""
    sources = {"/privacy": ("Privacy", _default_privacy(settings))}
    if settings.pages_dir:
        sources |= read_folder(settings.pages_dir)
    sub_path = sub_path_of(settings.public_url)
    pages = {path: render(text, name, sub_path) for path, (name, text) in sources.items()}
    return Site(settings.site_name, settings.contact, pages)


def _default_privacy(settings: Settings) -> str:
    template = jinja2.Environment().from_string(
        files(__name__).joinpath("privacy.md").read_text("utf-8")
    )
    return template.render(
        contact=re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", settings.contact),
        logs_requests=settings.log_level in ("debug", "info"),
    )
