"""Judges each decision in a game, using only the cards that the player had seen."""

from collections.abc import Sequence
from itertools import accumulate
from math import sqrt
from statistics import fmean, pstdev
from typing import NamedTuple

from pyramid_solitaire.computer.samples import is_exact, samples
from pyramid_solitaire.computer.view import View
from pyramid_solitaire.rules import Move, Position

_MIN_SAMPLES = 8
_MAX_SAMPLES = 200
_QUICK_BUDGET = 3_000
"""Positions to search for a move that looks best so far."""
_THOROUGH_BUDGET = 12_000
"""Positions to search for a move that looks worse than another."""
_STANDARD_ERRORS = 2
_MISTAKE_THRESHOLDS = {"blunder": 0.15, "mistake": 0.10, "inaccuracy": 0.05}
"""Maps each judgement to the smallest loss of winning chance that earns it."""


class Decision(NamedTuple):
    at: int
    """The move's index in the game."""
    move: Move
    chance: float
    """The share of the unseen stock's orders in which the game can be won after the move."""
    best_move: Move
    best_chance: float
    judgement: str


class Analysis(NamedTuple):
    decisions: list[Decision]
    accuracy: float | None
    """The share of decisions that were no mistake, among those made while a win was possible."""
    outcome: str


def analyse(start: Position, moves: Sequence[Move]) -> Analysis:
    positions = list(accumulate(moves, Position.play, initial=start))
    decisions = []
    for index, (move, position) in enumerate(zip(moves, positions, strict=False)):
        others = [other for other in position.legal_moves() if other != move]
        if others and (wins := _sampled_wins(View.of(position), [move, *others])):
            decisions.append(
                _judge(index, [move, *others], wins, exact=is_exact(View.of(position)))
            )
    correct = [
        decision.judgement not in _MISTAKE_THRESHOLDS
        for decision in decisions
        if decision.best_chance
    ]
    accuracy = round(fmean(correct), 3) if correct else None
    return Analysis(decisions, accuracy, _outcome(positions[-1], correct=all(correct)))


def _sampled_wins(view: View, moves: Sequence[Move | None]) -> list[tuple[bool, ...]]:
    """For each move, whether it wins in each sample. The first move is the one that was made."""
    solved: list[tuple[bool, ...]] = []
    totals = [0] * len(moves)
    spent = 0
    for tried, sample in enumerate(samples(view, moves, "analysis"), 1):
        spent += sample.cost
        if sample.wins:
            solved.append(sample.wins)
            totals = [total + won for total, won in zip(totals, sample.wins, strict=True)]
        budget = _THOROUGH_BUDGET if totals[0] < max(totals) else _QUICK_BUDGET
        enough = tried == _MAX_SAMPLES or (tried >= _MIN_SAMPLES and spent >= budget)
        if enough and not is_exact(view):
            break
    return list(zip(*solved, strict=True))


def _judge(index: int, moves: list[Move], wins: list[tuple[bool, ...]], *, exact: bool) -> Decision:
    chances = [fmean(column) for column in wins]
    best = chances.index(max(chances))
    lost = chances[best] - chances[0]
    if not exact:
        gaps = [better - made for better, made in zip(wins[best], wins[0], strict=True)]
        lost -= _STANDARD_ERRORS * pstdev(gaps) / sqrt(len(gaps))
    mistake = next(
        (name for name, threshold in _MISTAKE_THRESHOLDS.items() if lost >= threshold), None
    )
    judgement = mistake or ("good" if lost > 0 else "best")
    return Decision(
        index, moves[0], round(chances[0], 3), moves[best], round(chances[best], 3), judgement
    )


def _outcome(end: Position, *, correct: bool) -> str:
    if end.won:
        return "won"
    if not end.stuck and any(map(any, _sampled_wins(View.of(end), [None]))):
        return "unfinished"
    return "unlucky" if correct else "misplayed"
