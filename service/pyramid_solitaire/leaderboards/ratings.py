"""OpenSkill ratings, one for each player and pass mode."""

from collections.abc import Mapping, Sequence, Set
from datetime import datetime
from functools import cache
from typing import NamedTuple

from openskill.models import PlackettLuce, PlackettLuceRating

from pyramid_solitaire.infra.postgres.database import Transaction
from pyramid_solitaire.leaderboards.meetings import Pairs
from pyramid_solitaire.leaderboards.stats.racing import Experience
from pyramid_solitaire.leaderboards.stats.store import Rating, save_rating
from pyramid_solitaire.players.locks import LockedPlayer
from pyramid_solitaire.rules import Passes

FIRST_RATING = 1000
CEILING = 1500
"""Results against provisional rivals lift nobody above this, since a new guest costs nothing."""

_model = PlackettLuce()


class Finisher(NamedTuple):
    player: LockedPlayer
    """The lock keeps one player's races in turn."""
    experience: Experience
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
    met_enough: Pairs,
    *,
    with_recordings: bool,
) -> dict[str, RatingResult]:
    """Takes a rated race's players, best first. Stores their ratings, and returns each by id."""
    before = {each.player.id: _stored_rating(each.player, passes) for each in finishers}
    provisional = {each.player.id for each in finishers if each.experience.is_provisional(at)}
    field = _Field(finishers, before, provisional, met_enough, with_recordings=with_recordings)
    results = {}
    for finisher in finishers:
        player, experience = finisher.player, finisher.experience
        after = None if player.deleted else field.rate(finisher)
        if isinstance(after, PlackettLuceRating):
            rating = Rating(player.id, passes, after.mu, after.sigma, _shown(after), at)
            await save_rating(tx, player, rating)
            change = rating.shown - _shown(before[player.id])
            results[player.id] = RatingResult(experience.after_race(at), rating, change)
        else:
            results[player.id] = RatingResult(experience, unrated_reason=after)
    return results


def _stored_rating(player: LockedPlayer, passes: Passes) -> PlackettLuceRating:
    """A newcomer's, if the player has none."""
    row = player.stats.get(passes, {})
    return _model.rating(row.get("mu"), row.get("sigma"))


class _Field:
    """A finished race. Each player is rated against just those rivals who count for them."""

    def __init__(
        self,
        finishers: Sequence[Finisher],
        before: Mapping[str, PlackettLuceRating],
        provisional: Set[str],
        met_enough: Pairs,
        *,
        with_recordings: bool,
    ) -> None:
        self._finishers = finishers
        self._before = before
        self._provisional = provisional
        self._met_enough = met_enough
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
        if not (ids := [each for each in ids if (player_id, each) not in self._met_enough]):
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
