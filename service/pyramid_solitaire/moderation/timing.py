"""Whether a game's moves came too quickly or too evenly for a person. Nothing here does I/O."""

from itertools import pairwise
from statistics import fmean, pstdev

from msgspec import Struct

from pyramid_solitaire.games.packing import unpack_log

FEWEST_MOVES = 15
QUICKEST_MS = 350
"""A pair takes two taps, and has to be seen first."""
EVENEST = 0.2
"""People draw quickly and stop to think, so their gaps vary by about as much as their mean."""


class Timing(Struct):
    """Of the gaps between moves. The wait before the first is left out."""

    mean_gap_ms: int
    spread: float
    """Their standard deviation over their mean."""
    faults: list[str]


def timing_of(log: bytes) -> Timing | None:
    """None for a game that is too short to tell.

    It goes by the mean, since moves that waited for a signal arrive in a burst.
    """
    gaps = [later - at for (_, at), (_, later) in pairwise(unpack_log(log))]
    if len(gaps) + 1 < FEWEST_MOVES:
        return None
    mean = fmean(gaps)
    spread = pstdev(gaps) / mean if mean else 0.0
    faults = ["too_quick"] * (mean < QUICKEST_MS) + ["too_even"] * (spread < EVENEST)
    return Timing(round(mean), round(spread, 2), faults)
