"""What a handler may ask for, beside `data` and its path's parameters."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias, TypeVar

from litestar import Request
from litestar.di import NamedDependency, Provide
from litestar.exceptions import ImproperlyConfiguredException
from litestar.params import SkipValidation

from pyramid_solitaire.api.calls import origin_of
from pyramid_solitaire.api.downloads import Downloads
from pyramid_solitaire.api.request import LenientRequest
from pyramid_solitaire.api.route import Route
from pyramid_solitaire.players.tokens import Caller
from pyramid_solitaire.wire.fields import Form

T = TypeVar("T")

Part: TypeAlias = NamedDependency[SkipValidation[T]]
"""`lobbies: Part[Lobbies]` is the part of the services that is named `lobbies`."""
Query: TypeAlias = Part[T]
"""`params: Query[wire.GameQuery]` is the query of a GET, read into that form."""
Me: TypeAlias = Part[Caller]
"""`me: Me` is the caller of a route that needs a token."""
ViewerId: TypeAlias = Part[str | None]
"""`viewer_id: ViewerId` is the caller's id, or None without a token."""
Origin: TypeAlias = Part[str]
"""`origin: Origin` is what links to this service begin with."""


def _me(request: Request[Caller, Any, Any]) -> Caller:
    return request.user


def _viewer_id(request: Request[Caller | None, Any, Any]) -> str | None:
    return request.user.id if request.user else None


def _origin(request: Request[Any, Any, Any]) -> str:
    return origin_of(request)


def _params(request: LenientRequest) -> Form:
    return request.sent


def _downloads(request: Request[Caller | None, Any, Any]) -> Downloads:
    return Downloads(request)


_OF_THE_REQUEST = {
    "me": _me,
    "viewer_id": _viewer_id,
    "origin": _origin,
    "params": _params,
    "downloads": _downloads,
}


def check_parts(routes: Iterable[Route], services: object) -> None:
    """Litestar injects by name, which mypy cannot check. So a worker checks it as it starts."""
    for route in routes:
        for name in _parts_for([route]):
            wanted = route.arguments[name].annotation
            if not isinstance(getattr(services, name, None), wanted):
                raise ImproperlyConfiguredException(
                    f"The services have no {wanted.__name__} named {name}"
                )


def _parts_for(routes: Iterable[Route]) -> set[str]:
    """The names of the parts that the handlers ask for."""
    return {name for route in routes for name in _asked_by(route)} - _OF_THE_REQUEST.keys()


def provide(routes: Sequence[Route], services: Callable[[], object]) -> None:
    """Gives each route just what it asks for. Litestar compares all that a route has in pairs."""

    def part(name: str) -> Callable[[], object]:
        return lambda: getattr(services(), name)

    givers: dict[str, Any] = {name: part(name) for name in _parts_for(routes)} | _OF_THE_REQUEST
    providers = {name: Provide(each, sync_to_thread=False) for name, each in givers.items()}
    for route in routes:
        route.dependencies = {name: providers[name] for name in _asked_by(route)}


def _asked_by(route: Route) -> list[str]:
    return [each.name for each in route.arguments.values() if each.is_di_field]
