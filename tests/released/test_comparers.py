"""Each check is seen to fail on a doctored copy of 1.0's records, and to let additions pass."""

from functools import reduce

import pytest

from tests.released.documents import lost_from_asyncapi, lost_from_openapi
from tests.released.names import lost_from_names
from tests.released.releases import Release
from tests.released.schemas import resolved

FIRST = Release("1.0")
RECORDS = {name: FIRST.read(name) for name in ("openapi", "asyncapi", "names")}
COMPARERS = {"openapi": lost_from_openapi, "asyncapi": lost_from_asyncapi, "names": lost_from_names}
GONE = object()
TEXT, NULL = {"type": "string"}, {"type": "null"}
BEARER = {"token": []}

SCHEMAS = "components>schemas"
DEAL = "paths>/api/v1/games>post"
BOARD = "paths>/api/v1/leaderboards/{passes}>get"
SOLVE = "python pyramid_solitaire.solver.solve"
CREATE = "python pyramid_client.Client.games.create"
EXPORTED = "python pyramid_solitaire.wire.ExportedGame"
SERVE = "command pyramid-solitaire serve"
SETTINGS = "setting Settings>schema>properties"


def field(name):
    return f"{SCHEMAS}>{name.replace('.', '>properties>')}"


def plus(*more):
    return lambda items: [*items, *more]


def first(item):
    return lambda items: [item, *items]


def parameter(kind="keyword-only", **facts):
    return {"name": "extra", "kind": kind, **facts}


def losses(record, path, change):
    """`>` splits the steps of `path`. `change` is a value, a function of the old one, or GONE."""
    doctored = FIRST.read(record)

    def key(node, step):
        return int(step) if isinstance(node, list) else step

    *steps, last = path.split(">")
    parent = reduce(lambda node, step: node[key(node, step)], steps, doctored)
    if change is GONE:
        del parent[key(parent, last)]
    else:
        parent[key(parent, last)] = (
            change(parent[key(parent, last)]) if callable(change) else change
        )
    assert doctored != RECORDS[record]
    return COMPARERS[record](RECORDS[record], doctored)


