"""The two API documents, and a way to hold a value to one of their schemas."""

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
