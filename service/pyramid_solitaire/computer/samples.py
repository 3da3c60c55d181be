"""Samples stock orders that fit what the player has seen, and finds the winning moves in each."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count, permutations
from random import Random
from typing import NamedTuple

from pyramid_solitaire.computer.view import View
from pyramid_solitaire.rules import CARDS, REMOVALS, Card, Move, Passes, Position, Verdict
from pyramid_solitaire.solver import DEFAULT_BUDGET
from pyramid_solitaire.solver.any_order import solve_in_any_order
from pyramid_solitaire.solver.search import OutOfBudgetError, Search

_MAX_EXHAUSTIVE_CARDS = 4
"""With at most this many unseen cards, every order is tried."""
_BUDGET = 3_000
"""Positions to search for one order. The rare order that needs more is left out."""
_SETUP_COST = 40
"""The cost of creating a search, in positions."""


class Sample(NamedTuple):
    wins: tuple[bool, ...] | None
    """For each move, whether the game can be won after it. None if the search gave up."""
    cost: int


def is_exact(view: View) -> bool:
    """Whether `samples` is finite and covers every order that matters."""
    return _order_needs_no_guess(view) or len(view.stock) <= _MAX_EXHAUSTIVE_CARDS


def samples(view: View, moves: Sequence[Move | None], seed: str) -> Iterator[Sample]:
    """A move of None stands for the position as it is."""
    if view.passes is Passes.UNLIMITED:
        after = [view.after(move) if move in REMOVALS else view for move in moves]
        yield Sample(tuple(_wins_in_any_order(_without_order(each)) for each in after), 0)
    elif _order_needs_no_guess(view):
        yield _solve(view.with_stock_order(view.stock), moves, DEFAULT_BUDGET)
    elif is_exact(view):
        for order in permutations(view.stock):
            yield _solve(view.with_stock_order(order), moves, _BUDGET)
    else:
        for number in count():
            order = tuple(sorted(view.stock, key=_shuffled(seed, number).index))
            yield _solve(view.with_stock_order(order), moves, _BUDGET)


def _order_needs_no_guess(view: View) -> bool:
    return not view.first_pass or view.passes is Passes.UNLIMITED


@lru_cache(maxsize=1024)
def _shuffled(seed: str, number: int) -> list[Card]:
    """The same orders are used for a whole game, which reduces the noise from move to move."""
    return Random(f"{seed}:{number}").sample(CARDS, len(CARDS))


def _without_order(view: View) -> View:
    return view._replace(waste=(), stock=tuple(sorted(view.waste + view.stock)), pass_number=1)


@lru_cache(maxsize=1024)
def _wins_in_any_order(view: View) -> bool:
    """With unlimited passes this takes no search of the talon, so no budget can run out."""
    return solve_in_any_order(view.with_stock_order(view.stock), 0) is Verdict.WINNABLE


def _solve(position: Position, moves: Sequence[Move | None], budget: int) -> Sample:
    search = Search(position, budget)
    after = [position.play(move) if move else position for move in moves]
    try:
        wins = tuple(search.winning_pairs(each) is not None for each in after)
    except OutOfBudgetError:
        wins = None
    return Sample(wins, _SETUP_COST + budget - search.budget)
