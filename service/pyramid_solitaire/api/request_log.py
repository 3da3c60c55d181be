"""Gives each request an id, a date, a log line and its metrics."""

import re
from email.utils import formatdate
from functools import lru_cache
from secrets import token_hex
from time import perf_counter

import structlog
from litestar.enums import ScopeType
from litestar.types import ASGIApp, Message, Receive, Scope, Send

from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.metrics import REQUEST_SECONDS, REQUESTS

log = structlog.get_logger()

UNMATCHED = "unmatched"

_VALID_ID = re.compile(rb"[\w.-]{1,64}")
_METHODS = frozenset(("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"))
_PROBES = frozenset(("/healthz", "/readyz", "/metrics"))


def new_request_id() -> str:
    return token_hex(8)


def common_headers(request_id: str) -> list[tuple[bytes, bytes]]:
    return [(b"x-request-id", request_id.encode()), (b"x-content-type-options", b"nosniff")]


@lru_cache(maxsize=1)
def _http_date(second: int) -> bytes:
    """A web client without a socket times its countdowns by the `Date` header."""
    return formatdate(second, usegmt=True).encode()


class RequestLog:
    """Logs the route and not the URL, where a careless client might have put a token."""

    def __init__(self, app: ASGIApp, clock: Clock) -> None:
        self._app = app
        self._clock = clock

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if "headers" not in scope:  # The lifespan.
            return await self._app(scope, receive, send)
        client_id = dict(scope["headers"]).get(b"x-request-id", b"")
        request_id = client_id.decode() if _VALID_ID.fullmatch(client_id) else new_request_id()
        structlog.contextvars.bind_contextvars(request_id=request_id)
        if scope["type"] != ScopeType.HTTP:
            return await self._app(scope, receive, send)
        status, began = 0, perf_counter()

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                date = b"date", _http_date(int(self._clock().timestamp()))
                message["headers"] = [*message["headers"], date, *common_headers(request_id)]
            await send(message)

        await self._app(scope, receive, send_with_id)
        took_s = perf_counter() - began
        route = scope.get("path_template") or UNMATCHED
        method = str(scope.get("method")) if scope.get("method") in _METHODS else "OTHER"
        REQUESTS.labels(method, route, status).inc()
        REQUEST_SECONDS.labels(route).observe(took_s)
        (log.debug if route in _PROBES else log.info)(
            "request",
            method=method,
            route=route,
            status=status,
            ms=round(took_s * 1000, 1),
            client=scope["client"][0] if scope["client"] else None,
        )
        return None
