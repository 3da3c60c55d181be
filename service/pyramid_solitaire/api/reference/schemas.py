"""JSON Schema of the wire types."""

from typing import Any, TypeAlias

import msgspec

from pyramid_solitaire.api.catalogue import Catalogue
from pyramid_solitaire.wire.fields import known_values
from pyramid_solitaire.wire.problems import Problem

Json: TypeAlias = dict[str, Any]

LINE_BREAK = "  \n"  # In Markdown.


def reference(section: str, name: str) -> Json:
    return {"$ref": f"#/components/{section}/{name}"}


def resolve(document: Json, node: Json) -> Json:
    """The node itself, or what its `$ref` points to, under what stands beside the `$ref`."""
    if "$ref" not in node:
        return node
    target = document
    for step in node["$ref"].split("/")[1:]:
        target = target[step]
    return resolve(document, target) | {key: node[key] for key in node if key != "$ref"}


class Schemas:
    """Gathers the named types that one document uses."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._choices = catalogue.choices()
        self._named: Json = {}

    @property
    def named(self) -> Json:
        return dict(sorted(self._named.items()))

    def of(self, kind: Any) -> Json:
        (schema,), used = msgspec.json.schema_components(
            [kind], ref_template=reference("schemas", "{name}")["$ref"]
        )
        self._named.update(self._tidy(used))
        return dict(self._tidy(schema))

    def _tidy(self, schema: Any) -> Any:
        if isinstance(schema, list):
            return [self._tidy(item) for item in schema]
        if not isinstance(schema, dict):
            return schema
        tidied = {key: self._tidy(value) for key, value in schema.items()}
        if other := tidied.pop("x-or-type", None):
            tidied["type"] = [tidied["type"], other]
        if name := tidied.pop("x-one-of", None):
            meanings = (f"`{word}`: {meaning}" for word, meaning in self._choices[name].items())
            tidied["description"] = LINE_BREAK.join([tidied["description"], *meanings])
            tidied["enum"] = sorted(self._choices[name])
        if name := tidied.pop("x-open-set", None):
            tidied["description"] += f" {known_values(self._choices[name])}"
            tidied["examples"] = list(self._choices[name])
        if "enum" in tidied:
            tidied.setdefault("type", "string")
        # Tools look for a field's description on the field, not on its branch that isn't null.
        for branch in tidied.get("anyOf", ()):
            for key in ("description", "examples"):
                if key in branch:
                    tidied.setdefault(key, branch.pop(key))
        if "properties" in tidied:
            fields = tidied["properties"].items()
            if tidied.get("additionalProperties", True) and tidied["title"] != Problem.__name__:
                # An answer's field has a default only for the sake of Python code that builds one.
                tidied["required"] += [name for name, field in fields if "default" in field]
                for _, field in fields:
                    field.pop("default", None)
            tidied["properties"] = {name: _kept_optional(field) for name, field in fields}
        return tidied


def _kept_optional(field: Json) -> Json:
    """openapi-typescript requires a field that has a `default`, unless that is in an `allOf`."""
    if field.get("default") is None:  # Null counts as left out, so that default says nothing.
        return {key: value for key, value in field.items() if key != "default"}
    words = {key: field.pop(key) for key in ("description", "examples") if key in field}
    return words | {"allOf": [field]}
