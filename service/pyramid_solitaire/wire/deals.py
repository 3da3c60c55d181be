"""Public deals, and the deal of the day."""

import datetime
from typing import Annotated

from msgspec import Struct, field

from pyramid_solitaire.rules import MalformedError, Passes, Verdict
from pyramid_solitaire.wire.fields import (
    AddedQuery,
    CardName,
    Cleared,
    Elapsed,
    Form,
    Grade,
    Id,
    KnownGrade,
    MoveCount,
    SeedHash,
    Timestamp,
    TypedPasses,
    about,
    parsed_by,
)
from pyramid_solitaire.wire.games import GameStatus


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


class DealQuery(AddedQuery, kw_only=True):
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


def _read_month(sent: str) -> str:
    try:
        return datetime.date.fromisoformat(f"{sent.strip()}-01").isoformat()[:7]
    except ValueError:
        raise MalformedError("give a year and a month, such as 2026-12") from None


Month = Annotated[str, about("A year and a month, in UTC.", "2026-12"), parsed_by(_read_month)]


class CalendarQuery(Form, kw_only=True):
    passes: TypedPasses = Passes.THREE
    month: Annotated[Month, about("Such as `2026-12`; this month unless given.")] | None = None


class Attempt(Struct):
    """One of the caller's games on a daily deal."""

    game_id: Id
    status: Annotated[GameStatus, about("`playing`, `won` or `lost`.")]
    cleared: Cleared
    moves: MoveCount
    elapsed_ms: Elapsed


class CalendarDay(Struct):
    """A date that had a daily."""

    date: Annotated[datetime.date, about("In UTC.")]
    seed: Annotated[str | None, about("Once it is revealed, deal it to play it as practice.")]
    attempt: Annotated[Attempt | None, about("The caller's game on the day.")]
    practice: Annotated[Attempt | None, about("Their best later game on the seed, in this mode.")]


class Calendar(Struct):
    """A month of dailies in one pass mode."""

    passes: Passes
    month: Month
    items: Annotated[list[CalendarDay], about("In order, up to today.")]
