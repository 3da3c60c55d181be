"""Reads a race's or a deal's link, as it is pasted out of a sentence, and makes a race's."""

import re
from typing import NamedTuple
from urllib.parse import parse_qs, unquote, urlsplit

from pyramid_client._keys import trimmed
from pyramid_client.models import Race

# A service's own sub-path may end in `/race` or `/deal`.
_LINK = re.compile(
    r"\W*(?P<url>[^?#]*?)/(?P<page>race|deal)/(?!race/|deal/)(?P<rest>[^?#]*)\??(?P<query>[^#]*)"
)
_LOOPBACK = re.compile(r"(.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|::1?")


class Link(NamedTuple):
    url: str
    """The service's."""
    code: str | None = None
    seed: str | None = None
    passes: str | None = None
    ghost: str | None = None


def read_link(typed: str) -> Link | None:
    if not (found := _LINK.match(typed)):
        return None
    rest = unquote(found["rest"])
    if found["page"] == "race":
        return Link(found["url"], code=trimmed(rest.partition("/")[0]))
    # The seed stays whole: the service drops its punctuation, and a symbol may be part of it.
    query = {name: trimmed(values[0]) for name, values in parse_qs(found["query"]).items()}
    return Link(found["url"], seed=rest, passes=query.get("passes"), ghost=query.get("ghost"))


def link_to(race: Race, service_url: str) -> str:
    """A proxy may hide its address from the service, but a loopback one is of no use to friends."""
    if _LOOPBACK.fullmatch(urlsplit(service_url).hostname or ""):
        return race.url.replace(race.code, race.series.code)
    return f"{service_url}/race/{race.series.code}"
