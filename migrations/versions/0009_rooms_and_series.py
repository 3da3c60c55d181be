"""Rooms, series with stored standings, one table for a race, and entries in place of seats.

A chain of rematches becomes a room. Where a cancelled rematch was both replaced and given a rematch
of its own, the chain forks, and that second branch becomes another room.
"""

import sqlalchemy as sa
from alembic import op

from pyramid_solitaire.rules import CARDS, PLACES, REMOVALS

revision = "0009"
down_revision = "0008"

_CREATE = """
CREATE TABLE rooms (
    title_locked boolean NOT NULL,
    code text COLLATE "C" PRIMARY KEY,
    current_code text COLLATE "C" NOT NULL,
    format text COLLATE "C" NOT NULL,
    host_id text COLLATE "C" NOT NULL,
    club_id text COLLATE "C",
    title text,
    title_author_id text COLLATE "C",
    barred text[] NOT NULL,
    settings jsonb NOT NULL
);
CREATE TABLE series (
    closed boolean NOT NULL,
    code text COLLATE "C" PRIMARY KEY,
    room_code text COLLATE "C" NOT NULL REFERENCES rooms ON DELETE CASCADE,
    race_codes text[] NOT NULL
);
CREATE TABLE standings (
    elapsed_ms bigint NOT NULL,
    cleared integer NOT NULL,
    wins integer NOT NULL,
    first_rank smallint NOT NULL,
    level smallint,
    series_code text COLLATE "C" NOT NULL REFERENCES series ON DELETE CASCADE,
    racer_id text COLLATE "C" NOT NULL,
    name text,
    rounds integer[] NOT NULL,
    points_by_round smallint[] NOT NULL,
    PRIMARY KEY (series_code, racer_id)
)
"""

# `placed` has each race's room, series and round, and its details with release 1.0's defaults.
# A race is `on_path` if following `rematch_code` from its room's first race leads to it.
_PLACE_RACES = """
CREATE INDEX races_by_previous ON races (previous_code);
ANALYZE races, race_details, seats, games, players, recordings;

CREATE TEMPORARY TABLE placed ON COMMIT DROP AS
WITH RECURSIVE chain AS (
    SELECT code, code AS room_code, code AS series_code, 1 AS round, 0 AS depth, true AS on_path,
        cancelled, rematch_code
    FROM races WHERE previous_code IS NULL
    UNION ALL
    SELECT later.code,
        CASE WHEN chain.on_path THEN chain.room_code ELSE later.code END,
        coalesce(
            later.series_code, CASE WHEN chain.cancelled THEN later.code ELSE chain.series_code END
        ),
        coalesce(later.round, CASE WHEN chain.cancelled THEN 1 ELSE chain.round + 1 END),
        chain.depth + 1,
        NOT chain.on_path OR chain.rematch_code IS NOT DISTINCT FROM later.code,
        later.cancelled, later.rematch_code
    FROM chain, LATERAL (
        SELECT code, cancelled, rematch_code, series_code, round
        FROM races LEFT JOIN race_details ON race_code = code
        WHERE previous_code = chain.code OFFSET 0
    ) AS later
)
SELECT code, room_code, chain.series_code, chain.round, depth, on_path, chain.cancelled,
    chain.on_path AND chain.cancelled AND chain.rematch_code IS NULL AND code <> room_code
        AS is_dead_end,
    coalesce(format, 'single') AS format, club_id, host_id, title,
    coalesce(title_locked, false) AS title_locked, coalesce(barred, '{}') AS barred,
    coalesce(closes_series, false) AS closes_series,
    -- Who wrote a title was not stored. It was the host of the first race to bear it, or else the
    -- room's creator, who is taken to be the author if they have been hidden.
    CASE WHEN title IS NOT NULL THEN first_value(
        CASE WHEN previous_code IS NULL AND (SELECT hidden FROM players WHERE id = creator_id)
            THEN creator_id ELSE host_id END
    ) OVER (PARTITION BY room_code, title ORDER BY depth) END AS title_author_id,
    jsonb_build_object(
        'time_limit_s', time_limit_s, 'max_players', max_players, 'rounds', rounds,
        'last_call_s', CASE WHEN format = 'event' THEN 0 ELSE 60 END,
        'rated', coalesce(wants_rating, true), 'locked', coalesce(locked, false),
        'allow_bots', coalesce(allow_bots, true), 'listed', coalesce(listed, false),
        'open_tables', coalesce(open_tables, false), 'difficulty', asked_difficulty
    ) AS settings
FROM chain JOIN races USING (code) LEFT JOIN race_details ON race_code = code;

CREATE INDEX ON placed (code);
ANALYZE placed;
DROP INDEX races_by_previous
"""

