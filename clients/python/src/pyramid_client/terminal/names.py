"""Tells equal names apart, and finds the player or club that a typed name means."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import TypeVar

from pyramid_client import Club, Player, PyramidError
from pyramid_client.terminal.text import printable

Named = TypeVar("Named", Player, Club)

_TAG_LENGTH = 4
_TAGGED = re.compile(r"(?P<name>.*?) ?#(?P<tag>[a-z0-9]{4,})")
_ID = re.compile(r"(?:\W*https?://\S+/player/)?(?P<id>[a-z0-9]{15})\W*")
# Fillers and selectors, which show as nothing although they are not format characters.
_INVISIBLE = re.compile("[\u034f\u115f\u1160\u2800\ufe00-\ufe0f\U000e0100-\U000e01ef]")


def parse_id(typed: str) -> str | None:
    """Accepts a player's id or a profile's link."""
    return found["id"] if (found := _ID.fullmatch(_normalize(typed))) else None


def name_tags(names: dict[str, str]) -> dict[str, str]:
    """Maps ids to tags such as `#k3f9`, for names that look alike or look tagged already."""
    normalized = {id: _normalize(printable(name)) for id, name in names.items()}
    counts = Counter(normalized.values())
    ambiguous = [
        id for id, name in normalized.items() if counts[name] > 1 or _TAGGED.fullmatch(name)
    ]
    suffix_counts = Counter(id[-_TAG_LENGTH:] for id in ambiguous)
    return {
        id: f"#{id[-_TAG_LENGTH:] if suffix_counts[id[-_TAG_LENGTH:]] == 1 else id}"
        for id in ambiguous
    }


def unique_names(items: Iterable[Player | Club]) -> dict[str, str]:
    """Maps each id to its name, with a tag if the name is ambiguous in this list."""
    names = {item.id: item.name for item in items}
    return names | {id: f"{names[id]} {tag}" for id, tag in name_tags(names).items()}


def find_by_name(typed: str, candidates: Iterable[Named]) -> Named | None:
    """Matches an id, then a name with its tag, then a name. Raises if several match."""
    items, wanted = {item.id: item for item in candidates}, _normalize(typed)
    if wanted in items:
        return items[wanted]
    found = []
    if tagged := _TAGGED.fullmatch(wanted):
        with_suffix = (item for item in items.values() if item.id.endswith(tagged["tag"]))
        found = [item for item in with_suffix if tagged["name"] in ("", _normalize(item.name))]
    found = found or [item for item in items.values() if _normalize(item.name) == wanted]
    if len(found) > 1:
        ids = ", ".join(item.id for item in found)
        raise PyramidError(f'{len(found)} are called "{typed}"; give one of their ids: {ids}')
    return found[0] if found else None


def require_player(players: Iterable[Player], typed: str, description: str) -> Player:
    if player := find_by_name(typed, players):
        return player
    raise PyramidError(f'"{typed}" is not {description}')


def _normalize(name: str) -> str:
    visible = (c for c in unicodedata.normalize("NFKC", name) if unicodedata.category(c) != "Cf")
    return " ".join(_INVISIBLE.sub("", "".join(visible)).casefold().split())
