"""Titles for shared links, since chat apps run no script."""

import re
from html import escape
from typing import NamedTuple

from pyramid_solitaire.api.limits import REQUESTS, Limiter
from pyramid_solitaire.races.store import RaceStore, parse_race_code
from pyramid_solitaire.rules import MalformedError, Passes, parse_seed
from pyramid_solitaire.wire.errors import RefusalError

_MODES = {
    Passes.ONE: "One pass",
    Passes.THREE: "Three passes",
    Passes.UNLIMITED: "Unlimited passes",
}
_TITLES = re.compile(r'(<title>)[^<]*|(property="og:title"\s+content=")[^"]*')
_DESCRIPTION = re.compile(r'(property="og:description"\s+content=")[^"]*')


class Preview(NamedTuple):
    title: str
    description: str

    def put_into(self, page: str) -> str:
        page = _TITLES.sub(lambda tag: (tag[1] or tag[2]) + escape(self.title), page)
        return _DESCRIPTION.sub(lambda tag: tag[1] + escape(self.description), page)


async def preview_of(path: str, address: str, limiter: Limiter, races: RaceStore) -> Preview | None:
    """A page whose preview cannot be had is served all the same."""
    page, _, rest = path.strip("/").partition("/")
    try:
        if page == "deal":
            title = f"Pyramid deal “{parse_seed(rest)}”"
            return Preview(title, "The same cards for everyone. Can you clear them?")
        if page == "race" and rest:
            await limiter.check(REQUESTS.by_address, address)
            race = await races.read(parse_race_code(rest.partition("/")[0]))
            host = race.seat_of(race.host_id)
            invites = host and race.takes_players
            title = (
                f"Race {host.name} at Pyramid" if host and invites else f"Pyramid race {race.code}"
            )
            return Preview(
                race.terms.title or title,
                f"{_MODES[race.passes]}, the same cards for everyone. No account needed.",
            )
    except (MalformedError, RefusalError):
        pass
    return None
