"""The dependencies that a handler can declare, besides `data` and its path parameters."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, TypeAlias, TypeVar

from litestar import Request
from litestar.di import NamedDependency, Provide
from litestar.exceptions import ImproperlyConfiguredException
from litestar.params import SkipValidation

from pyramid_solitaire.api.connections import origin_of
from pyramid_solitaire.api.downloads import Downloads
from pyramid_solitaire.api.request import LenientRequest
from pyramid_solitaire.api.route import Route
from pyramid_solitaire.players.tokens import Caller
from pyramid_solitaire.wire.fields import Form

T = TypeVar("T")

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


def _me(request: Request[Caller, Any, Any]) -> Caller:
    return request.user


def _viewer_id(request: Request[Caller | None, Any, Any]) -> str | None:
    return request.user.id if request.user else None


def _origin(request: Request[Any, Any, Any]) -> str:
    return origin_of(request)


def _params(request: LenientRequest) -> Form:
    return request.parsed


def _downloads(request: Request[Caller | None, Any, Any]) -> Downloads:
    return Downloads(request)


_REQUEST_PROVIDERS: dict[str, Callable[..., object]] = {
    "me": _me,
    "viewer_id": _viewer_id,
    "origin": _origin,
    "params": _params,
    "downloads": _downloads,
}


def check_services(routes: Iterable[Route], services: object) -> None:
    """Litestar injects by name, which mypy cannot check, so each worker checks at start-up."""
    for route in routes:
        for name in _dependency_names(route) - _REQUEST_PROVIDERS.keys():
            expected = route.arguments[name].annotation
            if not isinstance(getattr(services, name, None), expected):
                raise ImproperlyConfiguredException(
                    f"The services have no {expected.__name__} named {name}"
                )


def provide(routes: Iterable[Route], services: Callable[[], object]) -> None:
    """Registers on each route only the dependencies that it declares.

    Litestar compares every pair of a route's dependencies, so app-wide ones slow the start-up.
    """

    @cache
    def provider(name: str) -> Provide:
        function = _REQUEST_PROVIDERS.get(name) or (lambda: getattr(services(), name))
        return Provide(function, sync_to_thread=False)

    for route in routes:
        route.dependencies = {name: provider(name) for name in _dependency_names(route)}


def _dependency_names(route: Route) -> set[str]:
    return {each.name for each in route.arguments.values() if each.is_di_field}
