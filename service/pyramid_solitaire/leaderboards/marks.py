"""A mark is a claim to a place on one board. These rules say what a second does to the first."""

from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple, TypeAlias


class Mark(NamedTuple):
    player_id: str
    board: int
    score: int
    achieved_at: datetime
    game_id: str | None


Keep: TypeAlias = Callable[[Mark, Mark], Mark]


def keep_best(old: Mark, new: Mark) -> Mark:
    return min(old, new, key=lambda mark: (mark.score, mark.achieved_at))


def keep_total(old: Mark, new: Mark) -> Mark:
    latest = max(old.achieved_at, new.achieved_at)
    return new._replace(score=old.score + new.score, achieved_at=latest)


def keep_latest(_: Mark, new: Mark) -> Mark:
    return new
