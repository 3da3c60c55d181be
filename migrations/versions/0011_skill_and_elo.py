"""Ranked games are scored against the computer's field, and ratings are worked out again, by Elo.

A game can be held, a secret deal is found by its pyramid, and a board entry can fall due.
"""

import multiprocessing
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC
from hashlib import sha256
from itertools import groupby
from statistics import fmean
from typing import Any

import msgspec
from alembic import op
from sqlalchemy import Connection, text

from pyramid_solitaire.computer.field import play_field
from pyramid_solitaire.rules import CARDS, Passes

revision = "0011"
down_revision = "0010"

_BATCH = 5000

_SCHEMA = """
ALTER TABLE games ADD held boolean NOT NULL DEFAULT false, ADD beaten smallint,
    ADD pyramid_key bigint, ADD held_reason text COLLATE "C";
ALTER TABLE stats DROP mu, DROP sigma, ADD recent_beaten bytea NOT NULL DEFAULT '';
ALTER TABLE board_entries ADD due_at timestamptz
"""
_BOARDS = """
CREATE TEMPORARY TABLE skills AS
SELECT player_id, passes, sum(beaten) AS skill, min(finished_at) FILTER (WHERE age = 1) AS at,
    string_agg(set_byte(decode('00', 'hex'), 0, beaten), '' ORDER BY started_at) AS recent_beaten
FROM (
    SELECT player_id, passes, beaten, started_at, finished_at,
        row_number() OVER (PARTITION BY player_id, passes ORDER BY started_at DESC) AS age
    FROM games WHERE beaten IS NOT NULL AND NOT voided
) AS scored WHERE age <= 20 GROUP BY player_id, passes;

UPDATE stats SET recent_beaten = skills.recent_beaten FROM skills
WHERE (stats.player_id, stats.passes) = (skills.player_id, skills.passes);

CREATE TEMPORARY VIEW ranked_stats AS
SELECT stats.*, CASE WHEN hidden THEN 2 WHEN bot THEN 1 ELSE 0 END AS audience,
    CAST(CAST('x' || left(encode(sha256(convert_to(passes || '/skill/all', 'UTF8')), 'hex'), 16)
        AS bit(64)) AS bigint) AS skill_board,
    CAST(CAST('x' || left(encode(sha256(convert_to(passes || '/rating/all', 'UTF8')), 'hex'), 16)
        AS bit(64)) AS bigint) AS rating_board
FROM stats JOIN players ON id = player_id WHERE NOT deleted;

-- The service removes the entries that have lapsed, and lists the ratings that are established.
INSERT INTO board_entries (board, score, achieved_at, audience, player_id, due_at)
SELECT skill_board, -skill, at, audience, player_id, at + interval '720 hours'
FROM ranked_stats JOIN skills USING (player_id, passes);

DELETE FROM board_entries USING ranked_stats
WHERE (board_entries.player_id, board) = (ranked_stats.player_id, rating_board);

INSERT INTO board_entries (board, score, achieved_at, audience, player_id, due_at)
SELECT rating_board, -rating, rated_at, audience + 4, player_id, established_at
FROM ranked_stats, LATERAL (
    SELECT CASE WHEN count(*) >= 10 THEN min(race_finished_at) + interval '48 hours' END
        AS established_at
    FROM entries WHERE entries.player_id = ranked_stats.player_id AND rating_change IS NOT NULL
) AS experience WHERE rating IS NOT NULL;

DROP VIEW ranked_stats;
DROP TABLE skills;
CREATE INDEX games_live_pyramids ON games (pyramid_key) WHERE NOT revealed;
CREATE INDEX games_held ON games (finished_at) WHERE held AND NOT voided;
CREATE INDEX board_entries_due ON board_entries (due_at) WHERE due_at IS NOT NULL;
-- Redis has cached the old ratings' ranks under the old prefix.
UPDATE installation SET cache_key = left(CAST(gen_random_uuid() AS text), 8);
ANALYZE games, stats, board_entries
"""
_RANKED_GAMES = text(f"""
    SELECT id, deck, passes, cleared, elapsed_ms, moves FROM games
    WHERE id > :after AND kind = 'ranked' AND finished_at IS NOT NULL ORDER BY id LIMIT {_BATCH}
""")
# Whoever had a change of rating, or was stopped by the old ceiling, is rated again.
_RATED_RACES = text("""
    SELECT race_code, race_finished_at AS at, race_passes AS passes, player_id, cleared, moves,
        raced_as_bot, is_rated
    FROM (
        SELECT *, bool_or(is_rated) OVER (PARTITION BY race_code) AS race_is_rated FROM (
            SELECT *, rating_change IS NOT NULL
                OR unrated_reason IS NOT DISTINCT FROM 'provisional_rivals' AS is_rated
            FROM entries WHERE finishing_order IS NOT NULL
        ) AS played
    ) AS entry JOIN games USING (race_code, player_id)
    WHERE race_is_rated
    ORDER BY race_finished_at, race_code, finishing_order, finished_at, joined_at, player_id
""")


def upgrade() -> None:
    connection = op.get_bind()
    _run(_SCHEMA)
    _key_live_pyramids(connection)
    _score_ranked_games(connection)
    _rate_races(connection)
    _run(_BOARDS)


def _run(script: str) -> None:
    for statement in script.split(";\n"):
        op.execute(statement)


