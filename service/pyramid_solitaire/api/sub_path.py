"""Serves under the path of the public URL, whether or not the proxy in front takes it off."""

import re
from urllib.parse import quote, unquote, urlsplit

from litestar.types import ASGIApp, Receive, Scope, Send
from litestar.utils import normalize_path

from pyramid_solitaire.api.pages import PAGE_PATH

_OTHER_PATH = re.compile(r"/((api/v1|assets|device)/.*|docs|healthz|readyz|[\w-]+\.\w+)", re.DOTALL)


def sub_path_of(url: str | None) -> str:
    """As a browser spells it, such as `/pyramid`. It is empty at the root of a site."""
    return quote(unquote(urlsplit(url or "").path.rstrip("/")), safe="/@")


class UnderSubPath:
    """Gives each request the form that ASGI has for this: a `path` that starts with `root_path`."""

    def __init__(self, app: ASGIApp, sub_path: str) -> None:
        self._app = app
        self._root = unquote(sub_path)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not self._is_whole(scope["path"]):
            scope["path"] = self._root + scope["path"]
        scope["root_path"] = self._root
        await self._app(scope, receive, send)

    def _is_whole(self, path: str) -> bool:
        if not f"{path}/".startswith(f"{self._root}/"):
            return False
        rest = normalize_path(path.removeprefix(self._root))
        # It has one address, so that one rule of a proxy keeps it off the public site.
        if rest == "/metrics":
            return False
        # Under `/game`, the page `/game/{id}` only looks as if it still had the sub-path.
        return _is_ours(rest) or not _is_ours(path)


def _is_ours(path: str) -> bool:
    return bool(PAGE_PATH.fullmatch(path) or _OTHER_PATH.fullmatch(path))
