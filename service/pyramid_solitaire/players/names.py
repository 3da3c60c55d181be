"""Names as people give them, and friendly ones for those who don't."""

import unicodedata
from random import Random

from pyramid_solitaire.rules import MalformedError
from pyramid_solitaire.rules.cards import visible

MAX_NAME_LENGTH = 32
DELETED_NAME = "Deleted player"

_DIRECTION_OVERRIDES = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
_MOODS = (
    "Amber", "Bold", "Brisk", "Calm", "Clever", "Copper", "Dusky", "Eager", "Gentle", "Gilded",
    "Jade", "Jolly", "Keen", "Lucky", "Merry", "Nimble", "Patient", "Quiet", "Sandy", "Sly",
    "Steady", "Sunny", "Swift", "Wise",
)  # fmt: skip
_ANIMALS = (
    "Camel", "Caracal", "Cat", "Cobra", "Crane", "Egret", "Falcon", "Fennec", "Gazelle", "Gecko",
    "Heron", "Hippo", "Hoopoe", "Ibex", "Ibis", "Jackal", "Jerboa", "Kite", "Lion", "Oryx",
    "Owl", "Pelican", "Scarab", "Sphinx",
)  # fmt: skip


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


def friendly_name(random: Random) -> str:
    return f"{random.choice(_MOODS)} {random.choice(_ANIMALS)}"
