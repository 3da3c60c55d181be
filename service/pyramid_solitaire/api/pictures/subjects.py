"""All that a picture is drawn from. What is not here cannot show, and a race has no card or seed.

A player who is not to be named has an empty name.
"""

from typing import Literal, TypeAlias

from msgspec import Struct

from pyramid_solitaire.rules import Card, Passes, Seed

WIDTH, HEIGHT = 1200, 630
NAMELESS = "A player"

Layout: TypeAlias = Literal["lobby", "lanes", "podium"]


class Racer(Struct, frozen=True):
    name: str
    label: str | None
    """What it is, unless a person: `bot`, `computer` or `ghost`."""
    seat: int
    """Its place in the seating order of those shown, which overtaking leaves alone."""
    rank: int | None
    cleared: int
    result: str


class RaceSubject(Struct, frozen=True, tag="race"):
    layout: Layout
    code: str
    passes: Passes
    title: str
    host: str
    invites: bool
    over: bool
    news: str
    """How it stands. On a podium it follows the first racer's name."""
    terms: str
    racers: tuple[Racer, ...]
    others: int
    """How many racers there is no room for."""


class GameSubject(Struct, frozen=True, tag="game"):
    name: str
    label: str | None
    feat: str
    terms: str
    cleared: int
    time: str
    moves: int
    seed: str | None
    """Only for matching a challenge with its link."""
    raceable: bool
    pyramid: tuple[Card | None, ...]


class DealSubject(Struct, frozen=True, tag="deal"):
    seed: Seed
    pyramid: tuple[Card, ...]


Subject: TypeAlias = RaceSubject | GameSubject | DealSubject
