"""Deals, the daily and its calendar."""

import datetime as dt

from pyramid_client.models.base import ByPasses, Model, _Graded


class Deal(Model, frozen=True):
    seed: str
    deck: list[str]
    verdicts: ByPasses[str]
    difficulties: ByPasses[str] | None = None


class FairDeal(_Graded, frozen=True):
    seed: str
    deck: list[str]


class FairDeals(Model, frozen=True):
    passes: str
    items: list[FairDeal]


class Daily(_Graded, frozen=True):
    date: dt.date
    passes: str
    seed_hash: str | None
    seed: str | None
    resets_at: dt.datetime
    player_count: int
    game_id: str | None
    closed_reason: str | None = None
    """Why nobody can begin it any more, if it was closed before its time."""


class Attempt(Model, frozen=True):
    game_id: str
    status: str
    cleared: int
    moves: int
    elapsed_ms: int | None


class CalendarDay(Model, frozen=True):
    date: dt.date
    seed: str | None
    """Once it is revealed, `games.create(seed=...)` deals it as practice."""
    attempt: Attempt | None
    """Your game on the day."""
    practice: Attempt | None
    """Your best later game on the seed."""


class Calendar(Model, frozen=True):
    passes: str
    month: str
    items: list[CalendarDay]
    """The dates that had a daily, up to today."""
