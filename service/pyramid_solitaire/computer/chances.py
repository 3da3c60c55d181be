"""Each move's chance of winning, from the cards seen so far. Only a proof gives 0 or 1."""

from collections.abc import Sequence
from functools import lru_cache
from math import sqrt
from statistics import fmean, pstdev
from typing import NamedTuple

from pyramid_solitaire.computer.samples import is_exact, samples
from pyramid_solitaire.computer.view import View
from pyramid_solitaire.rules import DRAW, RANK, Move, Passes, Position, Verdict
from pyramid_solitaire.solver.any_order import solve_in_any_order

SLIM = 0.001
"""The chance of a move that won no sample, but is not proven to lose."""

_MIN_SAMPLES = 8
_MAX_SAMPLES = 200
_QUICK_BUDGET = 3_000
"""Positions to search for a move that looks best so far."""
_THOROUGH_BUDGET = 12_000
"""Positions to search for a move that looks worse than another."""
_CONFIRMING_BUDGET = 50_000
"""Positions to search before a move is called a fault on the samples alone."""
_SUSPECT_LOSS = 0.1
_PROOF_BUDGET = 100_000
_STANDARD_ERRORS = 2


class Chance(NamedTuple):
    verdict: Verdict
    """`winnable` if some order of the unseen cards is known to win, `unwinnable` if none can."""
    wins: tuple[bool, ...] = ()
    """Whether each order that was solved can be won. A position's moves share the same orders."""
    exact: bool = False
    """Whether those were all the orders."""

    @property
    def lost(self) -> bool:
        return self.verdict is Verdict.UNWINNABLE

    @property
    def share(self) -> float:
        if self.lost:
            return 0.0
        share = round(fmean(self.wins or [0]), 3)
        return share if self.exact else min(max(share, SLIM), 1 - SLIM)

    def loss_against(self, other: "Chance") -> float:
        """How much more often `other` wins, less the sampling error."""
        gaps = [theirs - own for own, theirs in zip(self.wins, other.wins, strict=True)] or [0]
        error = 0 if self.exact else _STANDARD_ERRORS * pstdev(gaps) / sqrt(len(gaps))
        return fmean(gaps) - error

    def throws_away(self, other: "Chance") -> bool:
        return self.lost and other.verdict is Verdict.WINNABLE


def chances(view: View, moves: Sequence[Move | None]) -> list[Chance]:
    """Samples more where the first move looks wrong. None stands for the position as it is."""
    # With one pass, the card just drawn has often ended all hope, which is quick to prove.
    if view.passes is Passes.ONE and _is_lost(view, None):
        return [Chance(Verdict.UNWINNABLE)] * len(moves)
    solved, exact = _solve_samples(view, moves)
    found = []
    for number, move in enumerate(moves):
        wins = tuple(sample[number] for sample in solved)
        if any(wins):
            verdict = Verdict.WINNABLE
        else:
            verdict = Verdict.UNWINNABLE if exact else _verdict(view, move)
        found.append(Chance(verdict, wins, exact))
    return found


def _solve_samples(view: View, moves: Sequence[Move | None]) -> tuple[list[tuple[bool, ...]], bool]:
    """For each order that was solved, which moves win; and whether those were all the orders."""
    solved: list[tuple[bool, ...]] = []
    totals = [0] * len(moves)
    spent = tried = 0
    for tried, sample in enumerate(samples(view, moves, "analysis"), 1):
        spent += sample.cost
        if sample.wins:
            solved.append(sample.wins)
            totals = [total + won for total, won in zip(totals, sample.wins, strict=True)]
        if is_exact(view) or tried < _MIN_SAMPLES:
            continue
        behind = max(totals) - totals[0]
        budget = _THOROUGH_BUDGET if behind else _QUICK_BUDGET
        if behind >= _SUSPECT_LOSS * tried and (totals[0] or not _is_lost(view, moves[0])):
            budget = _CONFIRMING_BUDGET
        if spent >= budget or tried == _MAX_SAMPLES:
            break
    return solved, is_exact(view) and len(solved) == tried


def _is_lost(view: View, move: Move | None) -> bool:
    return _verdict(view, move) is Verdict.UNWINNABLE


def _verdict(view: View, move: Move | None) -> Verdict:
    """Whether any order of the stock wins after the move."""
    if move != DRAW or not view.first_pass:
        position = view.with_stock_order(view.stock)
        verdict = _solve(position.play(move) if move else position)
        # Once the order is known, a win in another order shows nothing.
        known_order = not view.first_pass and view.passes is not Passes.UNLIMITED
        return Verdict.UNKNOWN if known_order and verdict is Verdict.WINNABLE else verdict
    result = Verdict.UNWINNABLE
    for card in {RANK[card]: card for card in view.stock}.values():
        order = (card, *(other for other in view.stock if other != card))
        verdict = _solve(view.with_stock_order(order).play(DRAW))
        if verdict is Verdict.WINNABLE:
            return verdict
        if verdict is Verdict.UNKNOWN:
            result = verdict
    return result


def _solve(position: Position) -> Verdict:
    return _solve_view(View.of(position))


@lru_cache(maxsize=256)  # The position after one move is the next move's starting point.
def _solve_view(view: View) -> Verdict:
    return solve_in_any_order(view.with_stock_order(view.stock), _PROOF_BUDGET)