def _update(connection: Connection, table: str, key: str, rows: list[dict[str, Any]]) -> None:
    """Sets each row's columns. `key` lists those that identify it."""
    if not rows:
        return
    keys = key.split()
    changes = ", ".join(f"{name} = given.{name}" for name in rows[0] if name not in keys)
    same = " AND ".join(f"{table}.{name} = given.{name}" for name in keys)
    given = f"json_populate_recordset(CAST(NULL AS {table}), :rows) AS given"
    statement = text(f"UPDATE {table} SET {changes} FROM {given} WHERE {same}")
    for start in range(0, len(rows), _BATCH):
        batch = msgspec.json.encode(rows[start : start + _BATCH]).decode()
        connection.execute(statement, {"rows": batch})


def _key_live_pyramids(connection: Connection) -> None:
    rows = []
    live = text("SELECT id, deck FROM games WHERE secret AND NOT revealed")
    for game_id, deck in connection.execute(live):
        digest = sha256(bytes(code // 4 for code in deck[:28])).digest()
        rows.append({"id": game_id, "pyramid_key": int.from_bytes(digest[:8], signed=True)})
    _update(connection, "games", "id", rows)


def _score_ranked_games(connection: Connection) -> None:
    after = ""
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        while games := connection.execute(_RANKED_GAMES, {"after": after}).all():
            deals = list({(game.deck, game.passes) for game in games if game.cleared})
            decks = [tuple(CARDS[code] for code in deck) for deck, _ in deals]
            played = pool.map(play_field, decks, [Passes(each) for _, each in deals], chunksize=50)
            fields = dict(zip(deals, played, strict=True))
            rows = []
            for game_id, deck, passes, *own in games:
                field = fields[deck, passes] if own[0] else []
                beaten = sum(_order(*own) < _order(*result) for result in field)
                rows.append({"id": game_id, "beaten": beaten})
            _update(connection, "games", "id", rows)
            after = games[-1].id


def _order(cleared: int, elapsed_ms: int, moves: int) -> tuple[int, int, int]:
    return -cleared, elapsed_ms, moves


def _rate_races(connection: Connection) -> None:
    """Replays the rated races in order, by the rules of `leaderboards/ratings.py` in 1.2.0."""
    history, entries = _RatingHistory(), []
    for _, racers in groupby(connection.execute(_RATED_RACES), lambda racer: racer.race_code):
        entries += history.add_race(list(racers))
    _update(connection, "entries", "race_code player_id", entries)
    op.execute("UPDATE stats SET rating = NULL, rated_at = NULL WHERE rating IS NOT NULL")
    _update(connection, "stats", "player_id passes", list(history.stats.values()))


class _RatingHistory:
    def __init__(self) -> None:
        self.stats: dict[tuple[str, str], dict[str, Any]] = {}
        self._rated_at: dict[str, list[Any]] = defaultdict(list)
        self._meetings: Counter[tuple[str, str]] = Counter()
        self._day: object = None

    def add_race(self, racers: list[Any]) -> list[dict[str, Any]]:
        """Takes its racers, best first. Returns the rated ones' rows of `entries`."""
        if (day := racers[0].at.astimezone(UTC).date()) != self._day:
            self._day, self._meetings = day, Counter()
        results = [(own, self._rate(own, racers)) for own in racers if own.is_rated]
        entries = []
        for own, result in results:
            entry = {"race_code": own.race_code, "player_id": own.player_id}
            if isinstance(result, str):
                entries.append(entry | {"rating_change": None, "unrated_reason": result})
                continue
            change = result - self._rating(own)
            entries.append(entry | {"rating_change": change, "unrated_reason": None})
            row = {"player_id": own.player_id, "passes": own.passes}
            self.stats[own.player_id, own.passes] = row | {"rating": result, "rated_at": own.at}
            self._rated_at[own.player_id].append(own.at)
            self._meetings.update((own.player_id, each.player_id) for each in racers)
        return entries

    def _rate(self, own: Any, racers: list[Any]) -> int | str:
        places = {
            each.player_id: place if each.cleared else len(racers) + (not each.moves)
            for place, each in enumerate(racers)
        }
        rivals = [each for each in racers if each is not own]
        if not (rivals := [each for each in rivals if own.raced_as_bot or not each.raced_as_bot]):
            return "only_bots"
        if not (rivals := [each for each in rivals if each.moves]):
            return "idle_rivals"
        if not (rivals := [e for e in rivals if self._meetings[own.player_id, e.player_id] < 5]):
            return "met_enough"
        before, place = self._rating(own), places[own.player_id]

        def against(some: list[Any]) -> int:
            surprises = [
                (0.5 if place == places[each.player_id] else place < places[each.player_id])
                - 1 / (1 + 10 ** ((self._rating(each) - before) / 400))
                for each in some
            ]
            return before + round(48 * fmean(surprises or [0]))

        rating, established = against(rivals), list(filter(self._is_established, rivals))
        if not established and 1200 <= before < rating:
            return "provisional_rivals"
        return min(rating, max(1200, against(established)))

    def _rating(self, racer: Any) -> int:
        row = self.stats.get((racer.player_id, racer.passes))
        return int(row["rating"]) if row else 1000

    def _is_established(self, racer: Any) -> bool:
        times = self._rated_at[racer.player_id]
        return len(times) >= 10 and bool((racer.at - times[0]).total_seconds() >= 48 * 3600)