NARROWED = {
    "openapi": [
        (f"{SCHEMAS}>NewGame>required", ["seed"], "seed: is now required"),
        (field("NewGame.seed"), GONE, "seed: is gone"),
        (field("NewGame.kind>enum"), ["practice", "ranked"], "kind: lost 'daily'"),
        (field("NewGame.kind>default"), "ranked", "the default was 'practice' and is 'ranked'"),
        (field("NewGame.passes>default"), GONE, "the default was '3' and is None"),
        (field("NewGame.seed"), {"oneOf": [TEXT, NULL]}, "seed: no longer takes integer"),
        (field("NewPlayer.name"), TEXT, "name: no longer takes null"),
        (field("NewGame.deck>anyOf>0>items"), {"type": "integer"}, "deck[]: no longer takes str"),
        (field("NewRace.max_players>maximum"), 99, "maximum was 100 and is 99"),
        (field("NewRace.max_players>exclusiveMinimum"), 2, "minimum was 2 and is 3"),
        (field("NewMove.move>maxLength"), 5, "maxLength was inf and is 5"),
        (field("NewMove.move>pattern"), "^d", "must now meet the pattern"),
        (field("NewMove.move>enum"), ["draw"], "now takes only ['draw']"),
        (field("Game.stuck"), GONE, "stuck: is gone"),
        (field("Racer.rank"), GONE, "items[].players[].rank: is gone"),
        (f"{SCHEMAS}>Player>required", ["id", "name"], "bot: may now be missing"),
        (field("Race.host_id"), {"type": ["string", "null"]}, "host_id: can now be null"),
        (field("Race.seed"), NULL, "seed: is now always null"),
        (field("Game.moves"), {"type": "number"}, "moves: can now be number"),
        (field("Game.moves"), {}, "moves: can now be string"),
        (field("Game.status>enum"), plus("paused"), "status: can now be 'paused'"),
        (field("Race.start>enum"), plus("relay"), "start: can now be 'relay'"),
        (field("Race.status>enum"), ["lobby"], "status: lost 'running'"),
        (field("Race.status"), TEXT, "status: is no longer a closed set"),
        (field("Game.started_at>format"), GONE, "no longer has the format date-time"),
        ("paths>/api/v1/me>patch", GONE, "operation PATCH /api/v1/me: is gone"),
        (f"{DEAL}>operationId", "deal", "is no longer called create_game"),
        (f"{DEAL}>responses>200", GONE, "games 200: is gone"),
        (f"{DEAL}>responses>201>content", {}, "201 application/json: is gone"),
        (f"{DEAL}>requestBody>required", True, "body: is now required"),
        (f"{DEAL}>requestBody", GONE, "body application/json: is gone"),
        (f"{BOARD}>security", [BEARER], "now needs a token"),
        (f"{BOARD}>parameters>1", GONE, "query limit: is gone"),
        (f"{BOARD}>parameters>1>required", True, "query limit: is now required"),
        (f"{BOARD}>parameters>1>schema>default", 20, "the default was 50 and is 20"),
        (f"{BOARD}>parameters", plus({"name": "x", "in": "query", "required": True}), "x: is now"),
        ("components>securitySchemes>token>scheme", "basic", "now needs other credentials"),
        ("components>responses>RateLimited>headers", GONE, "429 retry-after: is gone"),
        ("components>examples>race_full", GONE, "race_full with status 409: is gone"),
        ("components>examples>not_host>value>status", 409, "not_host with status 403: is gone"),
    ],
    "asyncapi": [
        ("operations>unwatch", GONE, "operation unwatch: is gone"),
        ("operations>watch>reply>messages>1", GONE, "watch gives race: is gone"),
        ("operations>push_game>action", "receive", "push_game gives game: is gone"),
        ("channels>socket>address", "/ws", "/api/v1/ws hello takes hello: is gone"),
        ("channels>socket>x-close-codes>4401", GONE, "close code 4401: is gone"),
        (f"{SCHEMAS}>HelloMessage>required", plus("token"), "token: is now required"),
        (field("PingMessage.id"), TEXT, "id: no longer takes integer"),
        (field("PongMessage.server_time"), GONE, "server_time: is gone"),
        (field("Racer.status>enum"), plus("away"), "race.players[].status: can now be"),
    ],
    "names": [
        (SOLVE, GONE, "solve: is gone"),
        (f"{SOLVE}>parameters>1", GONE, "solve(budget): is gone"),
        (f"{SOLVE}>parameters>0>name", "start", "solve(position): is gone"),
        (f"{SOLVE}>parameters>1>kind", "keyword-only", "(budget): is now keyword-only"),
        (f"{SOLVE}>parameters>1>default", "1", "(budget): the default was"),
        (f"{SOLVE}>parameters>1>default", GONE, "(budget): the default was"),
        (f"{SOLVE}>parameters", lambda items: items[::-1], "are in another order"),
        (f"{SOLVE}>parameters", plus(parameter()), "(extra): is new and has no default"),
        (f"{SOLVE}>parameters", GONE, "solve: parameters was"),
        (f"{SOLVE}>awaited", True, "awaited was False and is True"),
        (f"{CREATE}>parameters", first(parameter(default="1")), "(extra): is new and not last"),
        ("python pyramid_client.Client>parameters>4", GONE, "(variadic keyword): is gone"),
        ("python pyramid_client.GameOverError>bases", ["Exception"], "lost 'ConflictError'"),
        ("python pyramid_solitaire.rules.Position.legal_moves", GONE, "legal_moves: is gone"),
        ("python pyramid_solitaire.rules.Reason.COVERED>value", "'under'", "value was 'covered'"),
        ("python pyramid_solitaire.wire.errors.RaceFullError.code>value", "'x'", "'race_full'"),
        ("command pyramid-solitaire players mark-bot", GONE, "mark-bot: is gone"),
        ("command pyramid-play --seed", GONE, "--seed: is gone"),
        ("command pyramid-solitaire solve --passes>default", "1", "default was 3 and is 1"),
        (f"{SERVE}>needs", ["--port"], "now needs --port"),
        (f"{SERVE} --rate-limits>takes", 0, "takes was 1 and is 0"),
        (f"{SERVE} --host>choices", ["localhost"], "now takes only"),
        (f"{SETTINGS}>deal_stock", GONE, "deal_stock: is gone"),
        (f"{SETTINGS}>port>default", 80, "the default was 8000 and is 80"),
        (f"{SETTINGS}>database_connections>minimum", 3, "minimum was 2 and is 3"),
        ("setting PYRAMID_CACHE_DIR", GONE, "PYRAMID_CACHE_DIR: is gone"),
        ("metric pyramid_sockets>type", "counter", "type was gauge and is counter"),
        ("metric pyramid_games_ended>labels", ["kind"], "lost 'end_reason'"),
        ("make soak", GONE, "make soak: is gone"),
        ("address /replay/:id", GONE, "/replay/:id: is gone"),
        ("storage pyramid.token", GONE, "pyramid.token: is gone"),
    ],
}

