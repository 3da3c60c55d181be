"""Hints for a game in play, and the review of one that has ended."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from pyramid_solitaire.rules import Move, Position, Verdict
from pyramid_solitaire.solver.search import Search
from pyramid_solitaire.solver.solution import DEFAULT_BUDGET, solve_with


class Hint(NamedTuple):
    verdict: Verdict
    """The verdict on the current position."""
    move: Move | None
    """A move towards a win, if the position is winnable."""
    undo_count: int | None
    """The fewest undos that lead back to a winnable position, where that is known."""


class Review(NamedTuple):
    verdict: Verdict
    """The verdict on the deal, before any move."""
    losing_move: int | None
    """The index of the move that made the game unwinnable, where that is known."""
    solution: tuple[Move, ...] | None
    """Moves that win from just before the losing move, or from the end if there is none."""


def hint(start: Position, moves: Sequence[Move], budget: int = DEFAULT_BUDGET) -> Hint:
    """Advice after `moves` were played from the dealt position `start`.

    Following hints never loops, although no state is kept between them: each hint leads to the
    nearest removal that keeps the game winnable, and a draw only brings that removal nearer.
    """
    positions = list(accumulate(moves, Position.play, initial=start))
    search = Search(start, budget)
    verdict, winning_moves = solve_with(search, positions[-1])
    if verdict is not Verdict.UNWINNABLE:
        return Hint(verdict, winning_moves[0] if winning_moves else None, None)
    losing_move = _review_loss(search, positions).losing_move
    return Hint(verdict, None, None if losing_move is None else len(moves) - losing_move)


def review(start: Position, moves: Sequence[Move], budget: int = DEFAULT_BUDGET) -> Review:
    positions = list(accumulate(moves, Position.play, initial=start))
    search = Search(start, budget)
    verdict, winning_moves = solve_with(search, positions[-1])
    if verdict is Verdict.UNWINNABLE:
        return _review_loss(search, positions)
    return Review(verdict, None, winning_moves if verdict is Verdict.WINNABLE else None)


def _review_loss(search: Search, positions: Sequence[Position]) -> Review:
    """Finds the losing move by bisection: every position after an unwinnable one is unwinnable."""
    deal_verdict, winning_moves = solve_with(search, positions[0])
    if deal_verdict is not Verdict.WINNABLE:
        return Review(deal_verdict, None, None)
    winnable, lost = 0, len(positions) - 1
    while lost - winnable > 1:
        middle = (winnable + lost) // 2
        solution = solve_with(search, positions[middle])
        if solution.verdict is Verdict.UNKNOWN:
            return Review(deal_verdict, None, None)
        if solution.verdict is Verdict.WINNABLE:
            winnable, winning_moves = middle, solution.moves
        else:
            lost = middle
    return Review(deal_verdict, winnable, winning_moves)
