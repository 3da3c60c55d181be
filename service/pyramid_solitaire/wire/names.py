"""Reads names as people give them."""

import unicodedata

from pyramid_solitaire.rules import MalformedError
from pyramid_solitaire.rules.cards import visible

MAX_NAME_LENGTH = 32

_DIRECTION_OVERRIDES = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def parse_name(typed: str) -> str:
    name = typed.strip()
    for char in name:
        if char in _DIRECTION_OVERRIDES or unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp"):
            raise MalformedError(f"the control character U+{ord(char):04X} is not allowed")
    if not visible(name).strip():
        raise MalformedError("it needs at least one visible character")
    if len(name) > MAX_NAME_LENGTH:
        raise MalformedError(f"it has {len(name)} characters; the most is {MAX_NAME_LENGTH}")
    return name
