"""A whole timed game that plays out by the clock: a computer rival's, or a ghost."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from hashlib import sha256

from msgspec import Struct
from msgspec.structs import replace

from pyramid_solitaire.computer.rivals import Timed
from pyramid_solitaire.games.game import EndReason, Game
from pyramid_solitaire.games.move_log import last_removal_ms, position_after
from pyramid_solitaire.games.packing import ENTRY_BYTES, pack_entry, unpack_entry
from pyramid_solitaire.infra.clock import MILLISECOND
from pyramid_solitaire.rules import Position


class Recording(Struct, frozen=True):
    id: str
    """A computer rival's id follows from its name, so that it is the same in every round."""
    game_id: str
    """For a ghost, the game that it plays back."""
    name: str
    level: int | None
    ghost_of: str | None
    log: bytes
    end_reason: EndReason
    end_ms: int

    @classmethod
    def of_computer(
        cls, game_id: str, name: str, level: int, start: Position, timed: Sequence[Timed]
    ) -> "Recording":
        log = b"".join(pack_entry(*one) for one in timed)
        won = position_after(start.deck, start.passes, log).won
        racer_id = sha256(name.encode()).hexdigest()[:15]
        end_ms = timed[-1].at_ms if timed else 0
        return cls(racer_id, game_id, name, level, None, log, "cleared" if won else "stuck", end_ms)

    @classmethod
    def of_game(cls, racer_id: str, name: str, game: Game) -> "Recording":
        """Practice goes on when it is stuck, but its ghost stops there, as a racer would."""
        assert game.end_reason
        assert game.finished_at
        reason, end_ms = game.end_reason, (game.finished_at - game.started_at) // MILLISECOND
        if game.position.stuck:
            reason, end_ms = "stuck", _at_ms(game.log, game.moves - 1) if game.log else 0
        return cls(racer_id, game.id, name, None, game.player_id, game.log, reason, end_ms)

    @property
    def racer_type(self) -> str:
        return "ghost" if self.ghost_of else "house"

    def game_at(self, dealt: Game, now: datetime) -> Game:
        """`dealt` is the race's game before any move. The result shows nothing later than `now`."""
        limit_ms = (dealt.expires_at - dealt.started_at) // MILLISECOND
        end_ms, now_ms = min(self.end_ms, limit_ms), (now - dealt.started_at) // MILLISECOND
        moves = self._moves_by(min(now_ms, limit_ms - 1))
        log = self.log[: moves * ENTRY_BYTES]
        ended = now_ms >= end_ms
        reason = self.end_reason if self.end_ms < limit_ms else "timeout"
        return replace(
            dealt,
            id=self.game_id,
            player_id=self.id,
            position=position_after(dealt.deck, dealt.passes, log),
            version=moves + ended,
            log=log,
            moves=moves,
            elapsed_ms=last_removal_ms(dealt.deck, log),
            end_reason=reason if ended else None,
            finished_at=dealt.started_at + end_ms * MILLISECOND if ended else None,
        )

    def next_change(self, game: Game) -> datetime | None:
        """When the game that `game_at` returned next changes."""
        if game.end_reason:
            return None
        more = len(game.log) < len(self.log)
        at_ms = _at_ms(self.log, game.moves) if more else self.end_ms
        return min(game.started_at + at_ms * MILLISECOND, game.expires_at)

    def _moves_by(self, ms: int) -> int:
        entries = range(len(self.log) // ENTRY_BYTES)
        return bisect_right(entries, ms, key=partial(_at_ms, self.log))


def _at_ms(log: bytes, index: int) -> int:
    return unpack_entry(log, index)[1]
