"""Who may call a route, and how often. A guard sets `scope["user"]` to the caller or None."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeAlias

from litestar.handlers import BaseRouteHandler

from pyramid_solitaire.api.connections import Connection, address_of, services_of
from pyramid_solitaire.api.limits import REQUESTS, UNSEEN_TOKENS, Rate
from pyramid_solitaire.infra.ids import OPERATOR_TOKEN_PREFIX
from pyramid_solitaire.infra.redis.token_buckets import Limit
from pyramid_solitaire.players.tokens import banned_error
from pyramid_solitaire.wire.errors import UnauthorizedError

Guard: TypeAlias = Callable[[Connection, BaseRouteHandler], Awaitable[None]]


async def anyone(connection: Connection, route: BaseRouteHandler) -> None:
    """Ignores any token."""
    connection.scope["user"] = None
    await _charge(connection, route, None)


async def token_optional(connection: Connection, route: BaseRouteHandler) -> None:
    """Works without a token, but refuses a bad one."""
    header = connection.headers.get("authorization", "").strip()
    await (token_required if header else anyone)(connection, route)


async def token_required(connection: Connection, route: BaseRouteHandler) -> None:
    services, address = services_of(connection), address_of(connection)
    if not (token := bearer_token(connection)):
        await services.limiter.check(REQUESTS.by_address, address)
        raise UnauthorizedError(
            "Send the header `Authorization: Bearer <token>`; POST /api/v1/players gives a token"
        )
    charge = partial(_charge, connection, route)
    caller = connection.scope["user"] = await services.authenticator.identify(
        token, address, charge
    )
    caller.require(route.opt["scope"])
    if caller.banned and not route.opt["despite_ban"]:
        raise banned_error()


async def operator_required(connection: Connection, route: BaseRouteHandler) -> None:
    """The caller is a `wire.OperatorGrant`, and not a player."""
    services, address = services_of(connection), address_of(connection)
    if not (token := bearer_token(connection)):
        await services.limiter.check(REQUESTS.by_address, address)
        raise UnauthorizedError(
            "Send the header `Authorization: Bearer <token>`; `operators grant` leads to a token"
        )
    if not token.startswith(OPERATOR_TOKEN_PREFIX):
        await token_required(connection, route)  # Refuses a player's token, and says why.
    services.limiter.check_local(UNSEEN_TOKENS, address)
    grant = connection.scope["user"] = await services.operator_access.identify(token)
    await _charge(connection, route, grant.id)


def bearer_token(connection: Connection) -> str:
    """Empty if there is none."""
    scheme, _, token = connection.headers.get("authorization", "").strip().partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


async def _charge(connection: Connection, route: BaseRouteHandler, player_id: str | None) -> None:
    """A route's `rate` is a `Rate` shared by all workers, or a `Limit` counted per worker."""
    limiter = services_of(connection).limiter
    rate: Rate | Limit = route.opt["rate"]
    key = player_id or address_of(connection)
    if isinstance(rate, Limit):
        limiter.check_local(rate, key)
    else:
        await limiter.check(rate.by_player if player_id else rate.by_address, key)
        if player_id and rate.counts_both:
            await limiter.check(rate.by_address, address_of(connection))


SECURITY: dict[Guard, list[dict[str, list[str]]]] = {
    anyone: [],
    token_optional: [{}, {"token": []}],
    token_required: [{"token": []}],
    operator_required: [{"token": []}],
}
"""Each guard's security requirement in OpenAPI."""
