"""The OpenAPI document, made from the routes' signatures and the wire types."""

import inspect
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, get_args, get_origin

import msgspec
from litestar import Response
from litestar.handlers import HTTPRouteHandler

from pyramid_solitaire import wire
from pyramid_solitaire.api.calls import Anonymous, Nothing, Public, Signed, signature_of
from pyramid_solitaire.api.problems import MEDIA_TYPE, STATUS
from pyramid_solitaire.api.routes import BASE_PATH, SECTIONS
from pyramid_solitaire.wire import errors, fields

Json = dict[str, Any]

_REF = "#/components/schemas/{name}"
_PATH_PARAMETER = re.compile(r"\{(\w+):\w+\}")
_PATH_TYPES = {
    "game_id": fields.Id,
    "token_id": fields.Id,
    "code": fields.RaceCode,
    "seed": fields.TypedSeed,
    "passes": fields.TypedPasses,
}
_SECURITY: dict[type, list[Json]] = {
    Anonymous: [],
    Public: [{}, {"token": []}],
    Signed: [{"token": []}],
}
_ALWAYS = [
    errors.InvalidRequestError,
    errors.RateLimitedError,
    errors.InternalError,
    errors.UnavailableError,
]


def openapi() -> Json:
    schemas: Json = {}
    paths: dict[str, Json] = defaultdict(dict)
    for tag, section in SECTIONS.items():
        for handler in section.ROUTES:
            (path,), (method,) = handler.paths, handler.http_methods
            paths[BASE_PATH + _PATH_PARAMETER.sub(r"{\1}", path)][method.lower()] = {
                "tags": [tag],
                **_operation(handler, path, method, schemas),
            }
    return {
        "openapi": "3.1.0",
        "info": {"title": "Pyramid Solitaire", "version": "1"},
        "tags": [
            {"name": tag, "description": section.__doc__} for tag, section in SECTIONS.items()
        ],
        "paths": paths,
        "components": {
            "schemas": dict(sorted(schemas.items())),
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def schema_of(kind: Any, components: Json) -> Json:
    """The schema of a wire type. The named types that it uses are added to `components`."""
    (schema,), used = msgspec.json.schema_components([kind], ref_template=_REF)
    components.update(_widen(used))
    return dict(_widen(schema))


def _widen(schema: Any) -> Any:
    """Turns the wire types' `x-or-type` marks into plain JSON Schema."""
    if isinstance(schema, list):
        return [_widen(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    widened = {key: _widen(value) for key, value in schema.items()}
    if other := widened.pop("x-or-type", None):
        widened["type"] = [widened["type"], other]
    return widened


def _operation(handler: HTTPRouteHandler, path: str, method: str, schemas: Json) -> Json:
    call, form, answer = signature_of(handler.fn)
    summary, _, description = (inspect.getdoc(handler.fn) or "").partition("\n\n")
    parameters = [
        {
            "name": name,
            "in": "path",
            "required": True,
            "schema": schema_of(_PATH_TYPES[name], schemas),
        }
        for name in _PATH_PARAMETER.findall(path)
    ]
    refusals = [*_ALWAYS, *handler.opt.get("refusals", ())]
    if call is not Anonymous:
        refusals.append(errors.UnauthorizedError)
    operation: Json = {
        "operationId": handler.handler_name,
        "summary": summary.rstrip("."),
        **({"description": " ".join(description.split())} if description else {}),
        "security": _SECURITY[call],
        "parameters": parameters,
    }
    if method == "GET":
        parameters += (
            {"name": field.name, "in": "query", "schema": schema_of(field.type, schemas)}
            for field in msgspec.structs.fields(form)
        )
    else:
        refusals.append(errors.TooLargeError)
        if form is not Nothing:
            operation["requestBody"] = {
                "required": any(field.required for field in msgspec.structs.fields(form)),
                "content": {"application/json": {"schema": schema_of(form, schemas)}},
            }
    operation["responses"] = _answers(handler, answer, schemas) | _problems(refusals, schemas)
    return operation


def _answers(handler: HTTPRouteHandler, answer: Any, schemas: Json) -> Json:
    if handler.status_code == 204:
        return {"204": {"description": "Done."}}
    may_exist = get_origin(answer) is Response
    kind = get_args(answer)[0] if may_exist else answer
    content = {"application/json": {"schema": schema_of(kind, schemas)}}
    answers = (
        {"200": {"description": "It already existed.", "content": content}} if may_exist else {}
    )
    return answers | {str(handler.status_code): {"description": kind.__doc__, "content": content}}


def _problems(refusals: Iterable[type[errors.RefusalError]], schemas: Json) -> Json:
    by_status: dict[int, list[str]] = defaultdict(list)
    for refusal in refusals:
        by_status[STATUS[refusal]].append(f"`{refusal.code}`: {refusal.__doc__}")
    content = {MEDIA_TYPE: {"schema": schema_of(wire.Problem, schemas)}}
    return {
        str(status): {"description": "\n\n".join(lines), "content": content}
        for status, lines in sorted(by_status.items())
    }
