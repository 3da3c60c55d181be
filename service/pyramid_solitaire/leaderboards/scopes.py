"""How a board is divided: not at all, by period, by daily deal, by seed or by club.

A key names one part. It goes into the stored entries' `board_id`, so its spelling never changes.
"""

import datetime
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, get_args

from pyramid_solitaire import wire
from pyramid_solitaire.games.outcome import Outcome
from pyramid_solitaire.wire.errors import InvalidRequestError

Fact_contra = TypeVar("Fact_contra", contravariant=True)

_PERIODS: tuple[wire.Period, ...] = get_args(wire.Period)


@dataclass(frozen=True)
class Scope(Generic[Fact_contra]):
    parameters: tuple[str, ...]
    """The query's parameters that pick a part."""
    keys: Callable[[Fact_contra], Iterable[str]]
    """The parts that a fact belongs to."""
    asked: Callable[[wire.BoardQuery, datetime.date], str]
    """The part that a query means, given today's date."""


def period_key(period: wire.Period, day: datetime.date) -> str:
    year, week, _ = day.isocalendar()
    date = day.isoformat()
    return {"all": "all", "month": date[:7], "week": f"{year}-W{week}", "day": date}[period]


def _period_asked(query: wire.BoardQuery, today: datetime.date) -> str:
    if query.date and query.period == "all":
        raise InvalidRequestError("add period=day, week or month", "date")
    return period_key(query.period, query.date or today)


def _seed_asked(query: wire.BoardQuery, _: datetime.date) -> str:
    if not query.seed:
        raise InvalidRequestError(f"the {query.board} board needs one", "seed")
    return query.seed


def _club_asked(query: wire.BoardQuery, today: datetime.date) -> str:
    if not query.club:
        raise InvalidRequestError(f"the {query.board} board needs one", "club")
    return f"{query.club}/{_period_asked(query, today)}"


ALL_TIME: Scope[Any] = Scope((), lambda _: ["all"], lambda *_: "all")
PERIODS: Scope[Any] = Scope(
    ("period", "date"),
    lambda fact: [period_key(period, fact.at.date()) for period in _PERIODS],
    _period_asked,
)
CLUB_PERIODS: Scope[Any] = Scope(
    ("club", *PERIODS.parameters),
    lambda fact: [f"{fact.club_id}/{key}" for key in PERIODS.keys(fact)],
    _club_asked,
)
DAILY_DEAL: Scope[Outcome] = Scope(
    ("date",),
    lambda game: [game.date.isoformat()] if game.date else [],
    lambda query, today: (query.date or today).isoformat(),
)
SEED: Scope[Outcome] = Scope(("seed",), lambda game: [game.seed] if game.seed else [], _seed_asked)
