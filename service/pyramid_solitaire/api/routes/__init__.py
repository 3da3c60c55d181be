"""The REST routes. Each module is a section of the API reference. All its handlers are served."""

from collections.abc import Iterable
from copy import copy
from types import ModuleType
from typing import TypeVar

from litestar.handlers import HTTPRouteHandler

from pyramid_solitaire.api.route import Route
from pyramid_solitaire.api.routes import (
    admin,
    apps,
    clubs,
    deals,
    events,
    friends,
    games,
    hosting,
    leaderboards,
    passkeys,
    pictures,
    players,
    profiles,
    races,
)

Handler = TypeVar("Handler", bound=HTTPRouteHandler)

BASE_PATH = "/api/v1"
SECTIONS = (
    players,
    apps,
    passkeys,
    games,
    deals,
    races,
    hosting,
    events,
    friends,
    clubs,
    leaderboards,
    profiles,
    pictures,
    admin,
)


def title_of(section: ModuleType) -> str:
    return section.__name__.rpartition(".")[2].title()


def handlers_in(module: ModuleType, handler_type: type[Handler]) -> list[Handler]:
    """Returns copies, because Litestar modifies a handler when an app registers it."""
    return [copy(each) for each in vars(module).values() if isinstance(each, handler_type)]


def routes_of(sections: Iterable[ModuleType]) -> list[Route]:
    routes = []
    for section in sections:
        for route in handlers_in(section, Route):
            route.tags = [title_of(section)]
            routes.append(route)
    return routes
