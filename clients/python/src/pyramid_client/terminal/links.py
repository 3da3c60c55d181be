"""Reads a race's or a deal's link, as it is pasted out of a sentence."""

import re
from typing import NamedTuple
from urllib.parse import parse_qs, unquote

from pyramid_client._keys import trimmed

_LINK = re.compile(r"\W*(?P<url>[^?#]*?)/(?P<page>race|deal)/(?P<rest>[^?#]*)\??(?P<query>[^#]*)")


class Link(NamedTuple):
    url: str
    """The service's."""
    code: str | None = None
    seed: str | None = None
    passes: str | None = None


def read_link(typed: str) -> Link | None:
    if not (found := _LINK.match(typed)):
        return None
    rest = unquote(found["rest"])
    if found["page"] == "race":
        return Link(found["url"], code=trimmed(rest))
    # The seed stays whole: the service drops its punctuation, and a symbol may be part of it.
    passes = parse_qs(found["query"]).get("passes")
    return Link(found["url"], seed=rest, passes=trimmed(passes[0]) if passes else None)
