"""Serves the built web client."""

import mimetypes
import re
from functools import lru_cache
from pathlib import Path
from typing import Any

from litestar import Request, Response, route
from litestar.exceptions import NotFoundException

from pyramid_solitaire.api.calls import address_of, services_of
from pyramid_solitaire.api.previews import preview_of
from pyramid_solitaire.wire.errors import NotFoundError

FOLDER = Path(__file__).resolve().parent.parent / "web"

_PAGE = re.compile(
    r"/((deal|race|leaderboards|replay|game)(/.*)?|daily|stats|settings|rules|strategy)?", re.DOTALL
)
_FILE = re.compile(r"(/[\w-][\w.-]{0,100}){1,3}", re.ASCII)
_HOST = re.compile(r"[\w.:\[\]-]+", re.ASCII)
_ENCODINGS = {"br": ".br", "gzip": ".gz"}
_MEDIA_TYPES = {".webmanifest": "application/manifest+json", ".woff2": "font/woff2"}


@route(["/", "/{path:path}"], http_method=["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"])
async def web_client(request: Request[Any, Any, Any]) -> Response[bytes]:
    path = request.scope["path"]
    if request.method not in ("GET", "HEAD") or path.startswith("/api/"):
        raise NotFoundException
    if _FILE.fullmatch(path) and path != "/index.html" and (FOLDER / path[1:]).is_file():
        return _file(FOLDER / path[1:], request.headers.get("accept-encoding", ""))
    known = _PAGE.fullmatch(path) or path == "/index.html"
    if not known and "text/html" not in request.headers.get("accept", ""):
        raise NotFoundException
    if not (FOLDER / "index.html").is_file():
        raise NotFoundError("The web client is not built; `make run` builds it")
    page = _content(FOLDER / "index.html").decode()
    if preview := await preview_of(path, services_of(request), address_of(request)):
        page = preview.put_into(page)
    return Response(
        page.encode(),
        status_code=200 if known else 404,
        media_type="text/html",
        headers={
            "Cache-Control": "no-cache",
            "Content-Security-Policy": _policy(request.headers.get("host", "")),
            "Referrer-Policy": "no-referrer",
        },
    )


def _policy(host: str) -> str:
    # Older Safari does not count a page's own WebSocket as 'self'.
    sockets = f" ws://{host} wss://{host}" if _HOST.fullmatch(host) and "[" not in host else ""
    return (
        f"default-src 'self'; img-src 'self' data: blob:; connect-src 'self'{sockets}; "
        "object-src 'none'; base-uri 'none'; frame-ancestors 'none'; form-action 'self'"
    )


def _file(file: Path, accepted: str) -> Response[bytes]:
    hashed = file.parent.name == "assets"
    headers = {
        "Cache-Control": "public, max-age=31536000, immutable" if hashed else "no-cache",
        "Vary": "Accept-Encoding",
    }
    media_type = _MEDIA_TYPES.get(file.suffix) or mimetypes.guess_type(file)[0]
    for encoding, suffix in _ENCODINGS.items():
        packed = file.with_name(file.name + suffix)
        if encoding in accepted and packed.is_file():
            file, headers["Content-Encoding"] = packed, encoding
            break
    return Response(
        _content(file), media_type=media_type or "application/octet-stream", headers=headers
    )


def _content(file: Path) -> bytes:
    return _read(file, file.stat().st_mtime_ns)


@lru_cache(maxsize=256)
def _read(file: Path, modified: int) -> bytes:
    """`modified` is only there to be part of the cache's key."""
    return file.read_bytes()
