"""An entry keeps its result, so a player's whole record in races is read from one index."""

from alembic import op

revision = "0010"
down_revision = "0009"

_SCRIPT = """
DROP INDEX entries_by_player, entries_rated;
ALTER TABLE entries DROP rated_on,
    ADD race_finished_at timestamptz, ADD finishing_order bigint, ADD won_race boolean,
    ADD race_passes text COLLATE "C";

-- The order and the winner are those of `finishing_order` and `winner` in the service.
WITH results AS (
    SELECT race_code, player_id, races.finished_at, races.passes, cleared,
        CAST(28 - cleared AS bigint) << 56 | (elapsed_ms << 16) | moves AS finishing_order,
        row_number() OVER (
            race ORDER BY cleared DESC NULLS LAST, elapsed_ms, moves, games.finished_at, joined_at,
                player_id
        ) AS place,
        count(*) FILTER (WHERE moves > 0 AND NOT raced_as_bot) OVER race AS people,
        count(*) FILTER (WHERE moves > 0) OVER race AS racers
    FROM entries JOIN races ON code = race_code LEFT JOIN games USING (race_code, player_id)
    WHERE races.finished_at IS NOT NULL
    WINDOW race AS (PARTITION BY race_code)
)
UPDATE entries SET race_finished_at = finished_at, race_passes = passes,
    finishing_order = results.finishing_order,
    won_race = place = 1 AND coalesce(cleared, 0) > 0
        AND CASE WHEN raced_as_bot THEN racers ELSE people END > 1
FROM results WHERE (entries.race_code, entries.player_id) = (results.race_code, results.player_id);

CREATE INDEX entries_by_player ON entries (player_id, joined_at)
    INCLUDE (race_finished_at, finishing_order, won_race, race_passes, race_code);
CREATE INDEX entries_rated ON entries (player_id, race_finished_at) WHERE rating_change IS NOT NULL;
ANALYZE entries
"""


def upgrade() -> None:
    for statement in _SCRIPT.split(";\n"):
        op.execute(statement)
