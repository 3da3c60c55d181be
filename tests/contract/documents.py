"""The two API documents, and validation of values against their schemas."""

import json
from pathlib import Path

from jsonschema import Draft202012Validator, FormatChecker

from pyramid_solitaire.api.documents import Documents

DOCS = Path(__file__).parents[2] / "docs"
OPENAPI = json.loads(Documents().openapi)
ASYNCAPI = json.loads(Documents().asyncapi)
OPERATIONS = {
    operation["operationId"]: operation | {"path": path, "method": method.upper()}
    for path, methods in OPENAPI["paths"].items()
    for method, operation in methods.items()
}


def resolve(document, node):
    """Follows a `$ref`. Keys beside the `$ref` override those of its target."""
    if "$ref" not in node:
        return node
    target = document
    for step in node["$ref"].split("/")[1:]:
        target = target[step]
    return resolve(document, target) | {key: node[key] for key in node if key != "$ref"}


def validate(document, schema, value):
    """Stricter than the document, which leaves room for later fields: none may be undescribed."""
    closed = {
        name: named | {"additionalProperties": False}
        for name, named in document["components"]["schemas"].items()
    }
    whole = schema | {"components": {"schemas": closed}}
    Draft202012Validator(whole, format_checker=FormatChecker()).validate(value)


def validate_message(message):
    validate(ASYNCAPI, ASYNCAPI["components"]["messages"][message["type"]]["payload"], message)
