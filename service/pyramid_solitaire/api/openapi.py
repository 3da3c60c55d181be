"""The OpenAPI document: Litestar generates it from the routes, and we add what it omits."""

from collections.abc import Sequence
from importlib.resources import files
from types import ModuleType

import msgspec
from litestar import Litestar, Router
from litestar.di import Provide
from litestar.openapi import OpenAPIConfig
from litestar.openapi.spec import Components, SecurityScheme, Server, Tag

from pyramid_solitaire.api import retries
from pyramid_solitaire.api.catalogue import CATALOGUE, Catalogue
from pyramid_solitaire.api.guards import anyone, token_optional
from pyramid_solitaire.api.limits import Rate
from pyramid_solitaire.api.reference.error_examples import problem_examples, problems_as_markdown
from pyramid_solitaire.api.reference.responses import HEADERS, Responses
from pyramid_solitaire.api.reference.schemas import Json, Schemas
from pyramid_solitaire.api.route import Created, JsonOrCsv, Route
from pyramid_solitaire.api.routes import BASE_PATH, SECTIONS, routes_of, title_of
from pyramid_solitaire.api.sheets import CSV, sheet_of
from pyramid_solitaire.wire import errors

_TOKEN = SecurityScheme(
    "http", scheme="bearer", description="The `token` that `POST /api/v1/players` returns."
)
_IDEMPOTENCY_KEY = {
    "name": retries.HEADER,
    "in": "header",
    "description": "Makes a retry safe: for a day, the same key and body get the first answer. "
    f"Without a token, it needs {retries.MIN_ANONYMOUS_KEY_LENGTH} random characters or more.",
    "schema": {"type": "string", "maxLength": retries.MAX_KEY_LENGTH},
    "examples": {"default": {"value": "8e03978e-40d5-43e8-bc93-6894a57f9324", "x-disabled": True}},
}
_COMMON_ERRORS = [
    errors.InvalidRequestError,
    errors.RateLimitedError,
    errors.InternalError,
    errors.UnavailableError,
]


def openapi(
    catalogue: Catalogue = CATALOGUE, sections: Sequence[ModuleType] = SECTIONS, sub_path: str = ""
) -> Json:
    routes, schemas = routes_of(sections), Schemas(catalogue)
    introduction = (files(__package__) / "reference/rest.md").read_text("utf-8")
    config = OpenAPIConfig(
        title="Pyramid Solitaire",
        version="1",
        summary="Play, race and rank Pyramid solitaire over JSON.",
        description=introduction + problems_as_markdown(),
        servers=[Server(sub_path or "/", "The service that this document came from.")],
        tags=[Tag(title_of(section), section.__doc__) for section in sections],
        components=Components(security_schemes={"token": _TOKEN}),
    )
    for route in routes:  # Litestar wants a provider for each dependency, even only to document it.
        names = (name for name, each in route.arguments.items() if each.is_di_field)
        route.dependencies = {name: Provide(lambda: None, sync_to_thread=False) for name in names}
    # A separate app, because an `openapi_config` would give the real app routes under /schema.
    app = Litestar(
        [Router(BASE_PATH, route_handlers=routes)],
        openapi_config=config,
        logging_config=None,
    )
    document = app.openapi_schema.to_schema()
    responses = Responses(schemas)
    routes_by_id = {route.operation_id: route for route in routes}
    for operations in document["paths"].values():
        for operation in operations.values():
            route = routes_by_id[operation["operationId"]]
            _patch_request(operation, route, schemas)
            _patch_responses(operation, route, schemas, responses)
    document["components"] |= {
        # Both libraries name a schema after its class. Litestar's lose docstrings, formats,
        # patterns, `additionalProperties: false`, an enum's default and a second JSON type.
        "schemas": schemas.named,
        "responses": dict(sorted(responses.shared.items())),
        "examples": problem_examples(),
        "headers": HEADERS,
    }
    return document


