"""The ASGI application."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from types import ModuleType

from litestar import Litestar, Router
from litestar.config.cors import CORSConfig
from litestar.datastructures import CacheControlHeader, State
from litestar.handlers import HTTPRouteHandler

from pyramid_solitaire.api import device_cookie, documents, health, oauth, retries
from pyramid_solitaire.api.catalogue import CATALOGUE, Catalogue
from pyramid_solitaire.api.dependencies import check_services
from pyramid_solitaire.api.endpoint import endpoint
from pyramid_solitaire.api.forms import MAX_BYTES
from pyramid_solitaire.api.problems import delay_if_rate_limited, handle_error
from pyramid_solitaire.api.request_log import RequestLog
from pyramid_solitaire.api.routes import BASE_PATH, SECTIONS, handlers_in, routes_of
from pyramid_solitaire.api.services import Services
from pyramid_solitaire.api.socket.endpoint import open_socket
from pyramid_solitaire.api.sub_path import SubPathMiddleware, sub_path_of
from pyramid_solitaire.api.web_client import web_client


def build_app(
    open_services: Callable[[], AbstractAsyncContextManager[Services]],
    catalogue: Catalogue = CATALOGUE,
    sections: Sequence[ModuleType] = SECTIONS,
    public_url: str | None = None,
) -> RequestLog:
    routes, sub_path = routes_of(sections), sub_path_of(public_url)

    @asynccontextmanager
    async def lifespan(app: Litestar) -> AsyncIterator[None]:
        async with open_services() as app.state.services:
            check_services(routes, app.state.services)
            yield

    api = Router(
        BASE_PATH,
        route_handlers=[open_socket, *map(endpoint, routes)],
        cache_control=CacheControlHeader(no_store=True),
    )
    app: Litestar = Litestar(
        route_handlers=[
            api,
            *handlers_in(documents, HTTPRouteHandler),
            *handlers_in(health, HTTPRouteHandler),
            *handlers_in(device_cookie, HTTPRouteHandler),
            *handlers_in(oauth, HTTPRouteHandler),
            web_client,
        ],
        state=State(
            {
                "choices": catalogue.choices(),
                "documents": documents.Documents(catalogue, sections, sub_path),
                "sub_path": sub_path,
            }
        ),
        lifespan=[lifespan],
        after_exception=[delay_if_rate_limited],
        exception_handlers={Exception: handle_error},
        # The API takes no cookie, so a page on another origin can do nothing without a token.
        cors_config=CORSConfig(
            expose_headers=[
                "Retry-After",
                "X-Request-Id",
                "Link",
                "Content-Disposition",
                retries.REPLAYED_HEADER,
            ],
            max_age=86400,
        ),
        request_max_body_size=MAX_BYTES,
        openapi_config=None,  # `documents` builds the document when it is first requested.
        logging_config=None,
    )
    # Not Litestar's `middleware`, which runs after routing and never sees an unknown path.
    served = SubPathMiddleware(app, sub_path) if sub_path else app
    return RequestLog(served, lambda: app.state.services.clock())
