"""Judges each decision in a game, using only the cards that the player had seen."""

from collections.abc import Sequence
from itertools import accumulate
from statistics import fmean
from typing import NamedTuple

from pyramid_solitaire.computer.chances import Chance, chances
from pyramid_solitaire.computer.reasons import Reason, explain
from pyramid_solitaire.computer.view import View
from pyramid_solitaire.rules import DRAW, REMOVALS, Move, Position, Verdict

_FAULT_THRESHOLDS = {"blunder": 0.15, "mistake": 0.10, "inaccuracy": 0.05}
"""Maps each judgement to the smallest loss of winning chance that earns it."""


class Choice(NamedTuple):
    """A legal move in a position where the player went wrong."""

    move: Move
    chance: float
    comparison: str
    """`better`, `same` or `worse` than the move that was made."""
    reason: Reason | None
    """Why it is a fault, if it is one."""


class Decision(NamedTuple):
    at: int
    """The move's index in the game."""
    move: Move
    chance: float
    """The share of the unseen stock's orders in which the game can be won after the move."""
    best_move: Move
    best_chance: float
    judgement: str
    fatal: bool = False
    """Whether the move turned a possible win into a proven loss."""
    choices: tuple[Choice, ...] = ()
    """For a fault, every legal move, starting with the one that was made."""

    @property
    def is_fault(self) -> bool:
        return self.judgement in _FAULT_THRESHOLDS

    @property
    def reason(self) -> Reason | None:
        return self.choices[0].reason if self.choices else None


class Analysis(NamedTuple):
    decisions: list[Decision]
    accuracy: float | None
    """The share of decisions that were no mistake, among those made while a win was possible."""
    outcome: str
    final_chance: float

    @property
    def faults(self) -> list[Decision]:
        """The worst first: the one that left no win, then by the chance that each lost."""
        return sorted(
            (decision for decision in self.decisions if decision.is_fault),
            key=lambda fault: (not fault.fatal, fault.chance - fault.best_chance),
        )


def analyse(start: Position, moves: Sequence[Move]) -> Analysis:
    positions = list(accumulate(moves, Position.play, initial=start))
    decisions = []
    now: Chance | None = None  # The position's chance, until a new card changes it.
    for index, (move, position) in enumerate(zip(moves, positions, strict=False)):
        legal = [move, *(other for other in position.legal_moves() if other != move)]
        if len(legal) > 1:
            view = View.of(position)
            found = _chances(view, legal, now)
            decisions.append(_judge(index, view, found))
            now = found[move]
        if move == DRAW and position.pass_number == 1 and now and not now.lost:
            now = None
    correct = [not decision.is_fault for decision in decisions if decision.best_chance]
    accuracy = round(fmean(correct), 3) if correct else None
    end = positions[-1]
    if end.won:
        return Analysis(decisions, accuracy, "won", 1.0)
    if not end.stuck and (left := (now or chances(View.of(end), [None])[0]).share):
        return Analysis(decisions, accuracy, "unfinished", left)
    return Analysis(decisions, accuracy, "unlucky" if all(correct) else "misplayed", 0.0)


def _chances(view: View, legal: list[Move], now: Chance | None) -> dict[Move, Chance]:
    """The chances of the move that was made, which is first, and of any that may be better."""
    move = legal[0]
    if now and now.lost:
        return {move: now}
    if move in REMOVALS and view.is_king(move):  # Removing a King never hurts.
        return {move: now or chances(view, [move])[0]}
    return dict(zip(legal, chances(view, legal), strict=True))


def _judge(index: int, view: View, found: dict[Move, Chance]) -> Decision:
    """The first move of `found` is the one that was made, so it wins a tie for the best."""
    move, made = next(iter(found.items()))
    best_move = max(found, key=lambda m: (found[m].share, found[m].verdict is Verdict.WINNABLE))
    best = found[best_move]
    fault = _fault(made, best)
    judgement = fault or ("good" if made.loss_against(best) > 0 else "best")
    decision = Decision(index, move, made.share, best_move, best.share, judgement)
    if not fault:
        return decision
    choices = tuple(
        Choice(
            other,
            chance.share,
            "better" if _fault(made, chance) else "worse" if _fault(chance, made) else "same",
            explain(view, other, best_move) if _fault(chance, best) else None,
        )
        for other, chance in found.items()
    )
    return decision._replace(fatal=made.throws_away(best), choices=choices)


def _fault(chance: Chance, other: Chance) -> str | None:
    """What kind of fault a move is beside another move, if any."""
    loss = chance.loss_against(other)
    named = (name for name, threshold in _FAULT_THRESHOLDS.items() if loss >= threshold)
    return next(named, "inaccuracy" if chance.throws_away(other) else None)
