"""Hints for a game in play, and the review of one that has ended."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from pyramid_solitaire.rules import Move, Position, Verdict
from pyramid_solitaire.solver.search import Search
from pyramid_solitaire.solver.solution import DEFAULT_BUDGET, solve_with


class Hint(NamedTuple):
    verdict: Verdict
    """Of the position as it stands."""
    move: Move | None
    """Keeps the win and brings it nearer."""
    undo_count: int | None
    """The fewest undos that lead back to a winnable position, where that is known."""


class Review(NamedTuple):
    verdict: Verdict
    """Of the deal."""
    losing_move: int | None
    """The index of the move that threw the win away, where that is known."""
    solution: tuple[Move, ...] | None
    """Wins from just before the losing move, or from the end if there is none."""


def hint(start: Position, moves: Sequence[Move], budget: int = DEFAULT_BUDGET) -> Hint:
    """Advice after `moves` were played from the dealt position `start`.

    Hints never go round in circles, though nothing is remembered between them: each heads for
    the nearest removal that keeps the win, and a draw only brings that removal nearer.
    """
    positions = list(accumulate(moves, Position.play, initial=start))
    search = Search(start, budget)
    verdict, line = solve_with(search, positions[-1])
    if verdict is not Verdict.UNWINNABLE:
        return Hint(verdict, line[0] if line else None, None)
    losing_move = _review_loss(search, positions).losing_move
    return Hint(verdict, None, None if losing_move is None else len(moves) - losing_move)


def review(start: Position, moves: Sequence[Move], budget: int = DEFAULT_BUDGET) -> Review:
    positions = list(accumulate(moves, Position.play, initial=start))
    search = Search(start, budget)
    verdict, line = solve_with(search, positions[-1])
    if verdict is Verdict.UNWINNABLE:
        return _review_loss(search, positions)
    return Review(verdict, None, line if verdict is Verdict.WINNABLE else None)


def _review_loss(search: Search, positions: Sequence[Position]) -> Review:
    """Bisects a game whose last position is lost: a win once thrown away never comes back."""
    deal, line = solve_with(search, positions[0])
    if deal is not Verdict.WINNABLE:
        return Review(deal, None, None)
    winnable, lost = 0, len(positions) - 1
    while lost - winnable > 1:
        middle = (winnable + lost) // 2
        solution = solve_with(search, positions[middle])
        if solution.verdict is Verdict.UNKNOWN:
            return Review(deal, None, None)
        if solution.verdict is Verdict.WINNABLE:
            winnable, line = middle, solution.moves
        else:
            lost = middle
    return Review(deal, winnable, line)
