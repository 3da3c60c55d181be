"""Serves the built web client."""

import re
from typing import Any
from urllib.parse import quote

from litestar import Request, Response, route
from litestar.exceptions import NotFoundException
from litestar.response import Redirect

from pyramid_solitaire.api.connections import lan_origin_for, origin_of, services_of
from pyramid_solitaire.api.pages import FOLDER, PAGE_PATH, fill_tags, read_manifest, read_page
from pyramid_solitaire.api.previews import preview_of
from pyramid_solitaire.api.site.folder import slug
from pyramid_solitaire.api.static_files import send_asset, send_file
from pyramid_solitaire.infra.ids import strip_punctuation
from pyramid_solitaire.infra.postgres.web_assets import read_asset

_FILE = re.compile(r"(/[\w-][\w.-]{0,100}){1,3}", re.ASCII)
_FRAMEABLE = re.compile(r"/((deal|game|race)/.+)?", re.DOTALL)
"""The table, and a race with its big screen and overlay."""
_HOST = re.compile(r"[\w.:\[\]-]+", re.ASCII)


@route(
    ["/", "/{path:path}"],
    http_method=["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"],
    status_code=200,
)
async def web_client(request: Request[Any, Any, Any]) -> Response[bytes]:
    path, sub_path = request.scope["path"], request.app.state.sub_path
    site = services_of(request).site
    if request.method not in ("GET", "HEAD") or path.startswith("/api/"):
        raise NotFoundException
    if _FILE.fullmatch(path) and path != "/index.html" and (FOLDER / path[1:]).is_file():
        if (sub_path or site.name) and path == "/manifest.webmanifest":
            return Response(
                read_manifest(FOLDER / path[1:], sub_path, site.name).encode(),
                media_type="application/manifest+json",
                headers={"Cache-Control": "no-cache"},
            )
        return send_file(FOLDER / path[1:], request.headers)
    if _FILE.fullmatch(path) and path.startswith("/assets/"):  # Perhaps of another build.
        name = path.removeprefix("/assets/")
        if (content := await read_asset(services_of(request).database, name)) is not None:
            return send_asset(name, content)
    known = PAGE_PATH.fullmatch(path) or path == "/index.html" or path in site.pages
    if not known and path.count("/") == 1 and (intended := f"/{slug(path)}") in site.pages:
        return Redirect(f".{quote(intended)}", status_code=302)
    if (
        not known
        and path.count("/") == 1
        and PAGE_PATH.fullmatch(intended := f"/{strip_punctuation(path)}")
    ):
        # Such as `/daily.` from the end of a sentence. A relative redirect keeps any sub-path.
        return Redirect(f".{intended}", status_code=302)
    if not known and "text/html" not in request.headers.get("accept", ""):
        raise NotFoundException
    public_url = (services_of(request).settings.public_url or "").rstrip("/")
    page = read_page(FOLDER / "index.html", public_url, lan_origin_for(request) or "", sub_path)
    page = fill_tags(site.put_into(page, path), {"og:url": _public_url_of(request)})
    if preview := await preview_of(request):
        page = preview.put_into(page, origin_of(request))
    return Response(
        page.encode(),
        status_code=200 if known else 404,
        media_type="text/html",
        headers={
            "Cache-Control": "no-cache",
            "Content-Security-Policy": _content_security_policy(request),
            "Referrer-Policy": "no-referrer",
        },
    )


def _public_url_of(request: Request[Any, Any, Any]) -> str:
    """Keeps the query, which can name a pass mode or a ghost."""
    query = quote(request.scope["query_string"], safe="%&=+/:,")
    return origin_of(request) + quote(request.scope["path"]) + (f"?{query}" if query else "")


def _content_security_policy(request: Request[Any, Any, Any]) -> str:
    host, framers = request.headers.get("host", ""), services_of(request).settings.framing_sites
    ancestors = " ".join(framers if _FRAMEABLE.fullmatch(request.scope["path"]) else ()) or "'none'"
    # Older Safari does not count a page's own WebSocket as 'self'.
    sockets = f" ws://{host} wss://{host}" if _HOST.fullmatch(host) and "[" not in host else ""
    return (
        f"default-src 'self'; img-src 'self' data: blob:; connect-src 'self'{sockets}; "
        f"object-src 'none'; base-uri 'none'; frame-ancestors {ancestors}; form-action 'self'"
    )
