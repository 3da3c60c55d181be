"""Lets each address begin one request at a time, so that a burst from one delays only itself."""

from litestar.connection import ASGIConnection
from litestar.types import ASGIApp, Receive, Scope, Send

from pyramid_solitaire.api.connections import Connection, address_of, services_of


def paced(app: ASGIApp) -> ASGIApp:
    async def in_turn(scope: Scope, receive: Receive, send: Send) -> None:
        connection: Connection = ASGIConnection(scope)
        await services_of(connection).limiter.take_turn(address_of(connection))
        await app(scope, receive, send)

    return in_turn
