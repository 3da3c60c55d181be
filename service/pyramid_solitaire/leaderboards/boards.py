"""Which boards there are, and what a result scores on them. A lower score ranks higher."""

import datetime
from enum import IntEnum
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple, get_args

from pyramid_solitaire.rules import PLACES, Passes
from pyramid_solitaire.wire import BoardName, Period

PERIODS: tuple[Period, ...] = get_args(Period)


class Audience(IntEnum):
    PEOPLE = 0
    BOTS = 1
    NOBODY = 2

    @classmethod
    def of(cls, *, bot: bool, hidden: bool) -> "Audience":
        return cls.NOBODY if hidden else cls.BOTS if bot else cls.PEOPLE


class Result(NamedTuple):
    """What the boards need to know of an ended game."""

    game_id: str
    passes: Passes
    cleared: int
    moves: int
    elapsed_ms: int
    finished_at: datetime.datetime


class Mark(NamedTuple):
    """A player's claim to a place on one board."""

    board: int
    score: int
    achieved_at: datetime.datetime
    game_id: str | None = None


@lru_cache(maxsize=1024)
def board_id(passes: Passes, name: BoardName, scope: str = "all") -> int:
    """Eight bytes stand for the board in each entry. They are stored, so this never changes."""
    return int.from_bytes(sha256(f"{passes}/{name}/{scope}".encode()).digest()[:8], signed=True)


def period_scope(period: Period, day: datetime.date) -> str:
    year, week, _ = day.isocalendar()
    date = day.isoformat()
    return {"all": "all", "month": date[:7], "week": f"{year}-W{week}", "day": date}[period]


def ranked_win_marks(win: Result, streak: int) -> list[Mark]:
    """Each counts only if it beats the player's entry."""
    at = win.finished_at
    marks = [Mark(board_id(win.passes, "streak"), -streak, at)]
    for scope in _scopes(win):
        marks += (
            Mark(board_id(win.passes, "fastest", scope), win.elapsed_ms, at, win.game_id),
            Mark(board_id(win.passes, "fewest_moves", scope), win.moves, at, win.game_id),
        )
    return marks


def win_count_marks(win: Result) -> list[Mark]:
    """Each is added to the player's entry."""
    return [
        Mark(board_id(win.passes, "wins", scope), -1, win.finished_at) for scope in _scopes(win)
    ]


def deal_mark(result: Result, seed: str) -> Mark:
    return _one_deal_mark(board_id(result.passes, "deal", seed), result)


def daily_mark(result: Result, date: datetime.date) -> Mark:
    return _one_deal_mark(board_id(result.passes, "daily", date.isoformat()), result)


def rating_mark(passes: Passes, rating: int, rated_at: datetime.datetime) -> Mark:
    return Mark(board_id(passes, "rating"), -rating, rated_at)


def value_of(name: BoardName, score: int) -> int:
    if name in ("daily", "deal"):
        return PLACES - (score >> 56)
    return score if name in ("fastest", "fewest_moves") else -score


def _one_deal_mark(board: int, result: Result) -> Mark:
    """Most cards cleared, then least time, then fewest moves."""
    score = (PLACES - result.cleared) << 56 | result.elapsed_ms << 16 | result.moves
    return Mark(board, score, result.finished_at, result.game_id)


def _scopes(win: Result) -> list[str]:
    return [period_scope(period, win.finished_at.date()) for period in PERIODS]
