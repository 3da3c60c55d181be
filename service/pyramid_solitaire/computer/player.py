"""One player of any strength: casual, until tips and then samples are added."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import islice
from random import Random
from typing import NamedTuple

from pyramid_solitaire.computer.samples import is_exact, samples
from pyramid_solitaire.computer.tips import GUIDE, Tip
from pyramid_solitaire.computer.view import View
from pyramid_solitaire.rules import REMOVALS, Move, Passes, Position

_PATIENT_PASSES = 2
"""Nobody passes up a match for longer."""
_STRONGEST_SAMPLES = 16


class Turn(NamedTuple):
    move: Move
    on_offer: int
    """How many removals there were to choose from."""
    after: Position


class Player(NamedTuple):
    whim: str
    """Seeds all of the player's chance."""
    tips: Sequence[Tip] = ()
    sample_count: int = 0
    oversight: float = 0
    """How often a match goes unnoticed."""

    @classmethod
    def guided(cls, whim: str, passes: Passes) -> "Player":
        return cls(whim, GUIDE[passes])

    @classmethod
    def strongest(cls, whim: str, passes: Passes) -> "Player":
        return cls(whim, GUIDE[passes], _STRONGEST_SAMPLES)

    def wins(self, start: Position) -> bool:
        position = start
        for turn in self.play(start):
            position = turn.after
        return position.won

    def play(self, position: Position) -> Iterator[Turn]:
        """Until the game is won or stuck."""
        idle_passes = 0
        notice = Random(self.whim) if self.oversight else None
        while not (position.won or position.stuck):
            legal = position.legal_moves()
            onward = None if legal[-1] in REMOVALS else legal[-1]
            removals = legal[:-1] if onward else legal
            move = onward
            if removals and not (onward and notice and notice.random() < self.oversight):
                patient = idle_passes < _PATIENT_PASSES
                move = self._choose(View.of(position), removals, onward, patient=patient)
            assert move
            before, position = position, position.play(move)
            if move in REMOVALS:
                idle_passes = 0
            else:
                idle_passes += position.pass_number - before.pass_number
            yield Turn(move, len(removals), position)

    def _choose(
        self, view: View, removals: list[Move], onward: Move | None, *, patient: bool
    ) -> Move | None:
        """`onward` is the draw or recycle, if there is one."""
        may_wait = bool(onward) and patient
        if self.sample_count and (best := self._likeliest(view, removals, onward)):
            removals = [move for move in removals if move in best]
            may_wait = onward in best and not is_exact(view)
        liked = removals
        for tip in self.tips:
            liked = tip.narrow(view, liked)
        return min(liked or ([] if may_wait else removals), key=self._luck, default=onward)

    def _likeliest(self, view: View, removals: list[Move], onward: Move | None) -> list[Move]:
        """The moves that win in the most samples; none if nothing wins."""
        if kings := list(filter(view.is_king, removals)):
            return kings
        moves = [*removals, onward] if onward else removals
        most = None if is_exact(view) else self.sample_count
        solved = [one.wins for one in islice(samples(view, moves, self.whim), most) if one.wins]
        wins = [sum(column) for column in zip(*solved, strict=True)]
        return [move for move, won in zip(moves, wins, strict=False) if won == max(wins) > 0]

    def _luck(self, move: Move) -> bytes:
        """Ties fall alike for all players with one whim, so that only their tips part them."""
        return sha256(f"{self.whim}:{move}".encode()).digest()
