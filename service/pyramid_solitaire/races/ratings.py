"""OpenSkill ratings, one for each player and pass mode."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cache

from openskill.models import PlackettLuce, PlackettLuceRating

from pyramid_solitaire.games.outcome import Outcome
from pyramid_solitaire.infra.outages import Outages
from pyramid_solitaire.infra.postgres.database import Transaction
from pyramid_solitaire.leaderboards.stats.racing import read_experiences
from pyramid_solitaire.leaderboards.stats.store import Rating, read_ratings, save_ratings
from pyramid_solitaire.players.locks import LockedPlayer
from pyramid_solitaire.races.meetings import Meetings, fresh_rivals, read_meetings, rivals_for
from pyramid_solitaire.races.race import Race, Seat

FIRST_RATING = 1000
CEILING = 1500
"""Results against provisional rivals lift nobody above this, since a new guest costs nothing."""

_model = PlackettLuce()


async def rate_race(
    outages: Outages,
    tx: Transaction,
    race: Race,
    outcomes: Sequence[Outcome],
    locked_players: Mapping[str, LockedPlayer],
) -> tuple[Race, list[Rating]]:
    ids, at = list(locked_players), race.finished_at
    if not (race.rated and at):
        return race, []
    ends = [game.at for game in outcomes]
    if race.starts_at and ends and await outages.interrupted(tx, race.starts_at, max(ends)):
        return race.interrupted(), []
    before = {player_id: _model.rating() for player_id in ids}
    for old in await read_ratings(tx, ids):
        if old.passes == race.passes:
            before[old.player_id] = _model.rating(old.mu, old.sigma)
    for player_id, experience in (await read_experiences(tx, ids)).items():
        race = race.with_seat(player_id, experience=experience)
    result = _Result(race, before, await read_meetings(tx, ids, at), at)
    ratings = []
    for seat in result.race.seats:
        player_id = seat.player_id
        after = None if locked_players[player_id].deleted else result.rate(seat)
        if isinstance(after, PlackettLuceRating):
            ratings.append(Rating(player_id, race.passes, after.mu, after.sigma, _shown(after), at))
            race = race.with_seat(
                player_id,
                rating_change=_shown(after) - _shown(before[player_id]),
                unrated_reason=None,
                experience=seat.experience.after_race(at),
            )
        else:
            race = race.with_seat(player_id, unrated_reason=after)
    await save_ratings(tx, ratings)
    return race, ratings


class _Result:
    """A finished race. Each player is rated in a field of their own: the rivals who count."""

    def __init__(
        self, race: Race, before: Mapping[str, PlackettLuceRating], met: Meetings, at: datetime
    ) -> None:
        self.race = race
        self._before = before
        self._met = met
        self._at = at
        # Those who cleared nothing tie, behind them those who did not even move.
        last = len(race.seats)
        self._places = {
            seat.player_id: place
            if seat.progress and seat.progress.cleared
            else last + (not seat.moved)
            for place, seat in enumerate(race.standings())
        }
        self._rate_field = cache(self._rate_all)

    def rate(self, seat: Seat) -> PlackettLuceRating | str:
        """The new rating, or the reason that there is none."""
        if seat.unrated_reason == "absent":
            return "absent"
        if not (rivals := rivals_for(seat, self.race)):
            return (
                "only_bots" if len(self.race.seats) + len(self.race.recordings) > 1 else "no_rivals"
            )
        if not (rivals := [rival for rival in rivals if rival.moved]):
            return "idle_rivals"
        if not (rivals := fresh_rivals(seat, rivals, self._met)):
            return "met_enough"
        after = self._against(seat, rivals)
        known = [rival for rival in rivals if not rival.experience.is_provisional(self._at)]
        if _shown(after) <= CEILING or len(known) == len(rivals):
            return after
        earned = self._against(seat, known) if known else self._before[seat.player_id]
        if _shown(after) <= _shown(earned):
            return after
        if _shown(earned) >= CEILING:
            return earned if known else "provisional_rivals"
        share = (CEILING - _points(earned)) / (_points(after) - _points(earned))
        return _model.rating(
            earned.mu + share * (after.mu - earned.mu),
            earned.sigma + share * (after.sigma - earned.sigma),
        )

    def _against(self, seat: Seat, rivals: Sequence[Seat]) -> PlackettLuceRating:
        field = frozenset(one.player_id for one in (seat, *rivals))
        return self._rate_field(field)[seat.player_id]

    def _rate_all(self, field: frozenset[str]) -> dict[str, PlackettLuceRating]:
        ids = [player_id for player_id in self._places if player_id in field]
        teams = _model.rate(
            [[_model.rating(self._before[one].mu, self._before[one].sigma)] for one in ids],
            ranks=[self._places[one] for one in ids],
        )
        return {one: team[0] for one, team in zip(ids, teams, strict=True)}


def _points(skill: PlackettLuceRating) -> float:
    """A cautious estimate, mu - 3 sigma, which is 0 for a newcomer, scaled."""
    return FIRST_RATING + 40 * skill.ordinal()


def _shown(skill: PlackettLuceRating) -> int:
    return round(_points(skill))
