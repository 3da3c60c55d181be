"""An exact solver, and the hints and reviews built on it. Pure: no clock, no I/O."""

from pyramid_solitaire.solver.advice import Hint, Review, hint, review
from pyramid_solitaire.solver.solution import DEFAULT_BUDGET, Solution, first_winnable, solve

__all__ = [
    "DEFAULT_BUDGET",
    "Hint",
    "Review",
    "Solution",
    "first_winnable",
    "hint",
    "review",
    "solve",
]
