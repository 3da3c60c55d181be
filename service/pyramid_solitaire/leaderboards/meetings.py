"""Which players have been rated against each other enough today."""

from collections.abc import Sequence
from datetime import datetime

from pyramid_solitaire.infra.postgres.reads import Query, Read
from pyramid_solitaire.leaderboards.ratings import Pairs

MAX_MEETINGS_A_DAY = 5
"""How often one pair is rated on one UTC date, so that two friends cannot farm each other."""

_MET_ENOUGH = Query(f"""
    SELECT own.player_id, rival.player_id FROM entries AS own, LATERAL (
        SELECT player_id FROM entries WHERE race_code = own.race_code OFFSET 0
    ) AS rival
    WHERE own.player_id = ANY(:rated_ids) AND own.rating_change IS NOT NULL
        AND own.race_finished_at >= :midnight AND own.race_finished_at < :midnight + interval '24 h'
    GROUP BY own.player_id, rival.player_id HAVING count(*) >= {MAX_MEETINGS_A_DAY}
""")


def pairs_met_enough(player_ids: Sequence[str], now: datetime) -> Read[Pairs]:
    """Pairs each of these players with every rival whom they are not rated against again today."""
    return Read(
        _MET_ENOUGH,
        lambda rows: {(player_id, rival_id) for player_id, rival_id in rows},
        rated_ids=player_ids,
        midnight=now.replace(hour=0, minute=0, second=0, microsecond=0),
    )
