"""A route is its wire types and its handler: this module is a section of the API, and has three."""

import sys
from contextlib import nullcontext
from types import SimpleNamespace
from typing import Annotated, Literal

import pytest
from litestar.exceptions import ImproperlyConfiguredException
from litestar.params import JSONBody
from litestar.testing import TestClient
from msgspec import Struct
from openapi_spec_validator import OpenAPIV31SpecValidator

from pyramid_solitaire import wire
from pyramid_solitaire.api.app import build_app
from pyramid_solitaire.api.catalogue import CATALOGUE
from pyramid_solitaire.api.dependencies import Injected, Me, Query
from pyramid_solitaire.api.guards import anyone, token_optional
from pyramid_solitaire.api.limits import Rate
from pyramid_solitaire.api.route import get, links, put
from pyramid_solitaire.api.routes import SECTIONS
from pyramid_solitaire.api.routes.paths import PassMode
from pyramid_solitaire.infra.clock import ServiceClock
from pyramid_solitaire.infra.redis.token_buckets import Limit
from pyramid_solitaire.rules import Passes
from pyramid_solitaire.wire.errors import RaceFullError
from pyramid_solitaire.wire.fields import Form, Kind, MoveInput, about, one_of
from tests.support.guest import checked
from tests.support.stage import staged

TABLES = Rate(Limit("tables", 5, seconds=60), Limit("tables", 5, seconds=60))


class NewTable(Form, kw_only=True):
    """Who is coming, and for what."""

    players: Annotated[int, about("Seats.", ge=2)]
    kind: Annotated[str, about("The kind of game."), one_of("requestable_kinds")] = "practice"
    cloth: Annotated[Literal["green", "red"], about("Its colour.")] = "green"
    opening: Annotated[list[MoveInput] | None, about("Moves to begin with.")] = None


class Table(Struct):
    """A table that is laid."""

    host: Annotated[str, about("The caller's name.")]
    passes: Passes
    kind: Kind
    laid: Annotated[str, about("What was asked for, and when.")]


@put(
    "/tables/{passes:str}",
    rate=TABLES,
    refusals=[RaceFullError],
    links=links("lay_table", passes="/passes"),
    example_body={"players": 4},
    example=Table("Amber Ibis", Passes.THREE, "practice", "4 green None 2027"),
)
async def lay_table(
    me: Me, passes: PassMode, data: JSONBody[NewTable], clock: Injected[ServiceClock]
) -> Table:
    """Lay a table.

    Bring your own cards.
    """
    laid = f"{data.players} {data.cloth} {data.opening} {clock().year}"
    return Table(me.name, passes, data.kind, laid)


@get("/tables/board", guard=token_optional)
async def name_board(params: Query[wire.BoardQuery]) -> wire.Leaderboard:
    """Read a board that nobody is on."""
    return wire.Leaderboard(Passes.THREE, params.board, [], None, 0, None)


@get("/tables/picture", guard=anyone, media_type="image/png", response_description="A picture.")
async def draw_table() -> bytes:
    """See a table."""
    return b"\x89PNG"


def choices():
    usual = CATALOGUE.choices()
    return usual | {
        "kinds": {**usual["kinds"], "blitz": "One minute."},
        "requestable_kinds": {**usual["requestable_kinds"], "blitz": "One minute."},
        "boards": {**usual["boards"], "slowest": "The longest win."},
    }


@pytest.fixture(scope="module")
def stage():
    """The first worker is the usual one. The second has this module's routes and choices."""
    catalogue, sections = SimpleNamespace(choices=choices), (*SECTIONS, sys.modules[__name__])
    with staged(rate_limits=True) as stage, pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            "tests.support.stage.build_app",
            lambda open_services, *_, **__: build_app(open_services, catalogue, sections),
        )
        stage.add_worker()
        yield stage


@pytest.fixture
def guest(stage):
    return stage.guest("Guest").on(stage.workers[1])


@pytest.fixture(scope="module")
def document(stage):
    return stage.nobody.on(stage.workers[1]).get("/openapi.json")


def lay(guest, expect=200, /, **form):
    return checked(guest.request("PUT", "/tables/Unlimited", json=form), expect)


