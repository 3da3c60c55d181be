"""Elo ratings, one for each player and pass mode. Nothing here does I/O.

A race counts as one game against its average rival, so the size of a field changes no level.
"""

from collections.abc import Sequence, Set
from statistics import fmean
from typing import NamedTuple, TypeAlias

FIRST_RATING = 1000
CEILING = 1200
"""Results against provisional rivals lift nobody above this, since a new guest costs nothing."""
_K_FACTOR = 48
"""The most that one race can change a rating."""

Pairs: TypeAlias = Set[tuple[str, str]]


class Finisher(NamedTuple):
    player_id: str
    rating: int
    """Before the race."""
    provisional: bool = False
    is_person: bool = True
    moved: bool = True
    cleared: bool = True
    """At least one card."""
    absent: bool = False
    held: bool = False


def rate_race(
    finishers: Sequence[Finisher], met_enough: Pairs = frozenset(), *, with_recordings: bool = False
) -> dict[str, int | str]:
    """Takes a rated race's players, best first. Maps each to a new rating, or why there is none."""
    # Those who cleared nothing tie, and behind them come those who did not even move.
    places = {
        each.player_id: place if each.cleared else len(finishers) + (not each.moved)
        for place, each in enumerate(finishers)
    }
    results: dict[str, int | str] = {}
    for racer in finishers:
        rivals = _rivals(racer, finishers, met_enough, with_recordings=with_recordings)
        results[racer.player_id] = (
            rivals if isinstance(rivals, str) else _under_ceiling(racer, rivals, places)
        )
    return results


def _rivals(
    racer: Finisher, finishers: Sequence[Finisher], met_enough: Pairs, *, with_recordings: bool
) -> list[Finisher] | str:
    """Those whom the racer is rated against, or the reason that there are none."""
    if racer.absent or racer.held:
        return "absent" if racer.absent else "held"
    rivals = [each for each in finishers if each is not racer]
    if not (rivals or with_recordings):
        return "no_rivals"
    # People are measured against people, and bots against everyone.
    if not (rivals := [each for each in rivals if each.is_person or not racer.is_person]):
        return "only_bots"
    if not (rivals := [each for each in rivals if not each.held]):
        return "held_rivals"
    if not (rivals := [each for each in rivals if each.moved]):
        return "idle_rivals"
    fresh = [each for each in rivals if (racer.player_id, each.player_id) not in met_enough]
    return fresh or "met_enough"


def _under_ceiling(racer: Finisher, rivals: list[Finisher], places: dict[str, int]) -> int | str:
    rating = _rating_against(racer, rivals, places)
    if rating <= CEILING:
        return rating
    if established := [each for each in rivals if not each.provisional]:
        return min(rating, max(CEILING, _rating_against(racer, established, places)))
    if CEILING <= racer.rating < rating:
        return "provisional_rivals"
    return min(rating, max(CEILING, racer.rating))


def _rating_against(racer: Finisher, rivals: list[Finisher], places: dict[str, int]) -> int:
    own = places[racer.player_id]
    surprises = [
        (0.5 if own == places[rival.player_id] else own < places[rival.player_id])
        - 1 / (1 + 10 ** ((rival.rating - racer.rating) / 400))
        for rival in rivals
    ]
    return racer.rating + round(_K_FACTOR * fmean(surprises))
