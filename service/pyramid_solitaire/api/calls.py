"""What a handler is given: who is calling, and what they sent, checked and read."""

from collections.abc import Callable
from functools import cache
from typing import Any, Generic, NamedTuple, get_args, get_origin, get_type_hints

from litestar import Request, Response
from litestar.connection import ASGIConnection
from litestar.exceptions import InternalServerException

from pyramid_solitaire.api.forms import SomeForm, read_form, read_object, read_query
from pyramid_solitaire.api.limits import REQUESTS, Rate, network_of
from pyramid_solitaire.api.services import Services
from pyramid_solitaire.players.tokens import Caller
from pyramid_solitaire.store.allowances import Limit
from pyramid_solitaire.wire.errors import InvalidRequestError, UnauthorizedError
from pyramid_solitaire.wire.fields import Form

Connection = ASGIConnection[Any, Any, Any, Any]


class Nothing(Form):
    """The form of a route that takes no fields."""


class Anonymous(Generic[SomeForm]):
    """A call that ignores any token. `form` is the query of a GET, and otherwise the body."""

    def __init__(self, connection: Connection, form: SomeForm, viewer: Caller | None) -> None:
        self.services = services_of(connection)
        self.form = form
        self._connection = connection
        self._viewer = viewer

    @property
    def origin(self) -> str:
        return origin_of(self._connection)


class Public(Anonymous[SomeForm]):
    """A call that works without a token, and may show more with one."""

    @property
    def viewer_id(self) -> str | None:
        return self._viewer.id if self._viewer else None


class Signed(Anonymous[SomeForm]):
    """A call that needs a token."""

    @property
    def me(self) -> Caller:
        assert self._viewer
        return self._viewer


class Signature(NamedTuple):
    call: type[Anonymous[Any]]
    form: type[Form]
    answer: Any


@cache
def signature_of(handler: Callable[..., Any]) -> Signature:
    hints = get_type_hints(handler)
    return Signature(get_origin(hints["call"]), get_args(hints["call"])[0], hints["return"])


def services_of(connection: Connection) -> Services:
    services: Services = connection.app.state.services
    return services


def address_of(connection: Connection) -> str:
    return network_of(connection.client.host) if connection.client else "local"


def origin_of(connection: Connection) -> str:
    if public_url := services_of(connection).public_url:
        return public_url.rstrip("/")
    scheme = "https" if connection.scope["scheme"] in ("https", "wss") else "http"
    return f"{scheme}://{connection.headers.get('host', 'localhost')}"


def created(thing: Any, *, new: bool) -> Response[Any]:
    return Response(thing, status_code=201 if new else 200)


async def provide_call(request: Request[Any, Any, Any]) -> Any:
    signature = signature_of(request.route_handler.fn)
    viewer = await _admit(request, signature.call)
    if request.method not in ("GET", "HEAD"):
        if request.scope["query_string"] and signature.form is not Nothing:
            raise InvalidRequestError(
                f"A {request.method} takes its fields as JSON, not in the URL"
            )
        fields = read_object(await _body_of(request))
    else:
        fields = {} if signature.form is Nothing else read_query(request.scope["query_string"])
    return signature.call(request, read_form(signature.form, fields), viewer)


async def _body_of(request: Request[Any, Any, Any]) -> bytes:
    try:
        return await request.body()
    except InternalServerException:
        raise InvalidRequestError("The connection closed before the body had arrived") from None


async def _admit(request: Request[Any, Any, Any], call: type[Anonymous[Any]]) -> Caller | None:
    """A route's `rate` option is a `Rate` shared by all workers, or a `Limit` kept in each."""
    services = services_of(request)
    rate: Rate | Limit = request.route_handler.opt.get("rate", REQUESTS)
    try:
        viewer = None if call is Anonymous else await _identify(request, required=call is Signed)
    except UnauthorizedError:
        await services.limiter.check(REQUESTS.by_address, address_of(request))
        raise
    spender = viewer.id if viewer else address_of(request)
    if isinstance(rate, Limit):
        services.limiter.check_here(rate, spender)
    else:
        await services.limiter.check(rate.by_player if viewer else rate.by_address, spender)
    return viewer


async def _identify(request: Request[Any, Any, Any], *, required: bool) -> Caller | None:
    header = request.headers.get("authorization", "").strip()
    if not header and not required:
        return None
    scheme, _, token = header.partition(" ")
    if scheme.lower() != "bearer":
        raise UnauthorizedError(
            "Send the header `Authorization: Bearer <token>`; POST /api/v1/players gives a token"
        )
    return await services_of(request).tokens.identify(token)