def test_it_is_served_and_each_field_is_read_as_its_type_says(guest):
    assert lay(guest, players=4, cloth=" RED ", opening=["10h 3c"]) == {
        "host": "Guest",
        "passes": "unlimited",
        "kind": "practice",
        "laid": "4 red ['3C+TH'] 2027",
    }
    refused = lay(guest, "invalid_request", players=1)
    assert refused["detail"] == "players: it has to be a whole number of at least 2"
    assert lay(guest, "invalid_request", players=2, opening=["flip"])["field"] == "opening"
    picture = guest.request("GET", "/tables/picture")
    assert (picture.headers["content-type"], picture.content) == ("image/png", b"\x89PNG")


def test_the_token_is_checked_first_then_the_rate_and_then_the_input(stage, guest):
    lay(stage.nobody.on(guest.worker), "unauthorized", players="many")
    for _ in range(TABLES.by_player.uses):
        lay(guest, "invalid_request", players="many")
    assert "5 tables a minute" in lay(guest, "rate_limited", players="many")["detail"]


def test_a_bad_token_is_refused_unless_the_route_is_for_anyone(stage, guest):
    nobody, bad = stage.nobody.on(guest.worker), {"Authorization": "Bearer wrong"}
    nobody.get("/tables/board")
    checked(nobody.request("GET", "/tables/board", bad), "unauthorized")
    assert nobody.request("GET", "/tables/picture", bad).status_code == 200


def test_it_is_in_the_document(document):
    OpenAPIV31SpecValidator(document).validate()
    operation = document["paths"]["/api/v1/tables/{passes}"]["put"]
    assert (operation["operationId"], operation["summary"]) == ("lay_table", "Lay a table")
    assert operation["security"] == [{"token": []}]
    assert operation["x-rate-limit"] == {"name": "tables", "seconds": 60, "by_player": 5}
    assert operation["parameters"][0]["description"] == "The pass mode."
    assert operation["requestBody"]["content"]["application/json"]["example"] == {"players": 4}
    assert list(operation["responses"]) == [
        "200",
        "400",
        "401",
        "403",
        "409",
        "413",
        "429",
        "500",
        "503",
    ]
    assert list(operation["responses"]["200"]["links"]) == ["lay_table"]
    players = document["components"]["schemas"]["NewTable"]["properties"]["players"]
    assert players == {"description": "Seats.", "type": "integer", "minimum": 2}
    picture = document["paths"]["/api/v1/tables/picture"]["get"]["responses"]["200"]
    assert (picture["description"], list(picture["content"])) == ("A picture.", ["image/png"])
    assert operation["description"] == "Bring your own cards."


def test_a_catalogues_kinds_and_boards_are_accepted_by_its_app_alone(stage, guest):
    assert lay(guest, players=2, kind="Blitz")["kind"] == "blitz"
    assert guest.get("/tables/board", board="SLOWEST")["board"] == "slowest"
    assert guest.get("/me/games", kind="blitz")["items"] == []
    refused = guest.post("/games", "invalid_request", kind="race")
    assert refused["detail"] == "kind: 'race' is not one of blitz, daily, practice, ranked"
    usual = guest.on(stage.workers[0])
    assert usual.post("/games", "invalid_request", kind="blitz")["field"] == "kind"
    assert usual.get("/leaderboards/3", "invalid_request", board="slowest")["field"] == "board"


def test_a_catalogues_kinds_and_boards_are_in_its_apps_documents_alone(stage, document):
    schemas = document["components"]["schemas"]
    assert "blitz" in schemas["NewGame"]["properties"]["kind"]["allOf"][0]["enum"]
    for name, field, value in (("Game", "kind", "blitz"), ("Leaderboard", "board", "slowest")):
        answered = schemas[name]["properties"][field]
        assert value in answered["examples"]
        assert "enum" not in answered
    usual, own = (
        worker.http.get(f"{worker.url}/api/v1/openapi.json").text for worker in stage.workers
    )
    assert "`slowest`: The longest win." in own
    assert "slowest" not in usual


def test_a_handler_that_asks_for_a_missing_service_stops_the_start():
    app = build_app(lambda: nullcontext(SimpleNamespace()), sections=[sys.modules[__name__]])
    missing = pytest.RaisesExc(ImproperlyConfiguredException, match="named clock")
    with pytest.RaisesGroup(missing, flatten_subgroups=True), TestClient(app):
        pass


def test_a_handler_cannot_take_me_without_requiring_a_token():
    async def greet(me: Me) -> str:
        return me.name

    with pytest.raises(ImproperlyConfiguredException, match="has to require a token"):
        get("/greeting", guard=token_optional)(greet)
