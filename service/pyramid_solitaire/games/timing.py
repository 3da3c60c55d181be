"""Whether a game's moves came too quickly or too evenly for a person. Nothing here does I/O."""

from itertools import pairwise
from math import sqrt
from statistics import fmean

from msgspec.structs import replace

from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.packing import unpack_log
from pyramid_solitaire.rules import PLACES
from pyramid_solitaire.wire import Timing

MIN_MOVES = 15
MIN_MEAN_GAP_MS = 350
"""A person has to spot a pair and then tap twice."""
MIN_SPREAD = 0.2
"""People draw quickly and stop to think, so their gaps vary by about as much as their mean."""
_MAX_GAPS_COUNTED = 100
"""Or a racer could get a slow game held, and so unrated, by running through the stock."""
_MIN_CLEARED_TO_HOLD = PLACES // 2
"""A poorer result gains a program nothing, and a person gets one by tapping the stock."""


def gaps_of(log: bytes, elapsed_ms: int) -> list[int]:
    """The times between the moves up to the last card cleared."""
    times = [at_ms for _, at_ms in unpack_log(log) if at_ms <= elapsed_ms]
    return [later - at for at, later in pairwise(times)]


def timing_of(log: bytes, elapsed_ms: int) -> Timing | None:
    """Judges the moves up to the last card cleared. Returns None if those are too few.

    Uses the mean gap and not the shortest, since moves made while offline arrive in a burst.
    """
    gaps = gaps_of(log, elapsed_ms)
    if len(gaps) + 1 < MIN_MOVES:
        return None
    mean = fmean(gaps)
    spread = sqrt(fmean([(gap - mean) ** 2 for gap in gaps])) / mean if mean else 0.0
    too_quick = sum(gaps) < MIN_MEAN_GAP_MS * min(len(gaps), _MAX_GAPS_COUNTED)
    faults = ["too_quick"] * too_quick + ["too_even"] * (spread < MIN_SPREAD)
    return Timing(round(mean), round(spread, 2), faults)


def hold_if_suspect(game: Game, bot_win_s: float) -> Game:
    """Takes the ended game of a player who is not a declared bot. A `bot_win_s` of 0 holds none."""
    if not (bot_win_s and game.secret and game.position.cleared >= _MIN_CLEARED_TO_HOLD):
        return game
    if game.position.won and game.elapsed_ms < bot_win_s * 1000:
        return replace(game, held=True, held_reason="too_quick")
    timing = timing_of(game.log, game.elapsed_ms)
    if timing and timing.faults:
        return replace(game, held=True, held_reason=timing.faults[0])
    return game
