"""Nothing that the last release's OpenAPI and AsyncAPI documents offered is removed or narrowed."""

import json
from functools import reduce

import pytest

from tests.released.releases import LAST_COMMIT
from tests.released.trees import ROOT, installed

LIMITS = {"maximum": 1, "maxLength": 1, "maxItems": 1, "minimum": -1, "minLength": -1}
"""Each with the sign of a change that allows more."""


def resolved(document, node):
    while "$ref" in node:
        node = reduce(dict.__getitem__, node["$ref"].split("/")[1:], document)
    return node


def schemas_in(document):
    """Yields each schema with a name, which begins with "in" if the client sends it."""
    for path, methods in document.get("paths", {}).items():
        for method, operation in methods.items():
            where = f"{method} {path} ({operation['operationId']})"
            query = [resolved(document, each) for each in operation.get("parameters", [])]
            required = [each["name"] for each in query if each.get("required")]
            properties = {each["name"]: each["schema"] for each in query}
            yield f"in {where} ?", {"properties": properties, "required": required}
            bodies = {f"out {where} {code}": each for code, each in operation["responses"].items()}
            for name, body in (bodies | {f"in {where}": operation.get("requestBody", {})}).items():
                for media, content in resolved(document, body).get("content", {}).items():
                    yield f"{name} {media}", content.get("schema", {})
    for operation in document.get("operations", {}).values():
        ways = ("in", "out") if operation["action"] == "receive" else ("out", "in")
        for way, part in zip(ways, (operation, operation.get("reply", {})), strict=True):
            for message in (resolved(document, each) for each in part.get("messages", [])):
                yield f"{way} message {message['name']}", message["payload"]


def facts(document, where, schema):
    """Flattens a schema into (place, keyword, value), so that its spelling does not matter."""
    schema = resolved(document, schema)
    types = schema.get("type", [])
    yield where, "exists", True
    yield from ((where, "type", each) for each in ([types] if isinstance(types, str) else types))
    yield from ((where, "value", each) for each in schema.get("enum", []))
    yield from ((where, "required", name) for name in schema.get("required", []))
    yield from ((where, limit, schema[limit]) for limit in LIMITS if limit in schema)
    inner = [(where, each) for key in ("anyOf", "oneOf", "allOf") for each in schema.get(key, [])]
    inner += [(f"{where}.{name}", each) for name, each in schema.get("properties", {}).items()]
    inner += [
        (f"{where}[]", schema[key])
        for key in ("items", "additionalProperties")
        if isinstance(schema.get(key), dict)
    ]
    for each in inner:
        yield from facts(document, *each)


def breaking_changes(*documents):
    old, new = ({f for each in schemas_in(one) for f in facts(one, *each)} for one in documents)
    old_limits = {(where, key): value for where, key, value in old if key in LIMITS}
    for where, key, value in old - new:
        is_sent = where.startswith("in ")
        if key in ("exists", "value", "type" if is_sent else "required"):
            yield f"{where}: lost {key} {value}"
    for where, key, value in new - old:
        is_sent, was = where.startswith("in "), old_limits.get((where, key))
        tighter = is_sent and key in LIMITS and (was is None or (value - was) * LIMITS[key] < 0)
        if (where, "exists", True) in old and (
            tighter or key == ("required" if is_sent else "type")
        ):
            yield f"{where}: gained {key} {value}"


def read(tree, name):
    return json.loads((tree / "docs" / name).read_bytes())


@pytest.mark.parametrize("name", ["openapi.json", "asyncapi.json"])
def test_a_document_has_lost_nothing(name):
    old, new = read(installed(LAST_COMMIT), name), read(ROOT, name)
    assert sorted(breaking_changes(old, new)) == []

    del new["components"]["schemas"]["Racer"]["properties"]["rank"]
    assert any(".rank: lost exists" in change for change in breaking_changes(old, new))
