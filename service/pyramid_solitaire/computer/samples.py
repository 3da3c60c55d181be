"""Which moves keep a win, in orders of the stock that fit what the player has seen."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count, permutations
from random import Random
from typing import NamedTuple

from pyramid_solitaire.computer.view import View
from pyramid_solitaire.rules import CARDS, REMOVALS, Card, Move, Passes, Position
from pyramid_solitaire.solver import DEFAULT_BUDGET
from pyramid_solitaire.solver.search import OutOfBudgetError, Search

_FEW_CARDS = 4
"""Every order of so few is tried."""
_BUDGET = 3_000
"""Positions for one sampled order. The rare order that needs more is left out."""
_SETTING_UP = 40
"""What a search costs before it begins, in positions."""


class Sample(NamedTuple):
    wins: tuple[bool, ...] | None
    """For each move, whether the game can be won after it. None if the search gave up."""
    cost: int


def is_exact(view: View) -> bool:
    """Whether `samples` comes to an end, having tried all that matters."""
    return _order_is_no_secret(view) or len(view.stock) <= _FEW_CARDS


def samples(view: View, moves: Sequence[Move | None], whim: str) -> Iterator[Sample]:
    """A move of None stands for the position as it is."""
    if view.passes is Passes.UNLIMITED:
        after = [view.after(move) if move in REMOVALS else view for move in moves]
        yield Sample(tuple(_wins_in_any_order(_without_order(each)) for each in after), 0)
    elif _order_is_no_secret(view):
        yield _solve(view.imagine(view.stock), moves, DEFAULT_BUDGET)
    elif is_exact(view):
        for order in permutations(view.stock):
            yield _solve(view.imagine(order), moves, _BUDGET)
    else:
        for number in count():
            order = tuple(sorted(view.stock, key=_shuffled(whim, number).index))
            yield _solve(view.imagine(order), moves, _BUDGET)


def _order_is_no_secret(view: View) -> bool:
    return not view.first_pass or view.passes is Passes.UNLIMITED


@lru_cache(maxsize=1024)
def _shuffled(whim: str, number: int) -> list[Card]:
    """One order serves a whole game, so that sampling moves the chances little between moves."""
    return Random(f"{whim}:{number}").sample(CARDS, len(CARDS))


def _without_order(view: View) -> View:
    return view._replace(waste=(), stock=tuple(sorted(view.waste + view.stock)), pass_number=1)


@lru_cache(maxsize=1024)
def _wins_in_any_order(view: View) -> bool:
    return _solve(view.imagine(view.stock), [None], DEFAULT_BUDGET).wins == (True,)


def _solve(position: Position, moves: Sequence[Move | None], budget: int) -> Sample:
    search = Search(position, budget)
    after = [position.play(move) if move else position for move in moves]
    try:
        wins = tuple(search.winning_pairs(each) is not None for each in after)
    except OutOfBudgetError:
        wins = None
    return Sample(wins, _SETTING_UP + budget - search.budget)
