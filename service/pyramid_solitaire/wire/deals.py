"""Public deals, and the deal of the day."""

import datetime
from typing import Annotated

from msgspec import Struct, field

from pyramid_solitaire.rules import MalformedError, Passes, Verdict
from pyramid_solitaire.wire.fields import (
    CardName,
    Cleared,
    DealDifficulty,
    DifficultyName,
    Elapsed,
    Form,
    Id,
    LenientQuery,
    MoveCount,
    PassesInput,
    SeedHash,
    Timestamp,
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

    one: DifficultyName = field(name="1")
    three: DifficultyName = field(name="3")
    unlimited: DifficultyName


class DealQuery(LenientQuery, kw_only=True):
    grade: Annotated[bool, about("Fills in `difficulties`, which can take a few seconds.")] = False


class Deal(Struct):
    """The cards that a seed deals."""

    seed: Annotated[str, about("The seed, in canonical form.", "pizza-night")]
    deck: Annotated[tuple[CardName, ...], about("28 pyramid cards from the apex, then the stock.")]
    verdicts: Verdicts
    difficulties: Annotated[Difficulties | None, about("Null unless `grade` is true.")] = None


class FairDealQuery(Form, kw_only=True):
    passes: PassesInput = Passes.THREE
    limit: Annotated[int, about("The maximum number of deals.", 5, ge=1, le=10)] = 5


class FairDeal(Struct):
    """A public deal that can be won without seeing the stock."""

    seed: Annotated[str, about("The seed, in canonical form.", "pizza-night")]
    deck: Annotated[tuple[CardName, ...], about("28 pyramid cards from the apex, then the stock.")]
    difficulty: DealDifficulty


class FairDeals(Struct):
    """Deals to keep for playing offline."""

    passes: Passes
    items: Annotated[
        list[FairDeal], about("At least one. Fewer than `limit` if the server has too few ready.")
    ]


class DailyQuery(Form, kw_only=True):
    date: Annotated[datetime.date | None, about("A date in UTC. The default is today.")] = None


class Daily(Struct):
    """One secret deal for everyone, per UTC date and pass mode."""

    date: Annotated[datetime.date, about("The date, in UTC.")]
    passes: Passes
    seed_hash: SeedHash
    seed: Annotated[str | None, about("Null until the date is over and its last game has ended.")]
    resets_at: Annotated[Timestamp, about("When this date ends.")]
    player_count: Annotated[int, about("How many players have started this daily.")]
    game_id: Annotated[Id | None, about("The caller's game on this daily, if any.")]
    closed_reason: Annotated[
        str | None, about("Why the daily can no longer be started, if it was closed early.")
    ] = None
    difficulty: DealDifficulty = None


def _parse_month(value: str) -> str:
    try:
        return datetime.date.fromisoformat(f"{value.strip()}-01").isoformat()[:7]
    except ValueError:
        raise MalformedError("give a year and a month, such as 2026-12") from None


Month = Annotated[str, about("A year and a month, in UTC.", "2026-12"), parsed_by(_parse_month)]


class CalendarQuery(Form, kw_only=True):
    passes: PassesInput = Passes.THREE
    month: Annotated[Month, about("Such as `2026-12`. The default is this month.")] | None = None


class Attempt(Struct):
    """One of the caller's games on a daily deal."""

    game_id: Id
    status: Annotated[GameStatus, about("`playing`, `won` or `lost`.")]
    cleared: Cleared
    moves: MoveCount
    elapsed_ms: Elapsed


class CalendarDay(Struct):
    """A date that had a daily."""

    date: Annotated[datetime.date, about("The date, in UTC.")]
    seed: Annotated[str | None, about("Null until revealed. Deal it to practise this daily.")]
    attempt: Annotated[Attempt | None, about("The caller's game on the day.")]
    practice: Annotated[
        Attempt | None, about("The caller's best later game on this seed and pass mode.")
    ]


class Calendar(Struct):
    """A month of dailies in one pass mode."""

    passes: Passes
    month: Month
    items: Annotated[list[CalendarDay], about("The dates that had a daily, in order, up to today.")]
