"""The dependencies that a handler can declare, besides `data` and its path parameters."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, TypeAlias, TypeVar

from litestar import Request
from litestar.di import NamedDependency
from litestar.exceptions import ImproperlyConfiguredException
from litestar.params import SkipValidation

from pyramid_solitaire.api.connections import address_of, origin_of, services_of
from pyramid_solitaire.api.downloads import Downloads
from pyramid_solitaire.api.route import Route
from pyramid_solitaire.api.storage import Storage
from pyramid_solitaire.players.tokens import Caller

T = TypeVar("T")
Provider: TypeAlias = Callable[[Request[Any, Any, Any]], object]

Injected: TypeAlias = NamedDependency[SkipValidation[T]]
"""`lobbies: Injected[Lobbies]` is the attribute `lobbies` of the worker's `Services`."""
Query: TypeAlias = Injected[T]
"""`params: Query[wire.GameQuery]` is the query of a GET, parsed into that type."""
Me: TypeAlias = Injected[Caller]
"""`me: Me` is the caller of a route that needs a token."""
ViewerId: TypeAlias = Injected[str | None]
"""`viewer_id: ViewerId` is the caller's id, or None without a token."""
Origin: TypeAlias = Injected[str]
"""`origin: Origin` is the service's public URL, for building links."""
OwnOrigin: TypeAlias = Injected[str]
"""`own_origin: OwnOrigin` is the same, but never replaces localhost with a LAN address."""


def storage_of(request: Request[Any, Any, Any]) -> Storage:
    player_id = request.user.id if request.user else None
    return Storage(services_of(request).limiter, player_id, address_of(request))


_REQUEST_PROVIDERS: dict[str, Provider] = {
    "request": lambda request: request,
    "me": lambda request: request.user,
    "viewer_id": lambda request: request.user.id if request.user else None,
    "grant": lambda request: request.user,
    "operator": lambda request: replace(
        services_of(request).operator, name=request.user.name, grant_id=request.user.id
    ),
    "origin": origin_of,
    "own_origin": lambda request: origin_of(request, for_others=False),
    "downloads": Downloads,
    "storage": storage_of,
}


def provider_of(name: str) -> Provider:
    return _REQUEST_PROVIDERS.get(name) or (lambda request: getattr(services_of(request), name))


def check_services(routes: Iterable[Route], services: object) -> None:
    """Services are injected by name, which mypy cannot check, so each worker checks at start-up."""
    for route in routes:
        for name in route.injected - _REQUEST_PROVIDERS.keys():
            expected = route.arguments[name].annotation
            if not isinstance(getattr(services, name, None), expected):
                raise ImproperlyConfiguredException(
                    f"The services have no {expected.__name__} named {name}"
                )
