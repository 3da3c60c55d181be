"""Wherever a method takes an id or a code, it also takes the thing itself."""

from pyramid_client.models import Game, Race, Token


def id_of(thing: Game | Token | str) -> str:
    return thing.strip() if isinstance(thing, str) else thing.id


def code_of(race: Race | str) -> str:
    """As the service writes it, so that a typed code finds the pushes of its race."""
    return "".join(race.replace("-", " ").split()).upper() if isinstance(race, str) else race.code
