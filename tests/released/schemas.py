"""Finds what a JSON Schema has lost since a release, whichever way either is spelt."""

from dataclasses import dataclass, field, replace
from functools import reduce
from math import inf
from operator import getitem

TYPES = {
    type(None): "null",
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "string",
    list: "array",
    dict: "object",
}
LOWER_BOUNDS = {"minimum": -inf, "exclusiveMinimum": -inf, "minLength": 0, "minItems": 0}
UPPER_BOUNDS = dict.fromkeys(("maximum", "exclusiveMaximum", "maxLength", "maxItems"), inf)


def resolved(document, node):
    """What a `$ref` points to, with whatever stands beside the `$ref` on top."""
    while "$ref" in node:
        steps = [step.replace("~1", "/") for step in node["$ref"].split("/")[1:]]
        beside = {key: value for key, value in node.items() if key != "$ref"}
        node = reduce(getitem, steps, document) | beside
    return node


def forms_of(document, schema):
    """A schema as a list of alternatives, each with one `type` and nothing left to combine."""
    schema = dict(resolved(document, schema))
    for keyword in ("anyOf", "oneOf"):
        if options := schema.pop(keyword, None):
            return _pooled(
                form
                for option in options
                for form in forms_of(document, _both(schema, resolved(document, option)))
            )
    if parts := schema.pop("allOf", None):
        whole = reduce(_both, (resolved(document, part) for part in parts), schema)
        return forms_of(document, whole)
    if "const" in schema:
        schema["enum"] = [schema.pop("const")]
    types = schema.get("type", list(TYPES.values()))
    forms = [schema | {"type": kind} for kind in ([types] if isinstance(types, str) else types)]
    for form in forms:
        if "enum" in form:
            form["enum"] = [value for value in form["enum"] if TYPES[type(value)] == form["type"]]
        if form["type"] == "integer" and "exclusiveMinimum" in form:
            form["minimum"] = form.pop("exclusiveMinimum") + 1
        if form["type"] == "integer" and "exclusiveMaximum" in form:
            form["maximum"] = form.pop("exclusiveMaximum") - 1
    return [form for form in forms if form.get("enum") != []]


def _both(outer, inner):
    both = inner | outer
    if "properties" in both:
        both["properties"] = inner.get("properties", {}) | outer.get("properties", {})
    both["required"] = inner.get("required", []) + outer.get("required", [])
    return both


def _pooled(forms):
    """A choice between constants is one `enum`."""
    others, sets = [], {}
    for form in forms:
        if "enum" in form:
            sets.setdefault(form["type"], form | {"enum": []})["enum"] += form["enum"]
        else:
            others.append(form)
    return others + list(sets.values())


@dataclass
class Schemas:
    """Compares schemas of a released document with those of today's. Each loss is a sentence."""

    old_document: dict
    new_document: dict
    _compared: set = field(default_factory=set)

    def request(self, where, old, new):
        """All that a client could send must still be taken, and mean the same."""
        if self._is_repeat("request", old, new):
            return
        olds, news = forms_of(self.old_document, old), forms_of(self.new_document, new)
        if (was := _default(olds)) != (now := _default(news)):
            yield f"{where}: the default was {was!r} and is {now!r}"
        for form in olds:
            if takers := [other for other in news if _holds(other, form)]:
                yield from self._closest(Schemas._taken, where, [(form, one) for one in takers])
            else:
                yield f"{where}: no longer takes {form['type']}"

    def answer(self, where, old, new):
        """All that a client can get must be something that it was told to expect."""
        if self._is_repeat("answer", old, new):
            return
        olds, news = forms_of(self.old_document, old), forms_of(self.new_document, new)
        for form in news:
            if known := [other for other in olds if _holds(other, form)]:
                yield from self._closest(Schemas._given, where, [(one, form) for one in known])
            else:
                yield f"{where}: can now be {form['type']}"
        if {form["type"] for form in news} == {"null"} != {form["type"] for form in olds}:
            yield f"{where}: is now always null"

    def _closest(self, compare, where, pairs):
        def trial(pair):  # On a copy, or what one trial found would be hidden from the next.
            return len(list(compare(replace(self, _compared={*self._compared}), where, *pair)))

        return compare(self, where, *(min(pairs, key=trial) if len(pairs) > 1 else pairs[0]))

    def _is_repeat(self, side, old, new):
        """A named schema is compared once: its losses are told once, and a recursive one ends."""
        if not (old.keys() == new.keys() == {"$ref"}):
            return False
        pair = (side, old["$ref"], new["$ref"])
        repeat = pair in self._compared
        self._compared.add(pair)
        return repeat

    def _taken(self, where, old, new):
        if old["type"] == "null":
            return
        if "enum" in new and "enum" not in old:
            yield f"{where}: now takes only {new['enum']}"
        yield from _lost_values(where, old, new)
        for bound, loosest in (LOWER_BOUNDS | UPPER_BOUNDS).items():
            was, now = old.get(bound, loosest), new.get(bound, loosest)
            if now > was if bound in LOWER_BOUNDS else now < was:
                yield f"{where}: {bound} was {was} and is {now}"
        for rule in ("pattern", "format", "multipleOf", "uniqueItems"):
            if new.get(rule) and new[rule] != old.get(rule):
                yield f"{where}: must now meet the {rule} {new[rule]}"
        if old["type"] == "object":
            for name in sorted({*new.get("required", ())} - {*old.get("required", ())}):
                yield f"{where}.{name}: is now required"
            if old.get("additionalProperties") is not False is new.get("additionalProperties"):
                yield f"{where}: now refuses other fields"
        yield from self._inside(where, old, new, self.request)

    def _given(self, where, old, new):
        if old["type"] == "null":
            return
        if "enum" in old and "enum" not in new:
            yield f"{where}: is no longer a closed set"
        elif "enum" in old:
            yield from (f"{where}: can now be {v!r}" for v in new["enum"] if v not in old["enum"])
            yield from _lost_values(where, old, new)
        for rule in ("pattern", "format"):
            if rule in old and old[rule] != new.get(rule):
                yield f"{where}: no longer has the {rule} {old[rule]}"
        for name in old.get("required", ()):
            if name in new.get("properties", ()) and name not in new.get("required", ()):
                yield f"{where}.{name}: may now be missing"
        yield from self._inside(where, old, new, self.answer)

    def _inside(self, where, old, new, compare):
        if old["type"] == "array" and ("items" in old or "items" in new):
            yield from compare(f"{where}[]", old.get("items", {}), new.get("items", {}))
        if old["type"] == "object":
            for name, schema in old.get("properties", {}).items():
                if name in new.get("properties", ()):
                    yield from compare(f"{where}.{name}", schema, new["properties"][name])
                else:
                    yield f"{where}.{name}: is gone"


def _holds(wide, narrow):
    return wide["type"] == narrow["type"] or (wide["type"], narrow["type"]) == ("number", "integer")


def _default(forms):
    """Null counts as left out, so a default of null is the same as none."""
    return next((form["default"] for form in forms if "default" in form), None)


def _lost_values(where, old, new):
    if "enum" in new:
        yield from (f"{where}: lost {v!r}" for v in old.get("enum", ()) if v not in new["enum"])
