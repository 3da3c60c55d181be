"""The Open Graph tags of shared links. The server writes them, because chat apps run no script."""

import re
import unicodedata
from contextlib import suppress
from html import escape
from typing import NamedTuple
from urllib.parse import quote

from pyramid_solitaire import wire
from pyramid_solitaire.api.connections import Connection, address_of, services_of
from pyramid_solitaire.api.forms import read_query
from pyramid_solitaire.api.limits import REQUESTS
from pyramid_solitaire.api.pages import with_title
from pyramid_solitaire.api.pictures import words
from pyramid_solitaire.api.pictures.reading import PublicViews
from pyramid_solitaire.api.pictures.renderer import fingerprint
from pyramid_solitaire.api.pictures.subjects import (
    HEIGHT,
    WIDTH,
    RaceSubject,
    Subject,
    deal_subject,
    game_subject,
    race_subject,
)
from pyramid_solitaire.api.routes import BASE_PATH
from pyramid_solitaire.infra.ids import strip_punctuation
from pyramid_solitaire.races.codes import parse_race_code
from pyramid_solitaire.rules import MalformedError, Seed, parse_seed
from pyramid_solitaire.wire.errors import RefusalError

_DESCRIPTION = re.compile(r'(property="og:description"\s+content=")[^"]*"\s*>')
_RACE_ALT_TEXTS = {
    "lobby": "The racers, beside a pyramid of cards that lie face down.",
    "lanes": "A lane for each of the leading racers, with the cards that they have cleared.",
    "podium": "The best racers' results, on a podium of pyramids.",
}


class Preview(NamedTuple):
    title: str
    description: str
    picture: str = ""
    """The picture's URL without the origin."""
    alt: str = ""

    def put_into(self, page: str, origin: str) -> str:
        tags = self._picture_tags(origin) if self.picture else ""
        page = with_title(page, self.title)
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
    """None if the page has no preview or the lookup fails. The page is served either way."""
    page, _, rest = request.scope["path"].strip("/").partition("/")
    with suppress(MalformedError, RefusalError):
        if page == "deal":
            seed = parse_seed(rest)
            return await _of_challenge(request, seed) or _of_deal(seed)
        if page == "race" and rest:
            code, _, view = rest.partition("/")
            return await _of_race(request, parse_race_code(code), pinned=view.startswith("result"))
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
        _picture("deals", seed, deal_subject(seed)),
        "A pyramid of cards that lie face up.",
    )


async def _of_challenge(request: Connection, seed: Seed) -> Preview | None:
    """None if the link names no ghost, or a ghost that cannot be raced."""
    with suppress(RefusalError):
        if game_id := read_query(request.scope["query_string"]).get("ghost"):
            game_id = strip_punctuation(game_id)
            game = await (await _public_views(request)).game(game_id)
            raceable = not (game.assisted or game.offline or game.racer_type == "house")
            if raceable and game.player.name and game.seed == seed:
                return Preview(
                    f"{_player_name(game)} challenges you at Pyramid",
                    f"{_result(game)} Race their ghost on the same cards.",
                    _picture("games", game_id, game_subject(game)),
                    _result(game),
                )
    return None


async def _of_replay(request: Connection, game_id: str) -> Preview:
    game = await (await _public_views(request)).game(game_id)
    return Preview(
        f"Pyramid replay: {_player_name(game)} {words.game_outcome(game)}",
        f"{words.game_settings(game)}. Watch it move by move.",
        _picture("games", game_id, game_subject(game)),
        _result(game),
    )


async def _of_race(request: Connection, code: str, *, pinned: bool) -> Preview:
    """Like the page, it shows the room's current race unless the link is to this race's result."""
    views = await _public_views(request)
    race = await views.race(code)
    if not pinned and race.current_code != code:
        race = await views.race(race.current_code)
    subject = race_subject(race)
    return Preview(
        race.title or _default_title(race, subject),
        _race_description(race, subject),
        _picture("races", race.code, subject),
        _RACE_ALT_TEXTS[subject.layout],
    )


def _default_title(race: wire.Race, subject: RaceSubject) -> str:
    names = {racer.id: racer.name for racer in race.players}
    if subject.joinable and (host := names.get(race.host_id)):
        return f"Race {_name(host)} at Pyramid"
    return f"Pyramid race {race.code}"


def _race_description(race: wire.Race, subject: RaceSubject) -> str:
    """Names the racers that the picture shows, in the picture's order."""
    racers = []
    for racer, drawn in zip(race.players, subject.racers, strict=False):
        text = _name(racer.name, drawn.label)
        if drawn.rank and subject.layout != "lobby":
            text = f"{words.ordinal(drawn.rank)} {text}, {drawn.result}"
        racers.append(text)
    if more := subject.racer_count - len(racers):
        racers.append(f"{more} more")
    settings = f"{words.PASS_MODES[race.passes]}, the same cards for everyone."
    listed = " · ".join(racers)
    if subject.layout != "lobby":
        return f"{listed}. {settings}"
    return f"{settings} No account needed." + (f" Racers: {listed}." if listed else "")


def _result(game: wire.Replay) -> str:
    time = words.duration(game.elapsed_ms or 0)
    return f"{_player_name(game)} {words.game_outcome(game)} in {time}."


def _player_name(game: wire.Replay) -> str:
    return _name(game.player.name, words.racer_label(game.racer_type, bot=game.player.bot))


def _name(name: str, label: str | None = None) -> str:
    if any(unicodedata.bidirectional(char) in ("R", "AL") for char in name):
        # Otherwise a right-to-left name swaps places with the numbers that follow it.
        name = f"\N{FIRST STRONG ISOLATE}{name}\N{POP DIRECTIONAL ISOLATE}"
    name = name or "A player"
    return f"{name} ({label})" if label else name


async def _public_views(request: Connection) -> PublicViews:
    await _charge(request)
    return services_of(request).public_views


async def _charge(request: Connection) -> None:
    """A preview that needs a lookup counts against the caller's rate limit."""
    await services_of(request).limiter.check(REQUESTS.by_address, address_of(request))


def _picture(kind: str, name: str, subject: Subject) -> str:
    """Chat apps cache a picture by its URL, so `v` changes with the picture. Routes ignore `v`."""
    return f"{BASE_PATH}/pictures/{kind}/{quote(name, safe='')}?v={fingerprint(subject)}"
