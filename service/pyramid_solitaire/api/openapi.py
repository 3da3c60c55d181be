"""The OpenAPI document: Litestar generates it from the routes, and this adds what it drops."""

from collections.abc import Sequence
from enum import Enum
from importlib.resources import files
from types import ModuleType
from typing import Any

import msgspec
from litestar import Litestar, Router
from litestar.openapi import OpenAPIConfig
from litestar.openapi.spec import Components, SecurityScheme, Server, Tag
from litestar.plugins import OpenAPISchemaPlugin
from litestar.typing import FieldDefinition

from pyramid_solitaire.api.catalogue import CATALOGUE, Catalogue
from pyramid_solitaire.api.dependencies import provide
from pyramid_solitaire.api.guards import anyone, token_required
from pyramid_solitaire.api.limits import Rate
from pyramid_solitaire.api.reference.refusals import problem_examples
from pyramid_solitaire.api.reference.responses import HEADERS, Responses
from pyramid_solitaire.api.reference.schemas import Json, Schemas
from pyramid_solitaire.api.route import Created, OrTable, Route
from pyramid_solitaire.api.routes import BASE_PATH, SECTIONS, routes_of, title_of
from pyramid_solitaire.api.sheets import CSV, sheet_of
from pyramid_solitaire.wire import errors

_TOKEN = SecurityScheme(
    "http", scheme="bearer", description="The `token` that `POST /api/v1/players` answers."
)
_ALWAYS = [
    errors.InvalidRequestError,
    errors.RateLimitedError,
    errors.InternalError,
    errors.UnavailableError,
]


def openapi(
    catalogue: Catalogue = CATALOGUE, sections: Sequence[ModuleType] = SECTIONS, sub_path: str = ""
) -> Json:
    routes, schemas = routes_of(sections), Schemas(catalogue)
    config = OpenAPIConfig(
        title="Pyramid Solitaire",
        version="1",
        summary="Play, race and rank Pyramid solitaire over JSON.",
        description=(files(__package__) / "reference/rest.md").read_text("utf-8"),
        servers=[Server(sub_path or "/", "The service that this document came from.")],
        tags=[Tag(title_of(section), section.__doc__) for section in sections],
        components=Components(security_schemes={"token": _TOKEN}),
    )
    provide(routes, object)
    # An app that serves nobody: given a config, the real one would gain pages under /schema.
    app = Litestar(
        [Router(BASE_PATH, route_handlers=routes)],
        openapi_config=config,
        plugins=[_WireTypes(schemas)],
        logging_config=None,
    )
    document = app.openapi_schema.to_schema()
    responses = Responses(schemas)
    # Litestar orders a path's methods in its own way, and the /docs page wants the handlers' order.
    unpatched = {
        operation["operationId"]: (path, method, operation)
        for path, operations in document.pop("paths").items()
        for method, operation in operations.items()
    }
    for route in routes:
        path, method, operation = unpatched[route.operation_id]
        _patch_request(operation, route, schemas)
        _patch_responses(operation, route, responses)
        document.setdefault("paths", {}).setdefault(path, {})[method] = operation
    document["components"] = document.pop("components") | {
        "schemas": schemas.named,
        "responses": dict(sorted(responses.shared.items())),
        "examples": problem_examples(),
        "headers": HEADERS,
    }
    return document


class _WireTypes(OpenAPISchemaPlugin):
    """Litestar names and refers to the wire types, and msgspec describes them.

    Litestar's own schemas lose docstrings, `additionalProperties: false`, formats, patterns, an
    enum's default and a field's second JSON type.
    """

    def __init__(self, schemas: Schemas) -> None:
        self._schemas = schemas

    def is_plugin_supported_field(self, field_definition: FieldDefinition) -> bool:
        named = field_definition.is_subclass_of((msgspec.Struct, Enum))
        return named and not field_definition.is_union

    def to_openapi_schema(self, field_definition: FieldDefinition, schema_creator: Any) -> Any:
        self._schemas.of(field_definition.annotation)
        schema_creator.schema_registry.get_schema_for_field_definition(field_definition)
        return schema_creator.schema_registry.get_reference_for_field_definition(field_definition)


