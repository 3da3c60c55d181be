"""Reads names as people give them."""

import re
import unicodedata

from pyramid_solitaire.rules import MalformedError

MAX_NAME_LENGTH = 32
MAX_TITLE_LENGTH = 60
MAX_REMARK_LENGTH = 500

_DIRECTION_OVERRIDES = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
# Spaces, format characters, and marks that only change the character before them.
_UNSEEN_CATEGORIES = ("Zs", "Cf", "Mn", "Me")
_BLANKS = re.compile(
    "[\u115f\u1160\u3164\uffa0"  # Hangul fillers, which Unicode counts as letters.
    "\u2800\ufffc\U0001d159\U00013441\U00013442"  # Blank braille, object, note and hieroglyphs.
    "\u2065\ufff0-\ufff8\U000e0000-\U000e0fff]"  # Reserved for characters that show as nothing.
)
_NON_CHARACTERS = re.compile("[\ufdd0-\ufdef\ufff9-\uffff]")


def parse_title(typed: str) -> str:
    """A blank one is empty, which means none."""
    return parse_name(typed, MAX_TITLE_LENGTH) if typed.strip() else ""


def parse_remark(typed: str) -> str:
    """It may come in several lines, and is kept as one."""
    return parse_name(" ".join(typed.split()), MAX_REMARK_LENGTH)


def draws(text: str) -> bool:
    """Whether any of it shows. What a private-use character draws is up to each device."""
    shown = (char for char in _BLANKS.sub("", text) if not _NON_CHARACTERS.match(char))
    return any(unicodedata.category(char) not in (*_UNSEEN_CATEGORIES, "Co") for char in shown)


def parse_name(typed: str, most: int = MAX_NAME_LENGTH) -> str:
    name = typed.strip()
    if len(name) > most:
        raise MalformedError(f"it has {len(name)} characters; the most is {most}")
    for char in name:
        if char in _DIRECTION_OVERRIDES or unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp"):
            raise MalformedError(f"the control character U+{ord(char):04X} is not allowed")
    if all(unicodedata.category(char) in _UNSEEN_CATEGORIES for char in _BLANKS.sub("", name)):
        raise MalformedError("it needs at least one visible character")
    return name
