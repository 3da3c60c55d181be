"""Wherever a method takes an id or a code, it also takes the thing itself."""

import re

from pyramid_client.models import Event, Game, Player, Race, Replay, Series, Token

_WORDS = re.compile(r"[^\W_](.*[^\W_])?", re.DOTALL)


def trimmed(typed: str) -> str:
    """Less the full stop, bracket or quote that a sentence leaves on a link."""
    return found[0] if (found := _WORDS.search(typed)) else typed


def id_of(thing: Game | Replay | Token | Player | str) -> str:
    return thing.strip() if isinstance(thing, str) else thing.id


def place_of(after: Event | str | int) -> str | int:
    return after.id if isinstance(after, Event) else after


def code_of(race: Race | Series | str) -> str:
    """As the service writes it, so that a typed code finds the pushes of its race."""
    if isinstance(race, str):
        return "".join(trimmed(race).replace("-", " ").split()).upper()
    return race.code
