"""Serves under the path of the public URL, whether or not the proxy in front strips that path.

Litestar's `path` needs a proxy that keeps it, and uvicorn's `root_path` one that strips it.
"""

import re
from urllib.parse import quote, unquote, urlsplit

from litestar.types import ASGIApp, Receive, Scope, Send
from litestar.utils import normalize_path

from pyramid_solitaire.api.pages import PAGE_PATH

_OTHER_PATH = re.compile(
    r"/((api/v1|assets|device|oauth|\.well-known)/.*|docs|healthz|readyz|[\w-]+\.\w+)", re.DOTALL
)


def sub_path_of(url: str | None) -> str:
    """The URL's path as a browser encodes it, such as `/pyramid`. Empty at a site's root."""
    return quote(unquote(urlsplit(url or "").path.rstrip("/")), safe="/@")


class SubPathMiddleware:
    """Sets each request's `root_path`, and makes its `path` start with that, as ASGI specifies."""

    def __init__(self, app: ASGIApp, sub_path: str) -> None:
        self._app = app
        self._root = unquote(sub_path)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if "path" in scope:  # The lifespan has none.
            if not self._has_sub_path(scope["path"]):
                scope["path"] = self._root + scope["path"]
            scope["root_path"] = self._root
        await self._app(scope, receive, send)

    def _has_sub_path(self, path: str) -> bool:
        if not f"{path}/".startswith(f"{self._root}/"):
            return False
        rest = normalize_path(path.removeprefix(self._root))
        # The metrics have a single address, so that one proxy rule keeps them off the public site.
        if rest == "/metrics":
            return False
        # With the sub-path `/game`, the stripped path `/game/{id}` only seems to start with it.
        return _is_served(rest) or not _is_served(path)


def _is_served(path: str) -> bool:
    return bool(PAGE_PATH.fullmatch(path) or _OTHER_PATH.fullmatch(path))
