"""What a player's races add up to. It is read from the races, and not stored."""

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

    def is_provisional(self, now: datetime) -> bool:
        return self.races < _ENOUGH_RACES or not self.since or now < self.since + _ENOUGH_TIME

    def after_race(self, at: datetime) -> "Experience":
        return Experience(min(self.races + 1, _ENOUGH_RACES), self.since or at)


def experience_of(player_id: str) -> str:
    """SQL for one row with the fields of an `Experience`, given SQL for the player's id."""
    return f"""
        SELECT count(*) AS rated_races,
               min((SELECT finished_at FROM races WHERE code = first.race_code)) AS rated_since
        FROM (
            SELECT race_code FROM entries AS rated
            WHERE rated.player_id = {player_id} AND rated_on IS NOT NULL
            ORDER BY rated_on LIMIT {_ENOUGH_RACES}
        ) AS first
    """


_EXPERIENCES = Query(f"""
    SELECT asked, experience.*
    FROM unnest(CAST(:racer_ids AS text[])) AS asked,
        LATERAL ({experience_of("asked")}) AS experience
""")
# This says in SQL what `ranking` and `winner` in `races/model/scoring.py` say in Python.
RACE_RECORDS = """
    SELECT race.passes, count(*) AS races_played, count(*) FILTER (WHERE won) AS races_won
    FROM entries AS mine, LATERAL (
        SELECT passes FROM races WHERE code = mine.race_code AND finished_at IS NOT NULL LIMIT 1
    ) AS race, LATERAL (
        SELECT bool_or(own) AS played,
               bool_or(own AND place = 1 AND cleared > 0) AND count(*) FILTER (
                   WHERE moves > 0 AND (mine.raced_as_bot OR NOT bot)
               ) > 1 AS won
        FROM (
            SELECT entry.player_id = mine.player_id AS own, cleared, moves, raced_as_bot AS bot,
                   row_number() OVER (
                       ORDER BY cleared DESC, elapsed_ms, moves, finished_at, joined_at, player_id
                   ) AS place
            FROM entries AS entry, LATERAL (
                SELECT cleared, elapsed_ms, moves, finished_at FROM games
                WHERE race_code = entry.race_code AND player_id = entry.player_id LIMIT 1
            ) AS game
            WHERE entry.race_code = mine.race_code
        ) AS field
    ) AS result
    WHERE mine.player_id = :player_id AND played GROUP BY race.passes
"""


def experiences(player_ids: Sequence[str]) -> Read[dict[str, Experience]]:
    return Read(
        _EXPERIENCES,
        lambda rows: {player_id: Experience(*rest) for player_id, *rest in rows},
        racer_ids=player_ids,
    )