HARMLESS = {
    "openapi": [
        ("paths>/api/v1/clubs", {"get": {"operationId": "list_clubs", "responses": {}}}),
        (f"{DEAL}>responses>403", {"description": "Banned."}),
        (f"{DEAL}>security", [{}, BEARER]),
        (f"{BOARD}>parameters", plus({"name": "club", "in": "query", "schema": TEXT})),
        (f"{BOARD}>parameters>3>schema>enum", GONE),
        (field("NewGame.variant"), TEXT),
        (field("NewGame.kind>enum"), plus("puzzle")),
        (field("NewGame.seed"), {"type": ["null", "number", "string"]}),
        (field("NewRace.max_players>maximum"), 200),
        (field("NewRace.max_players"), {"type": "integer", "exclusiveMinimum": 1, "default": 16}),
        (f"{SCHEMAS}>NewMove>required", ["move"]),
        (field("Game.variant"), TEXT),
        (field("Game.seed"), TEXT),
        (field("Race.start"), {"oneOf": [{"const": "together"}, {"const": "anytime"}]}),
        (field("Race.passes"), lambda reference: {"allOf": [reference]}),
        (f"{SCHEMAS}>Problem>required", plus("field")),
    ],
    "asyncapi": [
        ("channels>socket>x-close-codes>4403", "Banned."),
        (field("HelloMessage.client"), TEXT),
        (field("PongMessage.type"), {"const": "pong"}),
    ],
    "names": [
        ("python pyramid_solitaire.rules.Variant", {}),
        (f"{SOLVE}>parameters", plus(parameter(default="None"))),
        (f"{SOLVE}>parameters>0>default", "None"),
        (f"{CREATE}>parameters>1>kind", "positional or keyword"),
        (f"{EXPORTED}>parameters", first(parameter(default="None", inherited=True))),
        ("python pyramid_client.Client>parameters>4>name", "options"),
        (f"{SETTINGS}>log_level>enum", plus("trace")),
        ("metric pyramid_games_ended>labels", plus("passes")),
    ],
}


def cases(table):
    return [
        pytest.param(record, *case, id=f"{record} {case[0]}")
        for record, listed in table.items()
        for case in listed
    ]


@pytest.mark.parametrize(("record", "path", "change", "complaint"), cases(NARROWED))
def test_a_removal_or_a_narrowing_is_named(record, path, change, complaint):
    assert complaint in "\n".join(losses(record, path, change))


@pytest.mark.parametrize(("record", "path", "change"), cases(HARMLESS))
def test_an_addition_or_another_spelling_passes(record, path, change):
    assert losses(record, path, change) == []


def respelt(document, node):
    """With every `$ref` inlined, `oneOf` for `anyOf`, lists reversed and other wording."""
    if isinstance(node, list):
        return [respelt(document, item) for item in reversed(node)]
    if not isinstance(node, dict):
        return node
    return {
        "oneOf" if key == "anyOf" else key: "…"
        if key == "description"
        else respelt(document, value)
        for key, value in resolved(document, node).items()
    }


@pytest.mark.parametrize("record", ["openapi", "asyncapi"])
def test_a_document_that_is_spelt_otherwise_passes_until_a_schema_loses_its_name(record):
    document = FIRST.read(record)
    other = respelt(document, document)
    assert COMPARERS[record](document, other) == COMPARERS[record](other, document) == []
    del other["components"]["schemas"]["Racer"]
    assert COMPARERS[record](document, other) == ["schema Racer: is gone"]


def test_a_token_that_the_whole_document_asks_for_counts_for_an_operation():
    document = FIRST.read("openapi") | {"security": [BEARER]}
    del document["paths"]["/api/v1/players"]["post"]["security"]
    lost = lost_from_openapi(FIRST.read("openapi"), document)
    assert lost == ["POST /api/v1/players: now needs a token"]


def test_a_request_that_took_any_fields_must_go_on_taking_them():
    lenient = FIRST.read("openapi")
    del lenient["components"]["schemas"]["Readiness"]["additionalProperties"]
    (loss,) = lost_from_openapi(lenient, FIRST.read("openapi"))
    assert loss.endswith("now refuses other fields")


def test_a_loss_is_found_behind_two_alternatives_that_share_it():
    doctored = FIRST.read("openapi")
    schemas = doctored["components"]["schemas"]
    schemas["Daily"] = {"oneOf": [schemas["Daily"]] * 2}
    schemas["Passes"]["enum"].append("2")
    released = FIRST.read("openapi")
    released["paths"] = {"/api/v1/daily/{passes}": released["paths"]["/api/v1/daily/{passes}"]}
    (loss,) = lost_from_openapi(released, doctored)
    assert loss.endswith("passes: can now be '2'")


def test_a_flag_may_gain_choices_but_not_lose_one():
    few, many = {"--as": {"choices": ["json"]}}, {"--as": {"choices": ["json", "text"]}}
    assert lost_from_names(few, many) == []
    assert lost_from_names(many, few) == ["--as: lost 'text'"]
