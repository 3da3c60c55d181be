"""A cookie that restores the web client's token after its storage is wiped. Not public API."""

from hashlib import sha256
from typing import Any
from urllib.parse import urlsplit

from litestar import Request, Response, post
from litestar.datastructures import Cookie

from pyramid_solitaire.api.connections import origin_of, services_of
from pyramid_solitaire.api.guards import anyone, bearer_token, token_required
from pyramid_solitaire.api.limits import REQUESTS
from pyramid_solitaire.wire.errors import ForbiddenError

_MAX_AGE_S = 400 * 86_400
"""The most that browsers allow. Each visit renews the cookie."""

_Request = Request[Any, Any, Any]
_Response = Response[dict[str, str | None]]


@post(
    "/device/keep",
    status_code=200,
    guards=[token_required],
    opt={"rate": REQUESTS, "scope": "read", "despite_ban": True},
)
async def keep(request: _Request) -> _Response:
    cookie = _cookie_of(request)
    token = bearer_token(request)
    cookie.value = await services_of(request).device_cookies.issue(request.user.token_id, token)
    return _response({}, cookie)


@post("/device/recall", status_code=200, guards=[anyone], opt={"rate": REQUESTS})
async def recall(request: _Request) -> _Response:
    value = request.cookies.get(_cookie_of(request).key)
    token = await services_of(request).device_cookies.token_for(value) if value else None
    return _response({"token": token})


@post("/device/forget", status_code=200, guards=[anyone], opt={"rate": REQUESTS})
async def forget(request: _Request) -> _Response:
    cookie = _cookie_of(request)
    cookie.value, cookie.max_age = "", 0
    return _response({}, cookie)


def _response(body: dict[str, str | None], *cookies: Cookie) -> _Response:
    return Response(body, cookies=cookies, headers={"Cache-Control": "no-store"})


def _cookie_of(request: _Request) -> Cookie:
    """Named after the page's origin, since a host's cookies are shared by all its ports."""
    origin = request.headers.get("origin", "")
    if not _is_our_page(request, origin):
        raise ForbiddenError("Only this service's own page may use its cookie")
    return Cookie(
        key=f"pyramid_{sha256(origin.encode()).hexdigest()[:8]}",
        path=f"{request.app.state.sub_path}/device",
        max_age=_MAX_AGE_S,
        httponly=True,
        samesite="strict",
        secure=origin.startswith("https:"),
    )


def _is_our_page(request: _Request, origin: str) -> bool:
    if site := request.headers.get("sec-fetch-site"):
        return site == "same-origin"
    # Browsers do not send that header over plain HTTP.
    if origin and origin == request.headers.get("x-page-origin"):
        # For a proxy that replaces `Host`. Another origin's page can send this header only after
        # a preflight. Ours allows no credentials, so that page cannot send or get a cookie.
        return True
    hosts = request.headers.get("host"), urlsplit(origin_of(request)).netloc
    return bool(origin) and origin.partition("://")[2] in hosts
