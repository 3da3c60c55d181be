"""OpenSkill ratings, one for each player and pass mode."""

from collections.abc import Mapping, Sequence, Set
from datetime import datetime
from functools import cache
from typing import NamedTuple

from openskill.models import PlackettLuce, PlackettLuceRating

from pyramid_solitaire.infra.postgres.database import Transaction
from pyramid_solitaire.leaderboards.meetings import Meetings, met_enough, read_meetings
from pyramid_solitaire.leaderboards.stats.racing import Experience, read_experiences
from pyramid_solitaire.leaderboards.stats.store import Rating, read_ratings, save_ratings
from pyramid_solitaire.players.locks import LockedPlayer
from pyramid_solitaire.rules import Passes

FIRST_RATING = 1000
CEILING = 1500
"""Results against provisional rivals lift nobody above this, since a new guest costs nothing."""

_model = PlackettLuce()


class Finisher(NamedTuple):
    player: LockedPlayer
    """The lock keeps one player's races in turn."""
    is_person: bool
    moved: bool
    cleared: bool
    """At least one card."""
    absent: bool


class RatingResult(NamedTuple):
    experience: Experience
    rating: Rating | None = None
    change: int | None = None
    unrated_reason: str | None = None


async def rate_race(
    tx: Transaction,
    finishers: Sequence[Finisher],
    passes: Passes,
    at: datetime,
    *,
    with_recordings: bool,
) -> dict[str, RatingResult]:
    """Takes a rated race's players, best first. Stores their ratings, and returns each by id."""
    ids = [each.player.id for each in finishers]
    before = {player_id: _model.rating() for player_id in ids}
    for old in await read_ratings(tx, ids):
        if old.passes == passes:
            before[old.player_id] = _model.rating(old.mu, old.sigma)
    experiences = await read_experiences(tx, ids)
    provisional = {player_id for player_id in ids if experiences[player_id].is_provisional(at)}
    meetings = await read_meetings(tx, ids, at)
    field = _Field(finishers, before, provisional, meetings, with_recordings=with_recordings)
    results = {}
    for finisher in finishers:
        player_id = finisher.player.id
        after = None if finisher.player.deleted else field.rate(finisher)
        if isinstance(after, PlackettLuceRating):
            results[player_id] = RatingResult(
                experiences[player_id].after_race(at),
                Rating(player_id, passes, after.mu, after.sigma, _shown(after), at),
                change=_shown(after) - _shown(before[player_id]),
            )
        else:
            results[player_id] = RatingResult(experiences[player_id], unrated_reason=after)
    await save_ratings(tx, [result.rating for result in results.values() if result.rating])
    return results


class _Field:
    """A finished race. Each player is rated against just those rivals who count for them."""

    def __init__(
        self,
        finishers: Sequence[Finisher],
        before: Mapping[str, PlackettLuceRating],
        provisional: Set[str],
        meetings: Meetings,
        *,
        with_recordings: bool,
    ) -> None:
        self._finishers = finishers
        self._before = before
        self._provisional = provisional
        self._meetings = meetings
        self._has_company = with_recordings or len(finishers) > 1
        # Those who cleared nothing tie, and behind them come those who did not even move.
        self._places = {
            each.player.id: place if each.cleared else len(finishers) + (not each.moved)
            for place, each in enumerate(finishers)
        }
        self._rate_together = cache(self._rate_uncached)

    def rate(self, finisher: Finisher) -> PlackettLuceRating | str:
        """The new rating, or the reason that there is none."""
        if finisher.absent:
            return "absent"
        player_id = finisher.player.id
        # People are measured against people, and bots against everyone.
        rivals = [
            each
            for each in self._finishers
            if each is not finisher and (each.is_person or not finisher.is_person)
        ]
        if not rivals:
            return "only_bots" if self._has_company else "no_rivals"
        if not (ids := [rival.player.id for rival in rivals if rival.moved]):
            return "idle_rivals"
        if not (ids := [each for each in ids if not met_enough(self._meetings, player_id, each)]):
            return "met_enough"
        return self._under_ceiling(player_id, ids)

    def _under_ceiling(self, player_id: str, rival_ids: list[str]) -> PlackettLuceRating | str:
        after = self._against(player_id, rival_ids)
        established = [each for each in rival_ids if each not in self._provisional]
        if _shown(after) <= CEILING or len(established) == len(rival_ids):
            return after
        earned = self._against(player_id, established) if established else self._before[player_id]
        if _shown(after) <= _shown(earned):
            return after
        if _shown(earned) >= CEILING:
            return earned if established else "provisional_rivals"
        share = (CEILING - _points(earned)) / (_points(after) - _points(earned))
        return _model.rating(
            earned.mu + share * (after.mu - earned.mu),
            earned.sigma + share * (after.sigma - earned.sigma),
        )

    def _against(self, player_id: str, rival_ids: Sequence[str]) -> PlackettLuceRating:
        return self._rate_together(frozenset([player_id, *rival_ids]))[player_id]

    def _rate_uncached(self, player_ids: frozenset[str]) -> dict[str, PlackettLuceRating]:
        ids = [player_id for player_id in self._places if player_id in player_ids]
        teams = _model.rate(
            [[_model.rating(self._before[each].mu, self._before[each].sigma)] for each in ids],
            ranks=[self._places[each] for each in ids],
        )
        return {player_id: team[0] for player_id, team in zip(ids, teams, strict=True)}


def _points(skill: PlackettLuceRating) -> float:
    """A cautious estimate, mu - 3 sigma, which is 0 for a newcomer, scaled."""
    return FIRST_RATING + 40 * skill.ordinal()


def _shown(skill: PlackettLuceRating) -> int:
    return round(_points(skill))
