"""The ASGI application."""

from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager

from litestar import Litestar, Router
from litestar.config.cors import CORSConfig
from litestar.datastructures import CacheControlHeader
from litestar.di import Provide

from pyramid_solitaire.api import documents, health
from pyramid_solitaire.api.calls import provide_call
from pyramid_solitaire.api.forms import MAX_BYTES
from pyramid_solitaire.api.problems import answer_problem
from pyramid_solitaire.api.request_log import RequestLog
from pyramid_solitaire.api.routes import BASE_PATH, SECTIONS
from pyramid_solitaire.api.services import Services
from pyramid_solitaire.api.socket.endpoint import serve_socket
from pyramid_solitaire.api.web_client import web_client


def build_app(open_services: Callable[[], AbstractAsyncContextManager[Services]]) -> RequestLog:
    @asynccontextmanager
    async def lifespan(app: Litestar) -> AsyncIterator[None]:
        async with open_services() as app.state.services:
            yield

    api = Router(
        BASE_PATH,
        route_handlers=[
            serve_socket,
            *(route for part in SECTIONS.values() for route in part.ROUTES),
        ],
        dependencies={"call": Provide(provide_call)},
        cache_control=CacheControlHeader(no_store=True),
    )
    app = Litestar(
        route_handlers=[api, *documents.ROUTES, *health.ROUTES, web_client],
        lifespan=[lifespan],
        exception_handlers={Exception: answer_problem},
        # There are no cookies, so a page on another origin can do nothing without a token.
        cors_config=CORSConfig(expose_headers=["Retry-After", "X-Request-Id"], max_age=86400),
        request_max_body_size=MAX_BYTES,
        openapi_config=None,
        logging_config=None,
    )
    return RequestLog(app)
