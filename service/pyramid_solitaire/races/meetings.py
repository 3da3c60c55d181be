"""How often two players have been rated against each other today."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import TypeAlias

from msgspec.structs import replace
from sqlalchemy import func, select

from pyramid_solitaire.infra.postgres.clauses import among, matches
from pyramid_solitaire.infra.postgres.database import Queries
from pyramid_solitaire.infra.postgres.schema import seats
from pyramid_solitaire.races.race import Race, Seat

MOST_A_DAY = 5
"""How often one pair is rated on one UTC date, so that two friends cannot farm each other."""
_MOST_SEATS_TO_LOOK = 8
"""A larger lobby is looked at only as it starts, since the cost grows with the square."""

Meetings: TypeAlias = Counter[tuple[str, str]]

_rivals = seats.alias("rivals")
_ON_DATE = (
    select(seats.c.player_id, func.array_agg(_rivals.c.player_id))
    .join_from(seats, _rivals, _rivals.c.race_code == seats.c.race_code)
    .where(among(seats.c.player_id, "ids"), *matches(seats.c.rated_on))
    .group_by(seats.c.race_code, seats.c.player_id)
)


async def read_meetings(queries: Queries, player_ids: Sequence[str], now: datetime) -> Meetings:
    rows = await queries.rows(_ON_DATE, ids=player_ids, rated_on=now.date()) if player_ids else ()
    return Counter((player_id, rival) for player_id, rivals in rows for rival in rivals)


def fresh_rivals(seat: Seat, rivals: Sequence[Seat], met: Meetings) -> list[Seat]:
    return [rival for rival in rivals if met[seat.player_id, rival.player_id] < MOST_A_DAY]


def rivals_for(seat: Seat, race: Race) -> list[Seat]:
    return [one for one in race.seats if one is not seat and one.counts_for(seat)]


async def with_forecast(queries: Queries, before: Race, race: Race, now: datetime) -> Race:
    """Marks who has met all these rivals enough, so that they know it before they race."""
    starting = race.starts_at and not before.starts_at
    same_field = [one.player_id for one in before.seats] == [one.player_id for one in race.seats]
    if race.over or not race.rated or (same_field and not starting):
        return race
    looking = starting or len(race.seats) <= _MOST_SEATS_TO_LOOK
    regulars = [one.player_id for one in race.seats if one.experience.races >= MOST_A_DAY]
    met = await read_meetings(queries, regulars if looking else [], now)

    def reason(seat: Seat) -> str | None:
        rivals = rivals_for(seat, race) if met else []
        return "met_enough" if rivals and not fresh_rivals(seat, rivals, met) else None

    return replace(
        race, seats=tuple(replace(one, unrated_reason=reason(one)) for one in race.seats)
    )
