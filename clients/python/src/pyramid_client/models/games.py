"""A game, and what is known of it afterwards."""

import datetime as dt

from pyramid_client.models.base import Model, _Graded
from pyramid_client.models.players import Player


class _Played(_Graded, frozen=True, kw_only=True):
    offline: bool = False
    """It was imported, so it sets no record and counts for no board or streak."""


class Game(_Played, frozen=True):
    id: str
    kind: str
    """`practice`, `ranked`, `daily` or `race`."""
    passes: str
    seed: str | None
    seed_hash: str | None
    revealed: bool
    race_code: str | None
    date: dt.date | None
    status: str
    """`waiting` for a countdown, `playing`, `won` or `lost`."""
    end_reason: str | None
    """`cleared`, `stuck`, `resigned` or `timeout`."""
    stuck: bool
    assisted: bool
    version: int
    moves: int
    cleared: int
    pass_number: int
    pyramid: list[str | None]
    """28 places from the apex, left to right; None where a card is gone."""
    stock: int
    waste: list[str]
    """From bottom to top."""
    legal_moves: list[str]
    started_at: dt.datetime
    expires_at: dt.datetime
    finished_at: dt.datetime | None
    elapsed_ms: int | None

    @property
    def over(self) -> bool:
        return self.finished_at is not None

    @property
    def rows(self) -> list[list[str | None]]:
        """The pyramid as seven rows, from the apex."""
        return [self.pyramid[row * (row + 1) // 2 :][: row + 1] for row in range(7)]


class Hint(Model, frozen=True):
    verdict: str
    """`winnable`, `unwinnable` or `unknown`."""
    move: str | None
    undo_count: int | None
    version: int


class LoggedMove(Model, frozen=True):
    move: str
    at_ms: int


class Replay(_Played, frozen=True):
    id: str
    kind: str
    passes: str
    seed: str | None
    deck: list[str]
    player: Player
    log: list[LoggedMove]
    status: str
    end_reason: str | None
    assisted: bool
    cleared: int
    moves: int
    elapsed_ms: int | None
    finished_at: dt.datetime | None
    racer_type: str = "player"
    """`house` for a game of the computer's."""
    voided: bool = False
    """The operator has struck it off the boards."""


class Decision(Model, frozen=True):
    index: int
    """Into the replay's `log`."""
    move: str
    chance: float
    """That the game can still be won after the move, from 0 to 1."""
    best_move: str
    best_chance: float
    judgement: str
    """`best`, `good`, `inaccuracy`, `mistake` or `blunder`."""


class Analysis(Model, frozen=True):
    decisions: list[Decision]
    accuracy: float | None
    outcome: str
    """`won`, `misplayed`, `unlucky` or `unfinished`."""


class Review(Model, frozen=True):
    verdict: str
    losing_move: int | None
    """An index into the replay's `log`."""
    solution: list[str] | None
