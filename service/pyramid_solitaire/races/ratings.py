"""OpenSkill ratings, one for each player and pass mode."""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime

from openskill.models import PlackettLuce, PlackettLuceRating
from sqlalchemy import func, select, update

from pyramid_solitaire.leaderboards.boards import rating_mark
from pyramid_solitaire.leaderboards.entries import REPLACE, Entrant, enter
from pyramid_solitaire.races.race import Race
from pyramid_solitaire.store.database import Transaction
from pyramid_solitaire.store.statement import Statement, among, given, matches
from pyramid_solitaire.store.tables import seats, stats

MOST_A_DAY = 5
"""How often one pair is rated on one UTC date, so that two friends cannot farm each other."""

_model = PlackettLuce()

_READ = Statement(
    select(*stats.c["player_id", "mu", "sigma"]).where(
        among(stats.c.player_id, "ids"), *matches(stats.c.passes)
    )
)
_SAVE = Statement(
    update(stats)
    .where(*matches(stats.c.player_id, stats.c.passes))
    .values(given(stats, "mu", "sigma", "rating", "rated_at"))
)
_rivals = seats.alias("rivals")
_MEETINGS_TODAY = Statement(
    select(seats.c.player_id, func.array_agg(_rivals.c.player_id))
    .join_from(seats, _rivals, _rivals.c.race_code == seats.c.race_code)
    .where(among(seats.c.player_id, "ids"), *matches(seats.c.rated_on))
    .group_by(seats.c.race_code, seats.c.player_id)
)


def shown(skill: PlackettLuceRating) -> int:
    """A cautious estimate, mu - 3 sigma, scaled so that a newcomer has 1,000."""
    return round(1000 + 40 * skill.ordinal())


async def rate(
    tx: Transaction, race: Race, entrants: Mapping[str, Entrant], now: datetime
) -> dict[str, int]:
    """Answers the change of each rating that moved. The entrants' locks keep races in turn."""
    standings = race.standings()
    scoring = sum(1 for seat in standings if seat.progress and seat.progress.cleared)
    ranks = {seat.player_id: min(index, scoring) for index, seat in enumerate(standings)}
    ids = list(ranks)
    before = {player_id: _model.rating() for player_id in ids}
    for player_id, mu, sigma in await tx.rows(_READ, ids=ids, passes=race.passes):
        before[player_id] = _model.rating(mu, sigma)
    met = Counter(
        (player_id, rival)
        for player_id, rivals in await tx.rows(_MEETINGS_TODAY, ids=ids, rated_on=now.date())
        for rival in rivals
    )

    outcomes: dict[tuple[str, ...], dict[str, PlackettLuceRating]] = {}
    changes, marks = {}, []
    for player in (entrants[player_id] for player_id in ids):
        field = tuple(
            rival
            for rival in ids
            if rival == player.id
            or ((player.bot or not entrants[rival].bot) and met[player.id, rival] < MOST_A_DAY)
        )
        if len(field) < 2 or player.deleted:
            continue
        if field not in outcomes:
            teams = _model.rate(
                [[_model.rating(before[one].mu, before[one].sigma)] for one in field],
                ranks=[ranks[one] for one in field],
            )
            outcomes[field] = {one: team[0] for one, team in zip(field, teams, strict=True)}
        after = outcomes[field][player.id]
        await tx.rows(
            _SAVE,
            player_id=player.id,
            passes=race.passes,
            mu=after.mu,
            sigma=after.sigma,
            rating=shown(after),
            rated_at=now,
        )
        changes[player.id] = shown(after) - shown(before[player.id])
        marks.append((player, rating_mark(race.passes, shown(after), now)))
    await enter(tx, REPLACE, marks)
    return changes