# The players whom a cancelled rematch barred stay barred.
_FILL_ROOMS_AND_SERIES = """
INSERT INTO rooms
SELECT DISTINCT ON (room_code)
    title_locked, room_code, code, format, host_id, club_id, title, title_author_id,
    ARRAY(SELECT DISTINCT unnest(barred || dead_end.also_barred)), settings
FROM placed LEFT JOIN (
    SELECT room_code, barred AS also_barred FROM placed WHERE is_dead_end
) AS dead_end USING (room_code)
WHERE on_path AND NOT is_dead_end ORDER BY room_code, depth DESC;

INSERT INTO series
SELECT coalesce(bool_or(closes_series) FILTER (WHERE NOT cancelled), false),
    series_code, min(room_code),
    coalesce(array_agg(code ORDER BY round) FILTER (WHERE NOT cancelled), '{}')
FROM placed GROUP BY series_code
"""

# A racer who was removed from an `anytime` race lost their seat. They have an entry again unless
# the race has finished, since its result stands. A race's version counts its entries' games, so
# the revision gives up what those games add.
_SEATS_TO_ENTRIES = """
ALTER TABLE seats RENAME TO entries;
ALTER TABLE entries RENAME CONSTRAINT seats_pkey TO entries_pkey;
ALTER TABLE entries RENAME CONSTRAINT seats_player_id_fkey TO entries_player_id_fkey;
ALTER TABLE entries RENAME CONSTRAINT seats_race_code_fkey TO entries_race_code_fkey;
ALTER INDEX seats_by_player RENAME TO entries_by_player;
ALTER INDEX seats_rated RENAME TO entries_rated;
ALTER TABLE entries RENAME gone TO has_left;

WITH unseated AS (
    SELECT started_at, race_code, player_id, version FROM games
    WHERE race_code IN (SELECT code FROM races WHERE finished_at IS NULL) AND NOT EXISTS (
        SELECT FROM entries WHERE race_code = games.race_code AND player_id = games.player_id
    )
), entered AS (
    INSERT INTO entries (joined_at, ready, race_code, player_id, has_left)
    SELECT started_at, false, race_code, player_id, false FROM unseated
)
UPDATE races SET revision = revision - versions
FROM (SELECT race_code, sum(version) AS versions FROM unseated GROUP BY race_code) AS removed
WHERE code = race_code;

UPDATE entries SET raced_as_bot = players.bot FROM players, games
WHERE raced_as_bot IS NULL AND players.id = entries.player_id
    AND games.race_code = entries.race_code AND games.player_id = entries.player_id
"""

