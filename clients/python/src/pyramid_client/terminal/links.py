"""Reads a race's, a deal's or a club's link, as it is pasted out of a sentence, and makes them."""

import re
from typing import NamedTuple
from urllib.parse import parse_qs, unquote, urlsplit

from pyramid_client._keys import trimmed
from pyramid_client.models import Club, Race

# A service's own sub-path may end in `/race` or `/deal`.
_LINK = re.compile(
    r"\W*(?P<url>[^?#]*?)/(?P<page>race|deal)/(?!race/|deal/)(?P<rest>[^?#]*)\??(?P<query>[^#]*)"
)
_INVITATION = re.compile(r"\W*(?P<url>https?://[^?#]*)/join/(?P<invite>[^\W_]+)\W*([?#].*)?")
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


def read_invitation(typed: str) -> Link | None:
    """A club's. A deal's seed may look like the end of one."""
    found = None if read_link(typed) else _INVITATION.fullmatch(typed)
    return Link(found["url"], code=found["invite"]) if found else None


def club_link(club: Club, service_url: str) -> str | None:
    """See `link_to`."""
    return (
        club.url
        if _is_loopback(service_url) or not club.invite
        else f"{service_url}/join/{club.invite}"
    )


def link_to(race: Race, service_url: str) -> str:
    """A proxy may hide its address from the service, but a loopback one is of no use to friends."""
    if _is_loopback(service_url):
        return race.url.replace(race.code, race.series.code)
    return f"{service_url}/race/{race.series.code}"


def _is_loopback(url: str) -> bool:
    return bool(_LOOPBACK.fullmatch(urlsplit(url).hostname or ""))
