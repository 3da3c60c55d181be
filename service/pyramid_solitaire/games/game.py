"""One player's game. Each change gives a new `Game` or raises; nothing here does I/O."""

import datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from pyramid_solitaire.clock import MILLISECOND
from pyramid_solitaire.rules import (
    PLACES,
    REMOVALS,
    UNDO,
    Deck,
    Move,
    Passes,
    Position,
    Seed,
)
from pyramid_solitaire.store.packing import ENTRY_BYTES, pack_entry, unpack_entry, unpack_log

Kind = Literal["practice", "ranked", "daily", "race"]
EndReason = Literal["cleared", "stuck", "resigned", "timeout"]

MAX_LOG_ENTRIES = 5000
TIME_LIMIT = datetime.timedelta(hours=1)
PRACTICE_IDLE_LIMIT = datetime.timedelta(days=30)
UNPLAYED_LIFE = datetime.timedelta(days=1)


class Game(Struct, frozen=True, kw_only=True, array_like=True, gc=False):
    id: str
    player_id: str
    kind: Kind
    position: Position
    seed: Seed | None
    secret: bool
    revealed: bool
    started_at: datetime.datetime
    expires_at: datetime.datetime
    race_code: str | None = None
    date: datetime.date | None = None
    version: int = 0
    revision: int = 0
    """Counts the changes that leave `version` as it is."""
    log: bytes = b""
    """Every accepted move and undo. Entry `n` was made on version `n`."""
    moves: int = 0
    elapsed_ms: int = 0
    """When the last standing removal from the pyramid was made."""
    assisted: bool = False
    first_attempt: bool = False
    """Settled as the game ends: unassisted, and the player's first on this seed."""
    end_reason: EndReason | None = None
    finished_at: datetime.datetime | None = None

    @property
    def stamp(self) -> int:
        """Rises with every change, so two copies with one stamp are the same."""
        return self.version + self.revision

    @property
    def previous_entry(self) -> bytes:
        """The log's last entry but one."""
        return self.log[-2 * ENTRY_BYTES : -ENTRY_BYTES]

    @property
    def deck(self) -> Deck:
        return self.position.deck

    @property
    def passes(self) -> Passes:
        return self.position.passes

    @property
    def dealt(self) -> Position:
        return Position.deal(self.deck, self.passes)

    @property
    def unplayed(self) -> bool:
        """Such a game counts nowhere, and is deleted after a day."""
        return self.kind == "practice" and not self.log

    @property
    def due_at(self) -> datetime.datetime | None:
        if self.unplayed:
            return self.started_at + UNPLAYED_LIFE
        return None if self.end_reason else self.expires_at

    def is_overdue(self, now: datetime.datetime) -> bool:
        return not self.end_reason and now >= self.expires_at

    def takes_move(self, version: int, now: datetime.datetime) -> bool:
        return (
            version == self.version < MAX_LOG_ENTRIES
            and not self.end_reason
            and self.started_at <= now < self.expires_at
        )

    def has_accepted(self, move: Move, version: int) -> bool:
        return version < len(self.log) // ENTRY_BYTES and unpack_entry(self.log, version)[0] == move

    def play(self, move: Move, now: datetime.datetime) -> "Game":
        at_ms = (now - self.started_at) // MILLISECOND
        practice = self.kind == "practice"
        if move == UNDO and self.moves:
            *standing, (undone, _) = standing_log(self.log)
            position, moves = self.position.before(undone), self.moves - 1
            elapsed_ms = _last_removal_ms(self.deck, standing)
        else:
            position, moves = self.position.play(move), self.moves + 1
            elapsed_ms = self.elapsed_ms if position.shape == self.position.shape else at_ms
        end_reason: EndReason | None = None
        if position.won:
            end_reason = "cleared"
        elif not practice and position.stuck:
            end_reason = "stuck"
        return replace(
            self,
            position=position,
            version=self.version + 1,
            log=self.log + pack_entry(move, at_ms),
            moves=moves,
            elapsed_ms=elapsed_ms,
            assisted=self.assisted or move == UNDO,
            expires_at=now + PRACTICE_IDLE_LIMIT if practice else self.expires_at,
            end_reason=end_reason,
            finished_at=now if end_reason else None,
        )

    def resign(self, now: datetime.datetime) -> "Game":
        if self.end_reason:
            return self
        return self.time_out() if self.is_overdue(now) else self._end("resigned", now)

    def time_out(self) -> "Game":
        return self._end("timeout", self.expires_at)

    def revise(self, **changes: object) -> "Game":
        return replace(self, revision=self.revision + 1, **changes)

    def _end(self, reason: EndReason, at: datetime.datetime) -> "Game":
        return replace(self, version=self.version + 1, end_reason=reason, finished_at=at)


def standing_log(log: bytes) -> list[tuple[Move, int]]:
    """The moves that were not undone, each with its time."""
    standing: list[tuple[Move, int]] = []
    for entry in unpack_log(log):
        if entry[0] == UNDO:
            standing.pop()
        else:
            standing.append(entry)
    return standing


def _last_removal_ms(deck: Deck, standing: list[tuple[Move, int]]) -> int:
    pyramid = set(deck[:PLACES])
    for move, at_ms in reversed(standing):
        if not pyramid.isdisjoint(REMOVALS.get(move, ())):
            return at_ms
    return 0
