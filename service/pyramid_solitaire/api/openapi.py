"""The OpenAPI document, made from the routes' signatures and the wire types."""

import inspect
import re
from collections import defaultdict
from importlib.resources import files
from typing import Any

import msgspec
from litestar.handlers import HTTPRouteHandler

from pyramid_solitaire.api.calls import Anonymous, Nothing, Public, Signed, signature_of
from pyramid_solitaire.api.limits import REQUESTS, Rate
from pyramid_solitaire.api.reference import examples
from pyramid_solitaire.api.reference.refusals import problem_examples
from pyramid_solitaire.api.reference.responses import HEADERS, Responses
from pyramid_solitaire.api.reference.schemas import Json, Schemas
from pyramid_solitaire.api.routes import BASE_PATH, SECTIONS
from pyramid_solitaire.store.allowances import Limit
from pyramid_solitaire.wire import errors

_PATH_PARAMETER = re.compile(r"\{(\w+):\w+\}")
_TEXT = {"type": "string"}
_PATH_PARAMETERS = {
    "game_id": ("A game's `id`.", _TEXT, examples.DEALT.id),
    "token_id": ("A token's `id`, which is not its secret.", _TEXT, "n9d5v2k8bf4y7rj"),
    "code": ("A race's code, in any letter case.", _TEXT, examples.RUNNING.code),
    "seed": ("Any text. `Pizza Night!` and `pizza_night` are one seed.", _TEXT, "pizza-night"),
    "passes": ("The pass mode.", {"$ref": "#/components/schemas/Passes"}, "3"),
}
_SECURITY: dict[type, list[Json]] = {
    Anonymous: [],
    Public: [{}, {"token": []}],
    Signed: [{"token": []}],
}
_TOKEN = {
    "type": "http",
    "scheme": "bearer",
    "description": "The `token` that `POST /api/v1/players` answers.",
}
_ALWAYS = [
    errors.InvalidRequestError,
    errors.RateLimitedError,
    errors.InternalError,
    errors.UnavailableError,
]


def openapi() -> Json:
    schemas = Schemas()
    responses = Responses(schemas)
    paths: dict[str, Json] = defaultdict(dict)
    for tag, section in SECTIONS.items():
        for handler in section.ROUTES:
            (path,), (method,) = handler.paths, handler.http_methods
            paths[BASE_PATH + _PATH_PARAMETER.sub(r"{\1}", path)][method.lower()] = {
                "tags": [tag],
                **_operation(handler, path, method, schemas, responses),
            }
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Pyramid Solitaire",
            "version": "1",
            "summary": "Play, race and rank Pyramid solitaire over JSON.",
            "description": (files(__package__) / "reference/rest.md").read_text("utf-8"),
        },
        "servers": [{"url": "/", "description": "The service that this document came from."}],
        "tags": [
            {"name": tag, "description": section.__doc__} for tag, section in SECTIONS.items()
        ],
        "paths": paths,
        "components": {
            "schemas": schemas.named,
            "responses": dict(sorted(responses.shared.items())),
            "examples": problem_examples(),
            "headers": HEADERS,
            "securitySchemes": {"token": _TOKEN},
        },
    }


def _operation(
    handler: HTTPRouteHandler, path: str, method: str, schemas: Schemas, responses: Responses
) -> Json:
    call, form, answer = signature_of(handler.fn)
    name, fields = handler.handler_name, msgspec.structs.fields(form)
    summary, _, description = (inspect.getdoc(handler.fn) or "").partition("\n\n")
    parameters = list(map(_path_parameter, _PATH_PARAMETER.findall(path)))
    refusals = [*_ALWAYS, *handler.opt.get("refusals", ())]
    if call is not Anonymous:
        refusals.append(errors.UnauthorizedError)
    operation: Json = {
        "operationId": name,
        "summary": summary.rstrip("."),
        **({"description": " ".join(description.split())} if description else {}),
        "security": _SECURITY[call],
        "x-rate-limit": _rate_limit(handler.opt.get("rate", REQUESTS), call),
        "parameters": parameters,
    }
    if method == "GET":
        parameters += (_query_parameter(field, schemas) for field in fields)
    else:
        refusals.append(errors.TooLargeError)
        if form is not Nothing:
            body = {"schema": schemas.of(form), "example": examples.REQUESTS[name]}
            operation["requestBody"] = {
                "description": form.__doc__,
                "required": any(field.required for field in fields),
                "content": {"application/json": body},
            }
    successes = responses.successes(name, handler.status_code or 200, answer)
    return operation | {"responses": successes | responses.refusals(refusals)}


def _path_parameter(name: str) -> Json:
    description, schema, example = _PATH_PARAMETERS[name]
    where = {"name": name, "in": "path", "required": True}
    return where | {"description": description, "schema": schema, "example": example}


def _query_parameter(field: msgspec.structs.FieldInfo, schemas: Schemas) -> Json:
    """A query has no null and no JSON types, so only a field's first form is left."""
    schema = schemas.of(field.type)
    schema |= schema.pop("anyOf", [{}])[0]
    if isinstance(schema.get("type"), list):
        schema["type"] = schema["type"][0]
    if field.default is not None:
        schema["default"] = field.default
    description = schema.pop("description")
    return {"name": field.name, "in": "query", "description": description, "schema": schema}


def _rate_limit(rate: Rate | Limit, call: type[Anonymous[Any]]) -> Json:
    by_player, by_address = rate if isinstance(rate, Rate) else (rate, rate)
    return {
        "name": by_player.name,
        "seconds": by_player.seconds,
        **({} if call is Anonymous else {"by_player": by_player.uses}),
        **({} if call is Signed else {"by_address": by_address.uses}),
    }
