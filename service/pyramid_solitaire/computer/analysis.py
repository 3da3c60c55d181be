"""Judges each choice of a game by what the player had seen."""

from collections.abc import Sequence
from itertools import accumulate
from math import sqrt
from statistics import fmean, pstdev
from typing import NamedTuple

from pyramid_solitaire.computer.samples import is_exact, samples
from pyramid_solitaire.computer.view import View
from pyramid_solitaire.rules import Move, Position

_FEWEST_SAMPLES = 8
_MOST_SAMPLES = 200
_GLANCE = 3_000
"""Positions searched for a choice that looks right."""
_CLOSE_LOOK = 12_000
"""And for one that does not."""
_STANDARD_ERRORS = 2
_FAULTS = {"blunder": 0.15, "mistake": 0.10, "inaccuracy": 0.05}
"""Each with the least chance that it loses."""


class Decision(NamedTuple):
    at: int
    """The index of its move."""
    move: Move
    chance: float
    """The share of the unseen stock's orders in which the game can be won after the move."""
    best_move: Move
    best_chance: float
    judgement: str


class Analysis(NamedTuple):
    decisions: list[Decision]
    accuracy: float | None
    """The share of faultless decisions, among those made while a win was possible."""
    outcome: str


def analyse(start: Position, moves: Sequence[Move]) -> Analysis:
    positions = list(accumulate(moves, Position.play, initial=start))
    decisions = []
    for index, (move, position) in enumerate(zip(moves, positions, strict=False)):
        others = [other for other in position.legal_moves() if other != move]
        if others and (wins := _wins(View.of(position), [move, *others])):
            decisions.append(
                _judge(index, [move, *others], wins, exact=is_exact(View.of(position)))
            )
    faultless = [one.judgement not in _FAULTS for one in decisions if one.best_chance]
    accuracy = round(fmean(faultless), 3) if faultless else None
    return Analysis(decisions, accuracy, _outcome(positions[-1], faultless=all(faultless)))


def _wins(view: View, moves: Sequence[Move | None]) -> list[tuple[bool, ...]]:
    """For each move, whether it wins in each sample. The first move is the one that was made."""
    solved: list[tuple[bool, ...]] = []
    totals = [0] * len(moves)
    spent = 0
    for tried, sample in enumerate(samples(view, moves, "analysis"), 1):
        spent += sample.cost
        if sample.wins:
            solved.append(sample.wins)
            totals = [total + won for total, won in zip(totals, sample.wins, strict=True)]
        budget = _CLOSE_LOOK if totals[0] < max(totals) else _GLANCE
        enough = tried == _MOST_SAMPLES or (tried >= _FEWEST_SAMPLES and spent >= budget)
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
    fault = next((name for name, least in _FAULTS.items() if lost >= least), None)
    judgement = fault or ("good" if lost > 0 else "best")
    return Decision(
        index, moves[0], round(chances[0], 3), moves[best], round(chances[best], 3), judgement
    )


def _outcome(end: Position, *, faultless: bool) -> str:
    if end.won:
        return "won"
    if not end.stuck and any(map(any, _wins(View.of(end), [None]))):
        return "unfinished"
    return "unlucky" if faultless else "misplayed"
