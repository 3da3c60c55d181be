"""Reads the two documents into the rows that the /docs page shows."""

import json
import shlex
from typing import Any, NamedTuple

from pyramid_solitaire.api.reference.schemas import LINE_BREAK, Json, resolve

# What a reader who follows the page has in their shell.
_VARIABLES = {
    "game_id": "$GAME",
    "code": "$RACE",
    "token_id": "$TOKEN_ID",
    "player_id": "$PLAYER",
    "club_id": "$CLUB",
    "invite": "$INVITE",
}


class Field(NamedTuple):
    name: str
    kind: str
    """Markdown, as is `description`."""
    required: bool
    description: str


class Route(NamedTuple):
    id: str
    method: str
    path: str
    operation: Json
    parameters: list[Field]
    body: list[Field]
    answers: dict[str, str]
    example: Any
    codes: list[str]
    curl: tuple[str, str]
    """What comes before the service's origin, and what comes after it."""


def routes(openapi: Json) -> list[Route]:
    return [
        _route(openapi, path, method.upper(), operation)
        for path, operations in openapi["paths"].items()
        for method, operation in operations.items()
    ]


def fields(document: Json, schema: Json) -> list[Field]:
    schema = resolve(document, schema)
    return [
        _field(document, name, field, required=name in schema.get("required", ()))
        for name, field in schema.get("properties", {}).items()
    ]


def _field(document: Json, name: str, schema: Json, *, required: bool) -> Field:
    schema = schema.get("allOf", [{}])[0] | schema  # A field with a default is wrapped in one.
    whole = resolve(document, schema)
    first, *more = whole.get("description", "").split(LINE_BREAK)
    if "maximum" in whole and whole["maximum"] < 2**31 - 1:
        first += f" From {whole['minimum']:,} to {whole['maximum']:,}."
    if whole.get("default") is not None:
        first += f" Default `{json.dumps(whole['default'])}`."
    return Field(name, _kind(document, schema), required, LINE_BREAK.join([first, *more]))


def _kind(document: Json, schema: Json) -> str:
    whole = resolve(document, schema)
    if "enum" in whole:
        return " ".join(f"`{json.dumps(value)}`" for value in whole["enum"])
    if "$ref" in schema:
        return f"[{whole['title']}](#{whole['title']})"
    if "anyOf" in schema:
        return " or ".join(_kind(document, branch) for branch in schema["anyOf"])
    kind = schema["type"]
    names: list[str] = kind if isinstance(kind, list) else [kind]
    return " or ".join(
        f"list of {_item(document, schema)}" if name == "array" else schema.get("format", name)
        for name in names
    )


def _item(document: Json, array: Json) -> str:
    kind = _kind(document, array["items"])
    return f"({kind})" if " or " in kind else kind


def _route(openapi: Json, path: str, method: str, operation: Json) -> Route:
    body = operation.get("requestBody", {}).get("content", {}).get("application/json", {})
    answers: dict[str, str] = {}
    codes: list[str] = []
    example = None
    for status, response in operation["responses"].items():
        content, *_ = resolve(openapi, response).get("content", {"": {}}).values()
        if "examples" in content:
            codes += content["examples"]
        else:
            answers[status] = _kind(openapi, content["schema"]) if content else "no body"
            example = content.get("example")
    return Route(
        id=operation["operationId"],
        method=method,
        path=path,
        operation=operation,
        parameters=[
            _field(
                openapi,
                each["name"],
                each["schema"] | {"description": each["description"]},
                required=each["in"] == "path",
            )
            for each in operation["parameters"]
        ],
        body=fields(openapi, body["schema"]) if body else [],
        answers=answers,
        example=example,
        codes=codes,
        curl=_curl(path, method, operation, body.get("example")),
    )


def _curl(path: str, method: str, operation: Json, body: Json | None) -> tuple[str, str]:
    filled = {each["name"]: each.get("example") for each in operation["parameters"]} | _VARIABLES
    lines = [f'{path.format_map(filled)}"']
    if operation["security"] == [{"token": []}]:
        lines.append('-H "Authorization: Bearer $TOKEN"')
    if body:
        lines.append(f"-d {shlex.quote(json.dumps(body))}")
    if "image/png" in operation["responses"].get("200", {}).get("content", {}):
        lines.append("-o picture.png")
    implied = "POST" if body else "GET"
    return 'curl "' if method == implied else f'curl -X {method} "', " \\\n  ".join(lines)
