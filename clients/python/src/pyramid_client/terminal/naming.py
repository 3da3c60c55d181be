"""Names are not unique. This tells equal ones apart, and finds whom a typed name means."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import TypeVar

from pyramid_client import Club, Player, PyramidError
from pyramid_client.terminal.text import shown

Named = TypeVar("Named", Player, Club)

_TAG_LENGTH = 4
_TAGGED = re.compile(r"(?P<name>.*?) ?#(?P<tag>[a-z0-9]{4,})")
_ID = re.compile(r"(?:\W*https?://\S+/player/)?(?P<id>[a-z0-9]{15})\W*")
# Fillers and selectors, which show as nothing although they are not format characters.
_UNSEEN = re.compile("[\u034f\u115f\u1160\u2800\ufe00-\ufe0f\U000e0100-\U000e01ef]")


def as_id(typed: str) -> str | None:
    """It may come as a profile's link."""
    return found["id"] if (found := _ID.fullmatch(_folded(typed))) else None


def tags(names: dict[str, str]) -> dict[str, str]:
    """By id, for the names that look like another's, or like one with a tag: the id's end."""
    looks = {id: _folded(shown(name)) for id, name in names.items()}
    alike = Counter(looks.values())
    doubtful = [id for id, look in looks.items() if alike[look] > 1 or _TAGGED.fullmatch(look)]
    ends = Counter(id[-_TAG_LENGTH:] for id in doubtful)
    return {id: f"#{id[-_TAG_LENGTH:] if ends[id[-_TAG_LENGTH:]] == 1 else id}" for id in doubtful}


def labels(things: Iterable[Player | Club]) -> dict[str, str]:
    """By id, what each is called in this list."""
    names = {thing.id: thing.name for thing in things}
    return names | {id: f"{names[id]} {tag}" for id, tag in tags(names).items()}


def pick(typed: str, among: Iterable[Named]) -> Named | None:
    """By id, or else by a name with its tag, or else by name. It never guesses between two."""
    things, wanted = {thing.id: thing for thing in among}, _folded(typed)
    if wanted in things:
        return things[wanted]
    found = []
    if tagged := _TAGGED.fullmatch(wanted):
        ending = (one for one in things.values() if one.id.endswith(tagged["tag"]))
        found = [one for one in ending if tagged["name"] in ("", _folded(one.name))]
    found = found or [one for one in things.values() if _folded(one.name) == wanted]
    if len(found) > 1:
        ids = ", ".join(one.id for one in found)
        raise PyramidError(f'{len(found)} are called "{typed}"; give one of their ids: {ids}')
    return found[0] if found else None


def _folded(name: str) -> str:
    seen = (c for c in unicodedata.normalize("NFKC", name) if unicodedata.category(c) != "Cf")
    return " ".join(_UNSEEN.sub("", "".join(seen)).casefold().split())
