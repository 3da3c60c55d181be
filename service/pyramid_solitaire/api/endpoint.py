"""Serves a `Route`: runs its guard, parses its input, and calls its handler.

Litestar still routes the request and builds the response. Its injection of arguments is not used:
that validates the input a second time, and starts a task for each dependency.
"""

from typing import Any

from litestar import Request
from litestar.exceptions import InternalServerException
from litestar.exceptions.http_exceptions import RequestEntityTooLarge
from litestar.handlers import HTTPRouteHandler

from pyramid_solitaire.api import retries
from pyramid_solitaire.api.dependencies import provider_of, storage_of
from pyramid_solitaire.api.forms import read_form, read_object, read_query
from pyramid_solitaire.api.route import Route
from pyramid_solitaire.api.storage import ROW
from pyramid_solitaire.wire.errors import InvalidRequestError, TooLargeError
from pyramid_solitaire.wire.fields import Form, LenientQuery


def endpoint(route: Route) -> HTTPRouteHandler:
    providers = {name: provider_of(name) for name in route.injected}

    async def answer(request: Request[Any, Any, Any]) -> Any:
        await route.guard(request, route)
        arguments: dict[str, object] = {}
        fields = await _read_fields(request, route)
        if fields or route.form:
            form = read_form(route.form or Form, fields, request.app.state.choices)
            arguments[route.form_name] = form
        for name, parser in route.path_parsers.items():
            arguments[name] = parser.parse(name, request.path_params[name])
        injected = {name: provide(request) for name, provide in providers.items()}
        is_keyed = route.is_create and retries.HEADER in request.headers
        if not (price := route.stores + ROW * is_keyed):
            return await route.fn(**arguments, **injected)

        async def store() -> Any:
            async with storage_of(request).charging(price):
                return await route.fn(**arguments, **injected)

        return await (
            retries.create_once(request, route, arguments, store) if is_keyed else store()
        )

    # Litestar chooses the media type by this, and checks it against the status.
    answer.__annotations__["return"] = route.fn.__annotations__["return"]
    return HTTPRouteHandler(
        route.path,
        # Litestar does not answer HEAD for a GET.
        http_method=["GET", "HEAD"] if "GET" in route.http_methods else [*route.http_methods],
        status_code=route.status_code,
        media_type=route.media_type,
        request_max_body_size=route.request_max_body_size,
    )(answer)


async def _read_fields(request: Request[Any, Any, Any], route: Route) -> dict[str, Any]:
    query = request.scope["query_string"]
    if "GET" in route.http_methods:
        if not (query and route.form):
            return {}
        fields = read_query(query)
        if issubclass(route.form, LenientQuery):
            return {name: fields[name] for name in fields.keys() & route.form.__struct_fields__}
        return fields
    if query and route.form:
        raise InvalidRequestError(f"A {request.method} takes its fields as JSON, not in the URL")
    body = await read_body(request)
    return read_object(body) if body else {}


async def read_body(request: Request[Any, Any, Any]) -> bytes:
    try:
        return await request.body()
    except RequestEntityTooLarge:
        max_bytes = request.route_handler.resolve_request_max_body_size() or 0
        raise TooLargeError(f"A body has at most {max_bytes // 1024} KiB") from None
    except InternalServerException:
        raise InvalidRequestError("The connection closed before the body had arrived") from None
