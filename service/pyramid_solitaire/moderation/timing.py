"""Whether a game's moves came too quickly or too evenly for a person. Nothing here does I/O."""

from itertools import pairwise
from statistics import fmean, pstdev

from msgspec import Struct

from pyramid_solitaire.games.packing import unpack_log

MIN_MOVES = 15
MIN_MEAN_GAP_MS = 350
"""A person has to spot a pair and then tap twice."""
MIN_SPREAD = 0.2
"""People draw quickly and stop to think, so their gaps vary by about as much as their mean."""


class Timing(Struct):
    """Statistics of the gaps between moves. The wait before the first move is left out."""

    mean_gap_ms: int
    spread: float
    """The gaps' standard deviation divided by their mean."""
    faults: list[str]


def timing_of(log: bytes) -> Timing | None:
    """Returns None for a game that is too short to judge.

    Uses the mean gap and not the shortest, since moves made while offline arrive in a burst.
    """
    gaps = [later - at for (_, at), (_, later) in pairwise(unpack_log(log))]
    if len(gaps) + 1 < MIN_MOVES:
        return None
    mean = fmean(gaps)
    spread = pstdev(gaps) / mean if mean else 0.0
    faults = ["too_quick"] * (mean < MIN_MEAN_GAP_MS) + ["too_even"] * (spread < MIN_SPREAD)
    return Timing(round(mean), round(spread, 2), faults)
