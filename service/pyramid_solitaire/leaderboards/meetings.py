"""How often two players have been rated against each other today."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import TypeAlias

from sqlalchemy import func, select

from pyramid_solitaire.infra.postgres.clauses import among, matches
from pyramid_solitaire.infra.postgres.database import Queries
from pyramid_solitaire.infra.postgres.schema import entries

MAX_MEETINGS_A_DAY = 5
"""How often one pair is rated on one UTC date, so that two friends cannot farm each other."""

Meetings: TypeAlias = Counter[tuple[str, str]]

_rivals = entries.alias("rivals")
_ON_DATE = (
    select(entries.c.player_id, func.array_agg(_rivals.c.player_id))
    .join_from(entries, _rivals, _rivals.c.race_code == entries.c.race_code)
    .where(among(entries.c.player_id, "ids"), *matches(entries.c.rated_on))
    .group_by(entries.c.race_code, entries.c.player_id)
)


async def read_meetings(queries: Queries, player_ids: Sequence[str], now: datetime) -> Meetings:
    rows = await queries.rows(_ON_DATE, ids=player_ids, rated_on=now.date()) if player_ids else ()
    return Counter((player_id, rival) for player_id, rivals in rows for rival in rivals)


def met_enough(meetings: Meetings, player_id: str, rival_id: str) -> bool:
    return meetings[player_id, rival_id] >= MAX_MEETINGS_A_DAY