_MERGE_RACES = """
ALTER TABLE races RENAME creator_id TO seed_author_id;
ALTER TABLE races
    DROP host_id, DROP max_players, DROP time_limit_s,
    ADD host_acted_at timestamptz, ADD scheduled_for timestamptz, ADD countdown_at timestamptz,
    ADD round integer, ADD interrupted boolean, ADD listed boolean, ADD quick_lobby boolean,
    ADD room_code text COLLATE "C", ADD series_code text COLLATE "C",
    ADD difficulty text COLLATE "C", ADD unseated_host_id text COLLATE "C", ADD past_room jsonb,
    ADD idle_from timestamptz, ADD long_wait_from timestamptz, ADD outages_counted_to timestamptz,
    ADD among_strangers boolean;

UPDATE races SET
    host_acted_at = details.host_acted_at, scheduled_for = details.scheduled_for,
    countdown_at = details.countdown_at, difficulty = details.difficulty,
    unseated_host_id = details.unseated_host_id, listed = coalesce(details.listed, false),
    quick_lobby = coalesce(details.gathering, false),
    among_strangers = coalesce(details.listed, false) OR placed.format = 'quick',
    room_code = placed.room_code, series_code = placed.series_code, round = placed.round,
    interrupted = EXISTS (
        SELECT FROM entries WHERE race_code = races.code AND unrated_reason = 'outage'
    ),
    past_room = CASE WHEN rooms.current_code <> races.code THEN jsonb_build_object(
        'host_id', placed.host_id, 'title', placed.title, 'title_author_id', placed.title_author_id,
        'title_locked', placed.title_locked, 'settings', placed.settings
    ) END
FROM placed JOIN rooms ON rooms.code = placed.room_code
    LEFT JOIN race_details AS details ON details.race_code = placed.code
WHERE races.code = placed.code;

UPDATE entries SET unrated_reason = NULL WHERE unrated_reason = 'outage';
DROP TABLE race_details;
ALTER TABLE races
    ALTER round SET NOT NULL, ALTER interrupted SET NOT NULL, ALTER listed SET NOT NULL,
    ALTER quick_lobby SET NOT NULL, ALTER room_code SET NOT NULL, ALTER series_code SET NOT NULL,
    ALTER among_strangers SET NOT NULL,
    ADD FOREIGN KEY (room_code) REFERENCES rooms ON DELETE CASCADE;

CREATE INDEX races_by_room ON races (room_code);
CREATE INDEX races_listed ON races (code) WHERE listed AND NOT cancelled AND finished_at IS NULL;
CREATE INDEX races_quick_lobbies ON races (code) WHERE quick_lobby;
CREATE INDEX races_by_unseated_host ON races (unseated_host_id) WHERE unseated_host_id IS NOT NULL;
CREATE INDEX rooms_by_club ON rooms (club_id) WHERE club_id IS NOT NULL;
CREATE INDEX rooms_by_title_author ON rooms (title_author_id) WHERE title_author_id IS NOT NULL;
CREATE INDEX races_by_title_author ON races ((past_room ->> 'title_author_id'))
    WHERE past_room ->> 'title_author_id' IS NOT NULL;
CREATE INDEX series_by_room ON series (room_code)
"""

_CREATE_RIVAL_RESULTS = """
CREATE TEMPORARY TABLE rival_results (
    race_code text COLLATE "C", place smallint, cleared integer, elapsed_ms bigint, moves integer,
    end_ms bigint
) ON COMMIT DROP
"""
_FINISHED_RIVALS = sa.text("""
    SELECT race_code, place, log, end_ms, deck, time_limit_s * 1000
    FROM recordings JOIN races ON code = race_code
    WHERE finished_at IS NOT NULL AND ghost_of IS NULL AND NOT reserve
        AND (race_code, place) > (:code, :place)
    ORDER BY race_code, place LIMIT 1000
""")
_ADD_RIVAL_RESULT = sa.text(
    "INSERT INTO rival_results VALUES (:code, :place, :cleared, :elapsed_ms, :moves, :end_ms)"
)

_FILL_STANDINGS = """
WITH results AS (
    SELECT race_code, player_id AS racer_id, NULL AS name, CAST(NULL AS smallint) AS level,
        cleared, elapsed_ms, moves, finished_at AS ended_at, joined_at, 0 AS place
    FROM entries JOIN games USING (race_code, player_id)
    UNION ALL
    SELECT race_code, id, name, level, cleared, elapsed_ms, moves,
        coalesce(starts_at, created_at) + rival_results.end_ms * interval '1 millisecond',
        'infinity', place
    FROM rival_results JOIN recordings USING (race_code, place) JOIN races ON code = race_code
), ranked AS (
    SELECT series_code, round, results.*, count(*) OVER (PARTITION BY race_code) AS field,
        row_number() OVER (
            PARTITION BY race_code
            ORDER BY cleared DESC, elapsed_ms, moves, ended_at, joined_at, place, racer_id
        ) AS rank
    FROM results JOIN races ON code = race_code WHERE finished_at IS NOT NULL AND NOT cancelled
)
INSERT INTO standings
SELECT sum(elapsed_ms), sum(cleared), count(*) FILTER (WHERE rank = 1 AND cleared > 0),
    (array_agg(rank ORDER BY round))[1], min(level), series_code, racer_id, min(name),
    array_agg(round ORDER BY round),
    array_agg(
        CASE WHEN cleared = 0 THEN 0 ELSE 1 + field - rank + 2 * CAST(cleared = 28 AS int) END
        ORDER BY round
    )
FROM ranked GROUP BY series_code, racer_id;

ANALYZE rooms, series, standings, races, entries
"""

