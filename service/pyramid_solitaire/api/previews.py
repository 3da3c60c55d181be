"""Titles and pictures for shared links, since chat apps run no script."""

import re
from contextlib import suppress
from html import escape
from typing import NamedTuple
from urllib.parse import quote

from pyramid_solitaire.api.calls import Connection, address_of, services_of
from pyramid_solitaire.api.forms import read_query
from pyramid_solitaire.api.limits import REQUESTS
from pyramid_solitaire.api.pictures.gallery import fingerprint
from pyramid_solitaire.api.pictures.reading import Subjects
from pyramid_solitaire.api.pictures.subjects import HEIGHT, NAMELESS, WIDTH, GameSubject, Subject
from pyramid_solitaire.api.pictures.words import PASS_MODES
from pyramid_solitaire.api.routes import BASE_PATH
from pyramid_solitaire.infra.ids import strip_punctuation
from pyramid_solitaire.races.store import parse_race_code
from pyramid_solitaire.rules import MalformedError, Seed, parse_seed
from pyramid_solitaire.wire.errors import RefusalError

_TITLES = re.compile(r'(<title>)[^<]*|(property="og:title"\s+content=")[^"]*')
_DESCRIPTION = re.compile(r'(property="og:description"\s+content=")[^"]*"\s*>')


class Preview(NamedTuple):
    title: str
    description: str
    picture: str = ""
    """Its address, less the origin."""
    alt: str = ""

    def put_into(self, page: str, origin: str) -> str:
        tags = self._picture_tags(origin) if self.picture else ""
        page = _TITLES.sub(lambda tag: (tag[1] or tag[2]) + escape(self.title), page)
        return _DESCRIPTION.sub(lambda tag: f'{tag[1]}{escape(self.description)}">{tags}', page)

    def _picture_tags(self, origin: str) -> str:
        properties = {
            "og:image": origin + self.picture,
            "og:image:type": "image/png",
            "og:image:width": str(WIDTH),
            "og:image:height": str(HEIGHT),
            "og:image:alt": self.alt,
        }
        tags = "".join(
            f'<meta property="{name}" content="{escape(content)}">'
            for name, content in properties.items()
        )
        return tags + '<meta name="twitter:card" content="summary_large_image">'


async def preview_of(request: Connection) -> Preview | None:
    """A page whose preview cannot be had is served all the same."""
    page, _, rest = request.scope["path"].strip("/").partition("/")
    with suppress(MalformedError, RefusalError):
        if page == "deal":
            seed = parse_seed(rest)
            return await _of_challenge(request, seed) or _of_deal(seed)
        if page == "race" and rest:
            return await _of_race(request, parse_race_code(rest.partition("/")[0]))
        if page == "replay" and rest:
            return await _of_replay(request, strip_punctuation(rest))
        if page == "join" and rest:
            return await _of_invitation(request, rest)
    return None


async def _of_invitation(request: Connection, invite: str) -> Preview:
    await _charge(request)
    club = await services_of(request).club_reader.invitation(invite, None)
    return Preview(
        f"Join {club.name} at Pyramid",
        "A club with its own races and leaderboards. No account needed.",
    )


def _of_deal(seed: Seed) -> Preview:
    return Preview(
        f"Pyramid deal “{seed}”",
        "The same cards for everyone. Can you clear them?",
        _picture("deals", seed, Subjects.deal(seed)),
        "A pyramid of cards that lie face up.",
    )


async def _of_challenge(request: Connection, seed: Seed) -> Preview | None:
    """None where the link has no ghost, or one that cannot be raced."""
    with suppress(RefusalError):
        if game_id := read_query(request.scope["query_string"]).get("ghost"):
            game_id = strip_punctuation(game_id)
            game = await (await _subjects(request)).game(game_id)
            if game.raceable and game.seed == seed:
                return Preview(
                    f"{game.name} challenges you at Pyramid",
                    f"{_result(game)} Race their ghost on the same cards.",
                    _picture("games", game_id, game),
                    _result(game),
                )
    return None


async def _of_replay(request: Connection, game_id: str) -> Preview:
    game = await (await _subjects(request)).game(game_id)
    return Preview(
        f"Pyramid replay: {game.name or NAMELESS} {game.feat}",
        f"{game.terms}. Watch it move by move.",
        _picture("games", game_id, game),
        _result(game),
    )


async def _of_race(request: Connection, code: str) -> Preview:
    race = await (await _subjects(request)).race(code)
    title = f"Race {race.host} at Pyramid" if race.host and race.invites else f"Pyramid race {code}"
    shows = {
        "lobby": "The racers, beside a pyramid of cards that lie face down.",
        "lanes": "A lane for each of the leading racers, with the cards that they have cleared.",
        "podium": "The best racers, on a podium of pyramids.",
    }
    return Preview(
        race.title or title,
        f"{PASS_MODES[race.passes]}, the same cards for everyone. No account needed.",
        _picture("races", code, race),
        shows[race.layout],
    )


async def _subjects(request: Connection) -> Subjects:
    await _charge(request)
    return services_of(request).subjects


async def _charge(request: Connection) -> None:
    """A preview that has to be looked up costs the caller a request."""
    await services_of(request).limiter.check(REQUESTS.by_address, address_of(request))


def _result(game: GameSubject) -> str:
    return f"{game.name or NAMELESS} {game.feat} in {game.time}."


def _picture(kind: str, name: str, subject: Subject) -> str:
    """Chat apps keep a picture by its address, so that changes with it. The route ignores `v`."""
    return f"{BASE_PATH}/pictures/{kind}/{quote(name, safe='')}?v={fingerprint(subject)}"
