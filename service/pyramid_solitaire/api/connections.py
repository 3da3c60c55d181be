"""The client's address, the public origin and the services, for a request or a socket."""

from typing import Any

from litestar.connection import ASGIConnection

from pyramid_solitaire.api.limits import network_of
from pyramid_solitaire.api.services import Services

Connection = ASGIConnection[Any, Any, Any, Any]


def services_of(connection: Connection) -> Services:
    services: Services = connection.app.state.services
    return services


def address_of(connection: Connection) -> str:
    return network_of(connection.client.host) if connection.client else "local"


def origin_of(connection: Connection) -> str:
    if public_url := services_of(connection).settings.public_url:
        return public_url.rstrip("/")
    scheme = "https" if connection.scope["scheme"] in ("https", "wss") else "http"
    return f"{scheme}://{connection.headers.get('host', 'localhost')}"