def _patch_request(operation: Json, route: Route, schemas: Schemas) -> None:
    operation.setdefault("security", [])  # Litestar leaves out an empty list.
    operation["x-rate-limit"] = _rate_limit(route)
    if route.guard is not anyone:
        operation["x-scope"] = route.opt["scope"]
    # Litestar reads no `msgspec.Meta` on a parameter, and cannot spread a struct over a query.
    for parameter in operation.setdefault("parameters", []):
        about = schemas.of(route.arguments[parameter["name"]].raw)
        parameter |= {"description": about["description"], "example": about["examples"][0]}
    fields = msgspec.structs.fields(route.form) if route.form else ()
    if "GET" in route.http_methods:
        operation["parameters"] += (_query_parameter(field, schemas) for field in fields)
    elif body := operation.get("requestBody"):
        # To Litestar, every body is required.
        body |= {"description": route.form.__doc__, "required": any(f.required for f in fields)}
        if route.example_body is not None:
            body["content"]["application/json"]["example"] = route.example_body


def _patch_responses(operation: Json, route: Route, responses: Responses) -> None:
    status, answer = str(route.status_code), route.parsed_return_field
    success = operation["responses"][status]
    may_exist = answer.is_subclass_of(Created)
    if (kind := answer.inner_types[0] if answer.inner_types else answer).is_subclass_of(
        msgspec.Struct
    ):
        success["description"] = kind.annotation.__doc__
    elif not route.response_description:
        success["description"] = "Done."
    # Litestar has no option for links, and drops the nulls from an example.
    if route.links:
        success["links"] = route.links
    if route.example is not None:
        success["content"]["application/json"]["example"] = msgspec.to_builtins(route.example)
    if answer.is_subclass_of(OrTable):
        success["content"][CSV] = {
            "schema": {"type": "string"},
            "example": sheet_of(route.example).as_csv().decode("utf-8-sig"),
        }
    if picture := success.get("content", {}).get("image/png"):
        picture["schema"]["format"] = "binary"  # To Litestar, bytes are text.
    refusals = [*_ALWAYS, *route.refusals]
    if route.guard is not anyone:
        refusals.append(errors.UnauthorizedError)
        refusals += [errors.ForbiddenError] * (route.opt["scope"] != "read")
        refusals += [errors.BannedError] * (not route.opt["despite_ban"])
    if "GET" not in route.http_methods:
        refusals.append(errors.TooLargeError)
    # Litestar writes errors in its own shape, which is not a problem's, and shares none.
    operation["responses"] = {
        **({"200": success | {"description": "It already existed."}} if may_exist else {}),
        status: success,
        **responses.refusals(refusals),
    }


def _query_parameter(field: msgspec.structs.FieldInfo, schemas: Schemas) -> Json:
    """A query has no null and no JSON types, so only a field's first form is left."""
    schema = schemas.of(field.type)
    schema |= schema.pop("anyOf", [{}])[0]
    if isinstance(schema.get("type"), list):
        schema["type"] = schema["type"][0]
    if not field.required and field.default is not None:
        schema["default"] = field.default
    parameter = {"name": field.name, "in": "query", "description": schema.pop("description")}
    return parameter | {"schema": schema} | ({"required": True} if field.required else {})


def _rate_limit(route: Route) -> Json:
    rate = route.opt["rate"]
    by_player, by_address = rate if isinstance(rate, Rate) else (rate, rate)
    return {
        "name": by_player.name,
        "seconds": by_player.seconds,
        **({} if route.guard is anyone else {"by_player": by_player.uses}),
        **({} if route.guard is token_required else {"by_address": by_address.uses}),
    }
