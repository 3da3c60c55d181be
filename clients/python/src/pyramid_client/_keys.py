"""Wherever a method takes an id or a code, it also takes the thing itself."""

import re

from pyramid_client.models import Club, Event, Game, Member, Player, Race, Replay, Series, Token

_WORDS = re.compile(r"[^\W_](.*[^\W_])?", re.DOTALL)


def trimmed(typed: str) -> str:
    """Less the full stop, bracket or quote that a sentence leaves on a link."""
    return found[0] if (found := _WORDS.search(typed)) else typed


def id_of(thing: Game | Replay | Token | Player | Member | Club | str) -> str:
    if isinstance(thing, Member):
        return thing.player.id
    return thing.strip() if isinstance(thing, str) else thing.id


def id_if_any(thing: Game | Replay | Player | Member | Club | str | None) -> str | None:
    return None if thing is None else id_of(thing)


def invite_of(typed: str) -> str:
    """Out of its link, if that is what was given."""
    return trimmed(trimmed(re.split("[?#]", typed)[0]).rpartition("/")[2])


def place_of(after: Event | str | int) -> str | int:
    return after.id if isinstance(after, Event) else after


def code_of(race: Race | Series | str) -> str:
    """As the service writes it, so that a typed code finds the pushes of its race."""
    if isinstance(race, str):
        return "".join(trimmed(race).replace("-", " ").split()).upper()
    return race.code
