"""OpenSkill ratings, one for each player and pass mode."""

from collections import Counter
from collections.abc import Mapping, Sequence

from openskill.models import PlackettLuce, PlackettLuceRating
from sqlalchemy import func, select

from pyramid_solitaire.players.entrants import Entrant
from pyramid_solitaire.races.editing import RaceFinished
from pyramid_solitaire.races.race import Race
from pyramid_solitaire.stats.store import Rating, read_ratings, save_ratings
from pyramid_solitaire.store.clauses import among, matches
from pyramid_solitaire.store.database import Transaction
from pyramid_solitaire.store.tables import seats

MOST_A_DAY = 5
"""How often one pair is rated on one UTC date, so that two friends cannot farm each other."""

_model = PlackettLuce()

_rivals = seats.alias("rivals")
_MEETINGS_ON_DATE = (
    select(seats.c.player_id, func.array_agg(_rivals.c.player_id))
    .join_from(seats, _rivals, _rivals.c.race_code == seats.c.race_code)
    .where(among(seats.c.player_id, "ids"), *matches(seats.c.rated_on))
    .group_by(seats.c.race_code, seats.c.player_id)
)


async def rate_races(tx: Transaction, events: Sequence[RaceFinished]) -> None:
    """The entrants' locks keep one player's races in turn."""
    for event in events:
        race, ids = event.race, list(event.entrants)
        if not (race.rated and race.finished_at):
            continue
        before = {player_id: _model.rating() for player_id in ids}
        for old in await read_ratings(tx, ids):
            if old.passes == race.passes:
                before[old.player_id] = _model.rating(old.mu, old.sigma)
        meetings = await tx.rows(_MEETINGS_ON_DATE, ids=ids, rated_on=race.finished_at.date())
        met = Counter((player_id, rival) for player_id, rivals in meetings for rival in rivals)
        event.ratings = [
            Rating(player_id, race.passes, skill.mu, skill.sigma, _shown(skill), race.finished_at)
            for player_id, skill in _rate(race, event.entrants, before, met).items()
        ]
        await save_ratings(tx, event.ratings)
        for new in event.ratings:
            change = new.shown - _shown(before[new.player_id])
            event.race = event.race.with_seat(new.player_id, rating_change=change)


def _rate(
    race: Race,
    entrants: Mapping[str, Entrant],
    before: Mapping[str, PlackettLuceRating],
    met: Counter[tuple[str, str]],
) -> dict[str, PlackettLuceRating]:
    """Each player is rated in a field of their own: the rivals who count for them."""
    standings = race.standings()
    scoring = sum(1 for seat in standings if seat.progress and seat.progress.cleared)
    ranks = {seat.player_id: min(index, scoring) for index, seat in enumerate(standings)}
    by_field: dict[tuple[str, ...], dict[str, PlackettLuceRating]] = {}
    after = {}
    for player in (entrants[player_id] for player_id in ranks):
        field = tuple(
            rival
            for rival in ranks
            if rival == player.id
            or ((player.bot or not entrants[rival].bot) and met[player.id, rival] < MOST_A_DAY)
        )
        if len(field) < 2 or player.deleted:
            continue
        if field not in by_field:
            teams = _model.rate(
                [[_model.rating(before[one].mu, before[one].sigma)] for one in field],
                ranks=[ranks[one] for one in field],
            )
            by_field[field] = {one: team[0] for one, team in zip(field, teams, strict=True)}
        after[player.id] = by_field[field][player.id]
    return after


def _shown(skill: PlackettLuceRating) -> int:
    """A cautious estimate, mu - 3 sigma, scaled so that a newcomer has 1,000."""
    return round(1000 + 40 * skill.ordinal())
