"""What a player's races add up to. It is read from their entries."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from msgspec import Struct

from pyramid_solitaire.infra.postgres.reads import Query, Read

_ENOUGH_RACES = 10
_ENOUGH_TIME = timedelta(hours=48)


class Experience(Struct, frozen=True, gc=False):
    """A player's first rated races, in any pass mode."""

    races: int = 0
    """Counted up to ten."""
    since: datetime | None = None

    @property
    def established_at(self) -> datetime | None:
        """When the player stops being provisional. None until they have had enough races."""
        return self.since + _ENOUGH_TIME if self.since and self.races >= _ENOUGH_RACES else None

    def is_provisional(self, now: datetime) -> bool:
        established_at = self.established_at
        return not established_at or now < established_at

    def after_race(self, at: datetime) -> "Experience":
        return Experience(min(self.races + 1, _ENOUGH_RACES), self.since or at)


def experience_of(player_id: str) -> str:
    """SQL for one row with the fields of an `Experience`, given SQL for the player's id."""
    return f"""
        SELECT count(*) AS rated_races, min(race_finished_at) AS rated_since
        FROM (
            SELECT race_finished_at FROM entries AS rated
            WHERE rated.player_id = {player_id} AND rating_change IS NOT NULL
            ORDER BY race_finished_at LIMIT {_ENOUGH_RACES}
        ) AS first
    """


_EXPERIENCES = Query(f"""
    SELECT asked, experience.*
    FROM unnest(CAST(:racer_ids AS text[])) AS asked,
        LATERAL ({experience_of("asked")}) AS experience
""")
RACE_RECORDS = """
    SELECT race_passes AS passes, count(*) AS races_played,
        count(*) FILTER (WHERE won_race) AS races_won
    FROM entries WHERE player_id = :player_id AND finishing_order IS NOT NULL GROUP BY race_passes
"""


def experiences(player_ids: Sequence[str]) -> Read[dict[str, Experience]]:
    return Read(
        _EXPERIENCES,
        lambda rows: {player_id: Experience(*rest) for player_id, *rest in rows},
        racer_ids=player_ids,
    )
