"""Reads a request's body or query, and its path, into the types that its handler names."""

from typing import Any

from litestar import Request
from litestar.exceptions import InternalServerException
from litestar.exceptions.http_exceptions import RequestEntityTooLarge

from pyramid_solitaire.api.forms import read_form, read_object, read_query
from pyramid_solitaire.wire.errors import InvalidRequestError, TooLargeError
from pyramid_solitaire.wire.fields import Form, LenientQuery


class LenientRequest(Request[Any, Any, Any]):
    """Gives Litestar the form that `read_input` has read, for the handler's `data`."""

    sent: Form

    async def body(self) -> bytes:
        try:
            return await super().body() or b"{}"
        except RequestEntityTooLarge:
            most = self.route_handler.resolve_request_max_body_size() or 0
            raise TooLargeError(f"A body has at most {most // 1024} KiB") from None
        except InternalServerException:
            raise InvalidRequestError("The connection closed before the body had arrived") from None

    async def json(self) -> Form:
        return self.sent


async def read_input(request: Any) -> None:
    """Runs after the guards. A fault in the form is reported before one in the path."""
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
        request.sent = read_form(route.form or Form, fields, request.app.state.choices)
    # A new dict, because Litestar caches the one it made and gives it to later requests.
    request.scope["path_params"] = {
        name: reader.read(name, request.path_params[name])
        for name, reader in route.path_readers.items()
    }
