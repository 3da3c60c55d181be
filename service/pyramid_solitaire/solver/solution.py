"""Verdicts, and the moves that prove a win."""

from collections.abc import Sequence
from typing import NamedTuple

from pyramid_solitaire.rules import Move, Passes, Position, Seed, Verdict, shuffle
from pyramid_solitaire.solver.line import expand_to_moves
from pyramid_solitaire.solver.search import OutOfBudgetError, Search

DEFAULT_BUDGET = 600_000
"""Positions that one call may search: a few seconds of CPU."""


class Solution(NamedTuple):
    verdict: Verdict
    moves: tuple[Move, ...]
    """Empty unless the verdict is `winnable`."""


def solve(position: Position, budget: int = DEFAULT_BUDGET) -> Solution:
    return solve_with(Search(position, budget), position)


def solve_with(search: Search, position: Position) -> Solution:
    try:
        pairs = search.winning_pairs(position)
    except OutOfBudgetError:
        return Solution(Verdict.UNKNOWN, ())
    if pairs is None:
        return Solution(Verdict.UNWINNABLE, ())
    return Solution(Verdict.WINNABLE, expand_to_moves(position, pairs))


def first_winnable(seeds: Sequence[Seed], passes: Passes) -> Seed | None:
    """The first seed whose deal is proved winnable, if there is one."""
    for seed in seeds:
        if solve(Position.deal(shuffle(seed), passes)).verdict is Verdict.WINNABLE:
            return seed
    return None
