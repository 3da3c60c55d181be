"""Parses a request's body or query, and its path, into the types that its handler declares."""

from typing import Any

from litestar import Request
from litestar.exceptions import InternalServerException
from litestar.exceptions.http_exceptions import RequestEntityTooLarge

from pyramid_solitaire.api.forms import read_form, read_object, read_query
from pyramid_solitaire.wire.errors import InvalidRequestError, TooLargeError
from pyramid_solitaire.wire.fields import Form, LenientQuery


class LenientRequest(Request[Any, Any, Any]):
    """Hands Litestar the form that `read_input` parsed, as the handler's `data`."""

    parsed: Form

    async def body(self) -> bytes:
        try:
            return await super().body() or b"{}"
        except RequestEntityTooLarge:
            max_bytes = self.route_handler.resolve_request_max_body_size() or 0
            raise TooLargeError(f"A body has at most {max_bytes // 1024} KiB") from None
        except InternalServerException:
            raise InvalidRequestError("The connection closed before the body had arrived") from None

    async def json(self) -> Form:
        return self.parsed


async def read_input(request: Any) -> None:
    """Runs after the guards. An invalid body or query is reported before an invalid path."""
    route, query = request.route_handler, request.scope["query_string"]
    if request.method in ("GET", "HEAD"):
        fields = read_query(query) if route.form else {}
        if fields and issubclass(route.form, LenientQuery):
            fields = {name: fields[name] for name in fields.keys() & route.form.__struct_fields__}
    elif query and route.form:
        raise InvalidRequestError(f"A {request.method} takes its fields as JSON, not in the URL")
    else:
        fields = read_object(await request.body())
    if fields or route.form:
        request.parsed = read_form(route.form or Form, fields, request.app.state.choices)
    # A new dict, because Litestar caches its own and reuses that for later requests.
    request.scope["path_params"] = {
        name: parser.parse(name, request.path_params[name])
        for name, parser in route.path_parsers.items()
    }
