"""Public deals, and the deal of the day."""

import datetime
from typing import Annotated

from msgspec import Struct, field

from pyramid_solitaire.rules import Passes, Verdict
from pyramid_solitaire.wire.fields import (
    CardName,
    Form,
    Grade,
    Id,
    KnownGrade,
    SeedHash,
    Timestamp,
    TypedPasses,
    about,
)


class Verdicts(Struct):
    """A deal's verdict in each pass mode."""

    one: Verdict = field(name="1")
    three: Verdict = field(name="3")
    unlimited: Verdict


class Difficulties(Struct):
    """A deal's difficulty in each pass mode."""

    one: Grade = field(name="1")
    three: Grade = field(name="3")
    unlimited: Grade


class DealQuery(Form, kw_only=True):
    grade: Annotated[bool, about("Adds `difficulties`, which can take a few seconds.")] = False


class Deal(Struct):
    """The cards that a seed deals."""

    seed: Annotated[str, about("In canonical form.", "pizza-night")]
    deck: Annotated[tuple[CardName, ...], about("28 pyramid cards from the apex, then the stock.")]
    verdicts: Verdicts
    difficulties: Annotated[Difficulties | None, about("Null unless `grade` is true.")] = None


class FairDealQuery(Form, kw_only=True):
    passes: TypedPasses = Passes.THREE
    limit: Annotated[int, about("The most deals to give.", 5, ge=1, le=10)] = 5


class FairDeal(Struct):
    """A public deal that can be won without seeing the stock."""

    seed: Annotated[str, about("In canonical form.", "pizza-night")]
    deck: Annotated[tuple[CardName, ...], about("28 pyramid cards from the apex, then the stock.")]
    difficulty: KnownGrade


class FairDeals(Struct):
    """Deals to keep for playing offline."""

    passes: Passes
    items: Annotated[
        list[FairDeal], about("At least one; fewer than asked if the server is short.")
    ]


class DailyQuery(Form, kw_only=True):
    date: Annotated[datetime.date | None, about("In UTC; today unless given.")] = None


class Daily(Struct):
    """One secret deal for everyone, per UTC date and pass mode."""

    date: Annotated[datetime.date, about("In UTC.")]
    passes: Passes
    seed_hash: SeedHash
    seed: Annotated[str | None, about("Shown once the date is over and its last game has ended.")]
    resets_at: Annotated[Timestamp, about("When this date ends.")]
    player_count: Annotated[int, about("Players who have begun it.")]
    game_id: Annotated[Id | None, about("The caller's attempt, if any.")]
    closed_reason: Annotated[
        str | None, about("Why nobody can begin it any more, if it was closed before its time.")
    ] = None
    difficulty: KnownGrade = None
