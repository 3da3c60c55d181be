"""JSON Schema of the wire types."""

from typing import Any, TypeAlias

import msgspec

from pyramid_solitaire.api.catalogue import Catalogue
from pyramid_solitaire.wire.fields import known_values
from pyramid_solitaire.wire.problems import Problem

Json: TypeAlias = dict[str, Any]

_MARKDOWN_LINE_BREAK = "  \n"


def reference(section: str, name: str) -> Json:
    return {"$ref": f"#/components/{section}/{name}"}


class Schemas:
    """Collects the named types that one document uses."""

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
        self._named.update(self._normalize(used))
        return dict(self._normalize(schema))

    def _normalize(self, schema: Any) -> Any:
        if isinstance(schema, list):
            return [self._normalize(item) for item in schema]
        if not isinstance(schema, dict):
            return schema
        result = {key: self._normalize(value) for key, value in schema.items()}
        if other := result.pop("x-or-type", None):
            result["type"] = [result["type"], other]
        if name := result.pop("x-one-of", None):
            meanings = (f"`{word}`: {meaning}" for word, meaning in self._choices[name].items())
            result["description"] = _MARKDOWN_LINE_BREAK.join([result["description"], *meanings])
            result["enum"] = sorted(self._choices[name])
        if name := result.pop("x-open-set", None):
            result["description"] += f" {known_values(self._choices[name])}"
            result["examples"] = list(self._choices[name])
        if "enum" in result:
            result.setdefault("type", "string")
        # Tools look for a field's description on the field, not on its branch that isn't null.
        for branch in result.get("anyOf", ()):
            for key in ("description", "examples"):
                if key in branch:
                    result.setdefault(key, branch.pop(key))
        if "properties" in result:
            fields = result["properties"].items()
            if result.get("additionalProperties", True) and result["title"] != Problem.__name__:
                # A response always has every field. The defaults are only for Python callers.
                result["required"] += [name for name, field in fields if "default" in field]
                for _, field in fields:
                    field.pop("default", None)
            result["properties"] = {name: _keep_optional(field) for name, field in fields}
        return result


def _keep_optional(field: Json) -> Json:
    """openapi-typescript requires a field that has a `default`, unless that is in an `allOf`."""
    if field.get("default") is None:  # Null means omitted, so a null default says nothing.
        return {key: value for key, value in field.items() if key != "default"}
    docs = {key: field.pop(key) for key in ("description", "examples") if key in field}
    return docs | {"allOf": [field]}