def _patch_request(operation: Json, route: Route, schemas: Schemas) -> None:
    operation.setdefault("security", [])  # Litestar leaves out an empty list.
    operation["x-rate-limit"] = _rate_limit(route)
    if route.guard is not anyone:
        operation["x-scope"] = route.opt["scope"]
    # Litestar reads no `msgspec.Meta` on a parameter, and cannot spread a struct over a query.
    for parameter in operation.setdefault("parameters", []):
        about = schemas.of(route.arguments[parameter["name"]].raw)
        parameter |= {"description": about["description"], "example": about["examples"][0]}
    if route.is_create:
        operation["parameters"].append(_IDEMPOTENCY_KEY)
    fields = msgspec.structs.fields(route.form) if route.form else ()
    if "GET" in route.http_methods:
        operation["parameters"] += (_query_parameter(field, schemas) for field in fields)
    elif body := operation.get("requestBody"):
        body["content"]["application/json"]["schema"] = schemas.of(route.form)
        # Litestar marks every body as required.
        body["required"] = any(field.required for field in fields)
        if route.example_body is not None:
            body["content"]["application/json"]["example"] = route.example_body


def _patch_responses(operation: Json, route: Route, schemas: Schemas, responses: Responses) -> None:
    status, answer = str(route.status_code), route.parsed_return_field
    success = operation["responses"][status]
    may_exist = answer.is_subclass_of(Created)
    if (kind := answer.inner_types[0] if answer.inner_types else answer).is_subclass_of(
        msgspec.Struct
    ):
        success["description"] = kind.annotation.__doc__
        success["content"]["application/json"]["schema"] = schemas.of(kind.annotation)
    elif not route.response_description:
        success["description"] = "Done."
    # Litestar has no option for links, and drops the nulls from an example.
    if route.links:
        success["links"] = route.links
    if route.example is not None:
        success["content"]["application/json"]["example"] = msgspec.to_builtins(route.example)
    if answer.is_subclass_of(JsonOrCsv):
        success["content"][CSV] = {
            "schema": {"type": "string"},
            "example": sheet_of(route.example).as_csv().decode("utf-8-sig"),
        }
    if picture := success.get("content", {}).get("image/png"):
        picture["schema"]["format"] = "binary"  # Litestar describes bytes as text.
    refusals = [*_COMMON_ERRORS, *route.refusals, *[errors.KeyReusedError] * route.is_create]
    if route.guard is not anyone:
        refusals.append(errors.UnauthorizedError)
        refusals += [errors.ForbiddenError] * (route.opt["scope"] != "read")
        refusals += [errors.BannedError] * (not route.opt["despite_ban"])
    if "GET" not in route.http_methods:
        refusals.append(errors.TooLargeError)
    # Replaces Litestar's error responses, which are not RFC 9457 problems.
    operation["responses"] = {
        **({"200": success | {"description": "It already existed."}} if may_exist else {}),
        status: success,
        **responses.for_errors(refusals),
    }


def _query_parameter(field: msgspec.structs.FieldInfo, schemas: Schemas) -> Json:
    """A query string has no nulls or JSON types, so only the field's first type is kept."""
    schema = schemas.of(field.type)
    schema |= schema.pop("anyOf", [{}])[0]
    if isinstance(schema.get("type"), list):
        schema["type"] = schema["type"][0]
    if not field.required and field.default is not None:
        schema["default"] = field.default
    parameter = {"name": field.name, "in": "query", "description": schema.pop("description")}
    if field.required:
        parameter["required"] = True
    elif (example := schema.pop("examples", [schema.get("default")])[0]) is not None:
        # Unless it is disabled, /docs sends every example and default, and some exclude each other.
        parameter["examples"] = {"default": {"value": example, "x-disabled": True}}
    return parameter | {"schema": schema}


def _rate_limit(route: Route) -> Json:
    rate = route.opt["rate"]
    by_player, by_address, counts_both = rate if isinstance(rate, Rate) else Rate(rate, rate)
    counts_address = counts_both or route.guard in (anyone, token_optional)
    return {
        "name": by_player.name,
        "seconds": by_player.seconds,
        **({} if route.guard is anyone else {"by_player": by_player.uses}),
        **({"by_address": by_address.uses} if counts_address else {}),
    }
