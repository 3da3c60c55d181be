"""Reads bodies, queries and frames as people send them, and names the field that is wrong."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any, TypeVar
from urllib.parse import parse_qsl

import msgspec

from pyramid_solitaire.players.names import parse_name
from pyramid_solitaire.rules import MalformedError, parse_deck, parse_move, parse_passes, parse_seed
from pyramid_solitaire.rules.errors import quoted
from pyramid_solitaire.wire.errors import InvalidRequestError
from pyramid_solitaire.wire.fields import Form

MAX_BYTES = 16 * 1024

SomeForm = TypeVar("SomeForm", bound=Form)


def _keyword(typed: str) -> str:
    return typed.strip().lower()


# A name has one type everywhere, so its reader goes by the name: the JSON it takes, and how.
_READERS: dict[str, tuple[Any, Callable[[Any], object]]] = {
    "passes": (str | int, parse_passes),
    "seed": (str | int, parse_seed),
    "deck": (str | list[str], parse_deck),
    "move": (str, parse_move),
    "name": (str, parse_name),
    "label": (str, parse_name),
    "game_id": (str, str.strip),
    **dict.fromkeys(
        ("kind", "start", "status", "board", "period", "players", "around"), (str, _keyword)
    ),
}
_EXAMPLE = '{"passes": "3"}'
# msgspec's words, and JSON's.
_PLAIN_WORDS = {
    " | null`": "`", " | ": "` or `", "Expected": "it has to be", ", got": ", not",
    "`int`": "a whole number", "`float`": "a decimal number", "`str`": "text",
    "`bool`": "true or false", "`array`": "a list", "`object`": "an object",
    "<=": "of at most", ">=": "of at least",
}  # fmt: skip
_AT_FIELD = re.compile(r" - at `\$\.?(\w*).*`\Z")


def read_object(sent: bytes | str) -> dict[str, Any]:
    """The fields of a JSON object, less the null ones. Nothing at all is an empty object."""
    try:
        text = sent if isinstance(sent, str) else sent.decode(json.detect_encoding(sent))
        value = msgspec.json.decode(text.removeprefix("\ufeff").strip() or "{}")
    except UnicodeError:
        raise InvalidRequestError("The JSON is not valid UTF-8") from None
    except RecursionError:
        raise InvalidRequestError("The JSON is nested too deeply") from None
    except msgspec.DecodeError as error:
        raise InvalidRequestError(f"Send a JSON object, such as {_EXAMPLE}. {error}") from None
    if not isinstance(value, dict):
        raise InvalidRequestError(f"The JSON has to be an object, such as {_EXAMPLE}")
    return {name: field for name, field in value.items() if field is not None}


def read_query(query_string: bytes) -> dict[str, Any]:
    """An empty parameter is an absent one."""
    return dict(parse_qsl(query_string.decode(errors="replace")))


def read_form(kind: type[SomeForm], fields: Mapping[str, Any]) -> SomeForm:
    known = kind.__struct_fields__
    for name in fields:
        if name not in known:
            takes = f"the fields are {', '.join(known)}" if known else "this takes none"
            raise InvalidRequestError(f"unknown field; {takes}", name[:64])
    try:
        read = {name: read_field(name, value) for name, value in fields.items()}
        return msgspec.convert(read, kind, strict=False)
    except msgspec.ValidationError as error:
        raise _explain(kind, fields, str(error)) from None


def read_field(name: str, value: object) -> Any:
    if name not in _READERS:
        return value
    takes, parse = _READERS[name]
    if name == "passes" and isinstance(value, float) and value.is_integer():
        value = int(value)  # Some languages write every number with a point.
    try:
        return parse(msgspec.convert(value, takes))
    except MalformedError as error:
        raise InvalidRequestError(str(error), name) from None
    except msgspec.ValidationError as error:
        raise InvalidRequestError(_plainly(str(error)), name) from None


def _explain(kind: type[Form], fields: Mapping[str, Any], error: str) -> InvalidRequestError:
    for field in msgspec.structs.fields(kind):
        if field.required and field.name not in fields:
            return InvalidRequestError("this field is required", field.name)
    at = _AT_FIELD.search(error)
    name = at[1] if at else None
    if name and error.startswith("Invalid enum value"):
        choices = ", ".join(_choices(kind, name))
        return InvalidRequestError(f"{quoted(fields[name])} is not one of {choices}", name)
    return InvalidRequestError(_plainly(error), name)


def _plainly(error: str) -> str:
    error = _AT_FIELD.sub("", error)
    for jargon, plain in _PLAIN_WORDS.items():
        error = error.replace(jargon, plain)
    return error


def _choices(kind: type[Form], name: str) -> list[str]:
    schema = msgspec.json.schema(kind)["$defs"][kind.__name__]["properties"][name]
    return [choice for option in schema.get("anyOf", [schema]) for choice in option.get("enum", ())]
