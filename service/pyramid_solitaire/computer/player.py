"""The simulated player. It is casual by default; tips and then sampling make it stronger."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import islice
from random import Random
from typing import NamedTuple

from pyramid_solitaire.computer.samples import is_exact, samples
from pyramid_solitaire.computer.tips import GUIDE, Tip
from pyramid_solitaire.computer.view import View
from pyramid_solitaire.rules import REMOVALS, Move, Passes, Position

_MAX_IDLE_PASSES = 2
"""After this many passes without a removal, tips can no longer make the player skip one."""
_STRONGEST_SAMPLES = 16


class Turn(NamedTuple):
    move: Move
    removal_count: int
    """How many removals there were to choose from."""
    after: Position


class Player(NamedTuple):
    seed: str
    """Seeds all of the player's random choices."""
    tips: Sequence[Tip] = ()
    sample_count: int = 0
    miss_rate: float = 0
    """The probability of overlooking the available removals on a turn."""

    @classmethod
    def guided(cls, seed: str, passes: Passes) -> "Player":
        return cls(seed, GUIDE[passes])

    @classmethod
    def strongest(cls, seed: str, passes: Passes) -> "Player":
        return cls(seed, GUIDE[passes], _STRONGEST_SAMPLES)

    def wins(self, start: Position) -> bool:
        position = start
        for turn in self.play(start):
            position = turn.after
        return position.won

    def play(self, position: Position) -> Iterator[Turn]:
        """Yields each turn, until the game is won or stuck."""
        idle_passes = 0
        random = Random(self.seed) if self.miss_rate else None
        while not (position.won or position.stuck):
            legal = position.legal_moves()
            draw_move = None if legal[-1] in REMOVALS else legal[-1]
            removals = legal[:-1] if draw_move else legal
            move = draw_move
            if removals and not (draw_move and random and random.random() < self.miss_rate):
                may_skip = idle_passes < _MAX_IDLE_PASSES
                move = self._choose(View.of(position), removals, draw_move, may_skip=may_skip)
            assert move
            before, position = position, position.play(move)
            if move in REMOVALS:
                idle_passes = 0
            else:
                idle_passes += position.pass_number - before.pass_number
            yield Turn(move, len(removals), position)

    def _choose(
        self, view: View, removals: list[Move], draw_move: Move | None, *, may_skip: bool
    ) -> Move | None:
        """`onward` is the draw or recycle, if there is one."""
        may_wait = bool(draw_move) and may_skip
        if self.sample_count and (best := self._best_by_sampling(view, removals, draw_move)):
            removals = [move for move in removals if move in best]
            may_wait = draw_move in best and not is_exact(view)
        preferred = removals
        for tip in self.tips:
            preferred = tip.narrow(view, preferred)
        return min(
            preferred or ([] if may_wait else removals), key=self._tie_breaker, default=draw_move
        )

    def _best_by_sampling(
        self, view: View, removals: list[Move], draw_move: Move | None
    ) -> list[Move]:
        """The moves that win in the most samples; none if nothing wins."""
        if kings := list(filter(view.is_king, removals)):
            return kings
        moves = [*removals, draw_move] if draw_move else removals
        limit = None if is_exact(view) else self.sample_count
        solved = [
            sample.wins for sample in islice(samples(view, moves, self.seed), limit) if sample.wins
        ]
        wins = [sum(column) for column in zip(*solved, strict=True)]
        return [move for move, won in zip(moves, wins, strict=False) if won == max(wins) > 0]

    def _tie_breaker(self, move: Move) -> bytes:
        """Players with the same seed break ties alike, so that only their tips make them differ."""
        return sha256(f"{self.seed}:{move}".encode()).digest()
