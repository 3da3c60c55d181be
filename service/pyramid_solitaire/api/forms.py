"""Reads bodies, queries and frames as people send them, and names the field that is wrong.

Litestar's own decoding would refuse much that clients rely on: a byte order mark, UTF-16, no body,
a null or empty field, `"passes": 3` and `"kind": "Ranked"`.
"""

import json
import re
from collections.abc import Callable, Collection, Mapping
from functools import cache
from typing import Any, NamedTuple, TypeVar
from urllib.parse import parse_qsl

import msgspec
from msgspec import inspect

from pyramid_solitaire.rules import MalformedError
from pyramid_solitaire.rules.errors import quoted
from pyramid_solitaire.wire.errors import InvalidRequestError
from pyramid_solitaire.wire.fields import Form

MAX_BYTES = 16 * 1024
MAX_IMPORT_BYTES = 512 * 1024
"""Room for the longest log, even if it is indented."""
MAX_PARAMETERS = 100

SomeForm = TypeVar("SomeForm", bound=Form)
Choices = Mapping[str, Collection[str]]

_EXAMPLE = '{"passes": "3"}'
# msgspec's words, and JSON's.
_PLAIN_WORDS = {
    " | null`": "`", " | ": "` or `", "Expected": "it has to be", ", got": ", not",
    "`int`": "a whole number", "`float`": "a decimal number", "`str`": "text",
    "`bool`": "true or false", "`array`": "a list", "`object`": "an object",
    "<=": "of at most", ">=": "of at least",
}  # fmt: skip


def read_object(sent: bytes | str) -> dict[str, Any]:
    """The fields of a JSON object, less the null ones. Nothing at all is an empty object."""
    try:
        value = _load(sent)
        msgspec.json.encode(value)  # Refuses half a surrogate pair, which `json` lets through.
    except UnicodeDecodeError:
        raise InvalidRequestError("The JSON is not valid UTF-8") from None
    except RecursionError:
        raise InvalidRequestError("The JSON is nested too deeply") from None
    except ValueError as error:
        why = _fault_in_json(error)
        raise InvalidRequestError(f"Send a JSON object, such as {_EXAMPLE}. {why}") from None
    if not isinstance(value, dict):
        raise InvalidRequestError(f"The JSON has to be an object, such as {_EXAMPLE}")
    return {name: field for name, field in value.items() if field is not None}


def _load(sent: bytes | str) -> Any:
    try:
        return json.loads(sent)
    except json.JSONDecodeError as error:
        # It may only be blank, or have spaces around it that JSON does not know.
        return json.loads(error.doc.removeprefix("\ufeff").strip() or "{}")


def _fault_in_json(error: ValueError) -> str:
    match error:
        case json.JSONDecodeError() if error.pos == len(error.doc):
            return "Input data was truncated"
        case json.JSONDecodeError():
            return str(error)
        case UnicodeEncodeError():
            return "It holds half of a surrogate pair"
    return "A number is out of range"


def read_query(query_string: bytes) -> dict[str, Any]:
    """An empty parameter is an absent one."""
    try:
        return dict(parse_qsl(query_string.decode(errors="replace"), max_num_fields=MAX_PARAMETERS))
    except ValueError:
        raise InvalidRequestError(f"A query has at most {MAX_PARAMETERS} parameters") from None


class Reader(NamedTuple):
    """What a type says about reading its values."""

    parser: Callable[[Any], Any] | None = None
    keywords: Collection[str] = ()
    """The values of a `Literal`."""
    choices: str | None = None
    """The name of the catalogue's set that holds its values."""

    def read(self, name: str, sent: object) -> Any:
        try:
            return self.parser(sent) if self.parser else sent
        except MalformedError as error:
            raise InvalidRequestError(str(error), name) from None
        except msgspec.ValidationError as error:
            raise InvalidRequestError(_plainly(error), name) from None


def reader_of(kind: inspect.Type) -> Reader:
    match kind:
        case inspect.Metadata(extra={"parser": parser}):
            return Reader(parser)
        case inspect.Metadata(extra={"choices": choices}):
            return Reader(_keyword, choices=choices)
        case inspect.LiteralType(values=[str(), *_]):
            return Reader(_keyword, keywords=[str(value) for value in kind.values])
        case inspect.Metadata(type=inner) | inspect.UnionType(types=[inner, inspect.NoneType()]):
            return reader_of(inner)
        case inspect.ListType(item_type=item) if parse := reader_of(item).parser:
            return Reader(lambda sent: [parse(each) for each in msgspec.convert(sent, list)])
    return Reader()


def _keyword(sent: object) -> str:
    return msgspec.convert(sent, str).strip().lower()


@cache
def _readers_of(kind: type[Form]) -> dict[str, Reader]:
    fields = msgspec.structs.fields(kind)
    return {field.name: reader_of(inspect.type_info(field.type)) for field in fields}


def read_form(kind: type[SomeForm], fields: Mapping[str, Any], choices: Choices) -> SomeForm:
    readers = _readers_of(kind)
    for name in fields:
        if name not in readers:
            takes = f"the fields are {', '.join(readers)}" if readers else "this takes none"
            raise InvalidRequestError(f"unknown field; {takes}", name[:64])
    read = {name: readers[name].read(name, value) for name, value in fields.items()}
    try:
        if all(read[name] in choices[among] for name in read if (among := readers[name].choices)):
            return msgspec.convert(read, kind, strict=False)
    except msgspec.ValidationError:
        pass
    raise _first_fault(kind, fields, read, choices)


def _first_fault(
    kind: type[Form], sent: Mapping[str, Any], read: Mapping[str, Any], choices: Choices
) -> InvalidRequestError:
    fields = {field.name: field for field in msgspec.structs.fields(kind)}
    for name, field in fields.items():
        if field.required and name not in read:
            return InvalidRequestError("this field is required", name)
    for name, value in read.items():
        reader = _readers_of(kind)[name]
        keywords = choices[reader.choices] if reader.choices else reader.keywords
        if keywords and value not in keywords:
            known = ", ".join(sorted(keywords))
            return InvalidRequestError(f"{quoted(sent[name])} is not one of {known}", name)
        try:
            msgspec.convert(value, fields[name].type, strict=False)
        except msgspec.ValidationError as error:
            return InvalidRequestError(_plainly(error), name)
    return InvalidRequestError("These fields do not go together")


def _plainly(error: msgspec.ValidationError) -> str:
    words, _, where = str(error).partition(" - at `$")
    for jargon, plain in _PLAIN_WORDS.items():
        words = words.replace(jargon, plain)
    if inside := re.match(r"\[(\d+)\]\.(\w+)", where):
        return f"entry {int(inside[1]) + 1}, {inside[2]}: {words}"
    return words