# The idle limit was each game's own, and becomes the race's. A race with a deadline is looked at
# then, which also reveals the games of those that the operator had cancelled.
_MOVE_IDLE_LIMITS = """
UPDATE races SET idle_from = greatest(changed_at, starts_at), due_at = changed_at
WHERE starts_at IS NOT NULL AND finished_at IS NULL AND NOT cancelled AND EXISTS (
    SELECT FROM games JOIN entries USING (race_code, player_id)
    WHERE race_code = code
        AND (renewable_until IS NOT NULL OR games.finished_at IS NOT NULL AND NOT raced_as_bot)
);
UPDATE games SET expires_at = renewable_until, revision = revision + 1
WHERE finished_at IS NULL AND renewable_until IS NOT NULL;
ALTER TABLE games DROP renewable_until;
UPDATE races SET due_at = changed_at
WHERE cancelled AND EXISTS (SELECT FROM games WHERE race_code = code)
"""

_ERASE_TITLES = """
UPDATE rooms SET title = NULL, title_author_id = NULL
WHERE title_author_id IN (SELECT id FROM players WHERE deleted);
UPDATE races SET past_room = past_room || '{"title": null, "title_author_id": null}'
WHERE past_room ->> 'title_author_id' IN (SELECT id FROM players WHERE deleted)
"""

# Release 1.0 stocked deals without grading them. Nobody has seen those, and the stock refills.
_DROP_UNGRADED_STOCK = """
DELETE FROM deal_stock WHERE difficulty IS NULL;
ALTER TABLE deal_stock ALTER difficulty SET NOT NULL
"""

# A log entry is a move's code and five bytes of milliseconds. The first three codes remove no card.
_REMOVED_BY_CODE = [(), (), (), *(REMOVALS[move] for move in sorted(REMOVALS))]


def upgrade() -> None:
    _run(_CREATE, _PLACE_RACES, _FILL_ROOMS_AND_SERIES, _SEATS_TO_ENTRIES, _CREATE_RIVAL_RESULTS)
    _play_back_rivals()
    _run(_MERGE_RACES, _FILL_STANDINGS, _MOVE_IDLE_LIMITS, _ERASE_TITLES, _DROP_UNGRADED_STOCK)


def _run(*scripts: str) -> None:
    for script in scripts:
        for statement in script.split(";\n"):
            op.get_bind().exec_driver_sql(statement)


def _play_back_rivals() -> None:
    """A computer rival's result was never stored. It is the rival's log up to the time limit."""
    connection, code, place = op.get_bind(), "", 0
    while rows := connection.execute(_FINISHED_RIVALS, {"code": code, "place": place}).all():
        results = []
        for code, place, log, end_ms, deck, limit_ms in rows:
            result = _result_of(log, deck, limit_ms)
            results.append(
                {"code": code, "place": place, "end_ms": min(end_ms, limit_ms), **result}
            )
        connection.execute(_ADD_RIVAL_RESULT, results)


def _result_of(log: bytes, deck: bytes, limit_ms: int) -> dict[str, int]:
    pyramid = {CARDS[code] for code in deck[:PLACES]}
    cleared = elapsed_ms = moves = 0
    for start in range(0, len(log), 6):
        at_ms = int.from_bytes(log[start + 1 : start + 6])
        if at_ms >= limit_ms:
            break
        moves += 1
        if removed := len(pyramid.intersection(_REMOVED_BY_CODE[log[start]])):
            cleared, elapsed_ms = cleared + removed, at_ms
    return {"cleared": cleared, "elapsed_ms": elapsed_ms, "moves": moves}
