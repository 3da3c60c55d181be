"""Field types that several messages share. A name has one type everywhere."""

from datetime import datetime
from typing import Annotated, Any

from msgspec import Meta, Struct, to_builtins

from pyramid_solitaire.rules import Card, Deck, Move, Passes, Seed


def about(description: str, *examples: object, **limits: Any) -> Meta:
    return Meta(description=description, examples=list(examples) or None, **limits)


def open_set(description: str, *values: str) -> Meta:
    """A string whose known values are listed, though a later release may add more."""
    known = ", ".join(f"`{value}`" for value in values)
    return about(f"{description} One of {known}; an open set, so expect others.", *values)


def timestamp(moment: datetime) -> str:
    """RFC 3339 with milliseconds. Every `datetime` in the service is in UTC."""
    text: str = to_builtins(moment)  # Several times as quick as `isoformat`.
    return text[:23] + "Z" if moment.microsecond else text[:19] + ".000Z"


def timestamp_or_none(moment: datetime | None) -> str | None:
    return timestamp(moment) if moment else None


class Form(Struct, forbid_unknown_fields=True, kw_only=True):
    """Something that a client sends."""


Timestamp = Annotated[
    str, Meta(examples=["2026-12-25T18:30:00.000Z"], extra_json_schema={"format": "date-time"})
]
Id = Annotated[str, about("An opaque id.", "k3v9x2m7qd4h8tb")]
RaceCode = Annotated[str, about("A race's code, read in any letter case.", "K7M2QX4P")]
CardName = Annotated[
    Card, Meta(examples=["TD"], extra_json_schema={"pattern": "^[A2-9TJQK][CDHS]$"})
]
MoveName = Annotated[Move, Meta(examples=["6H+7S", "KD", "draw", "recycle"])]
SeedHash = Annotated[
    str | None,
    about("SHA-256 of a secret seed, to check the deal by once it is revealed; otherwise null."),
]
Kind = Annotated[str, open_set("The kind of game.", "practice", "ranked", "daily", "race")]
Cleared = Annotated[int, about("Pyramid cards removed, of 28.", 12)]
MoveCount = Annotated[int, about("Draws, recycles and removals that stand.", 20)]
Elapsed = Annotated[
    int | None,
    about("From the deal to the last removal from the pyramid; null until the game ends.", 84210),
]

TypedPasses = Annotated[
    Passes, about("The pass mode. The numbers 1 and 3 and any letter case are read too.", "3")
]
TypedSeed = Annotated[
    Seed,
    about(
        "Any text or integer. `Pizza Night!` and `pizza_night` are one seed.",
        "pizza night",
        extra_json_schema={"x-or-type": "integer"},
    ),
]
TypedDeck = Annotated[
    Deck,
    about(
        "52 cards, as a list or as one string split by spaces, commas or line ends.",
        extra_json_schema={"x-or-type": "string"},
    ),
]
TypedMove = Annotated[
    Move,
    about(
        "A pair, a King, `draw`, `recycle`, or in practice `undo`. Letter case and order don't "
        "matter, `10` reads as `T`, `♥` as `H`, and a space or comma as `+`.",
        "draw",
        "6H+7S",
        "10h 3c",
    ),
]
MoveVersion = Annotated[
    int, about("The game's `version` that the move was made on.", 0, ge=0, le=2**31 - 1)
]
