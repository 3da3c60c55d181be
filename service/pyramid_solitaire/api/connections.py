"""The client's address, the public origin and the services, for a request or a socket."""

import re
from ipaddress import ip_address
from typing import Any

from litestar.connection import ASGIConnection

from pyramid_solitaire.api.limits import network_of
from pyramid_solitaire.api.services import Services
from pyramid_solitaire.infra.lan import reachable_lan_address

Connection = ASGIConnection[Any, Any, Any, Any]

_LOCAL_HOST = re.compile(r"(?:localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\])(?::(\d{1,5}))?")
_ALL_INTERFACES = ("0.0.0.0", "::", "[::]")
_PROXY_HEADERS = ("x-forwarded-", "forwarded", "via", "x-real-ip")


def services_of(connection: Connection) -> Services:
    services: Services = connection.app.state["services"]
    return services


def address_of(connection: Connection) -> str:
    client = connection.scope["client"]
    return network_of(client[0]) if client else "local"


def origin_of(connection: Connection, *, for_others: bool = True) -> str:
    """The base of links that others will open, or else of those for the caller's own machine."""
    if public_url := services_of(connection).settings.public_url:
        return public_url.rstrip("/")
    if for_others and (lan_origin := lan_origin_for(connection)):
        return lan_origin
    scheme = "https" if connection.scope["scheme"] in ("https", "wss") else "http"
    return f"{scheme}://{connection.headers.get('host', 'localhost')}"


def lan_origin_for(connection: Connection) -> str | None:
    """For a visitor on the server's own machine, whose loopback links would be no use to others."""
    settings = services_of(connection).settings
    if settings.host not in _ALL_INTERFACES or settings.public_url or settings.trusted_proxies:
        return None
    port = (connection.scope["server"] or ("", None))[1]
    address = _is_direct_and_local(connection, port) and reachable_lan_address()
    return f"http://{address}:{port}" if address else None


def _is_direct_and_local(connection: Connection, port: int | None) -> bool:
    """A proxy or a tunnel connects from loopback too, and its visitors must learn no address."""
    headers = connection.headers
    host = _LOCAL_HOST.fullmatch(headers.get("host", ""))
    return bool(
        host
        and int(host[1] or 80) == port
        and connection.client
        and ip_address(connection.client.host.removeprefix("::ffff:")).is_loopback
        and connection.scope.get("http_version") != "1.0"  # What nginx speaks unless told not to.
        and not any(name.startswith(_PROXY_HEADERS) for name in headers)
        and headers.get("origin") in (None, f"http://{host[0]}")
    )
