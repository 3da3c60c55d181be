"""Parses and builds links to races, deals and clubs. Parsing ignores surrounding punctuation."""

import re
from typing import NamedTuple
from urllib.parse import parse_qs, unquote, urlsplit

from pyramid_client._arguments import strip_punctuation
from pyramid_client.models import Club, Race

# A service's own sub-path may end in `/race` or `/deal`.
_LINK = re.compile(
    r"\W*(?P<url>[^?#]*?)/(?P<page>race|deal)/(?!race/|deal/)(?P<rest>[^?#]*)\??(?P<query>[^#]*)"
)
_INVITATION = re.compile(r"\W*(?P<url>https?://[^?#]*)/join/(?P<invite>[^\W_]+)\W*([?#].*)?")
_LOOPBACK = re.compile(r"(.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|::1?")
LOCAL_LINK_NOTE = "This link works only on this computer. For others: serve --host 0.0.0.0"


class Link(NamedTuple):
    url: str
    """The service's base URL."""
    code: str | None = None
    seed: str | None = None
    passes: str | None = None
    ghost: str | None = None


def parse_link(text: str) -> Link | None:
    if not (match := _LINK.match(text)):
        return None
    rest = unquote(match["rest"])
    if match["page"] == "race":
        return Link(match["url"], code=strip_punctuation(rest.partition("/")[0]))
    # The seed stays whole: the service drops its punctuation, and a symbol may be part of it.
    query = {
        name: strip_punctuation(values[0]) for name, values in parse_qs(match["query"]).items()
    }
    return Link(match["url"], seed=rest, passes=query.get("passes"), ghost=query.get("ghost"))


def parse_invitation(text: str) -> Link | None:
    """Parses a club's link. A deal's link is ruled out first, as a seed may contain `/join/`."""
    match = None if parse_link(text) else _INVITATION.fullmatch(text)
    return Link(match["url"], code=match["invite"]) if match else None


def race_of_invitation(text: str) -> str | None:
    """The code of the race that a club's link also leads to."""
    return match[1] if (match := re.search(r"[?&]race=([^\W_]+)", text)) else None


def club_link(club: Club, service_url: str) -> str | None:
    """The invitation to share, on the same address as `race_link` would use."""
    return (
        club.url
        if is_loopback(service_url) or not club.invite
        else f"{service_url}/join/{club.invite}"
    )


def race_link(race: Race, service_url: str) -> str:
    """The link to share, on the address in use: behind a proxy the service may not know its own.

    A loopback address is of no use to friends, so then the service's link is used.
    """
    if is_loopback(service_url):
        return race.url.replace(race.code, race.series.code)
    return f"{service_url}/race/{race.series.code}"


def is_loopback(url: str) -> bool:
    return bool(_LOOPBACK.fullmatch(urlsplit(url).hostname or ""))
