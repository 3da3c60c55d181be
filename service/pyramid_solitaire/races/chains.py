"""Follows the links between a race and its rematches. Release 1.0 stores nothing else of a series.

A cancelled race is no round: its place goes to a fresh rematch, and its own begins a new series.
"""

from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import text

from pyramid_solitaire.infra.postgres.database import Queries

_BACK = text("""
    WITH RECURSIVE back AS (
        SELECT code AS asked, code, previous_code, 0 AS steps, CAST(NULL AS text) COLLATE "C"
            AS series_code, CAST(NULL AS int) AS round
        FROM races WHERE code = ANY(:codes)
        UNION ALL
        SELECT asked, earlier.code, earlier.previous_code, steps + 1, earlier.series_code,
            earlier.round
        FROM back, LATERAL (
            SELECT code, previous_code, series_code, round
            FROM races LEFT JOIN LATERAL (
                SELECT series_code, round FROM race_details WHERE race_code = code LIMIT 1
            ) AS details ON true
            WHERE code = back.previous_code AND NOT cancelled LIMIT 1
        ) AS earlier
        WHERE back.series_code IS NULL
    )
    SELECT DISTINCT ON (asked) asked, coalesce(series_code, code), coalesce(round, 1) + steps
    FROM back ORDER BY asked, steps DESC
""")
_FORWARD = text("""
    WITH RECURSIVE forward AS (
        SELECT code AS series_code, code, rematch_code, 1 AS round
        FROM races WHERE code = ANY(:codes) AND NOT cancelled
        UNION ALL
        SELECT series_code, later.code, later.rematch_code, round + 1 FROM forward, LATERAL (
            SELECT code, rematch_code FROM races
            WHERE code = forward.rematch_code AND NOT cancelled AND NOT EXISTS (
                SELECT FROM race_details
                WHERE race_code = races.code AND series_code <> forward.series_code OFFSET 0
            ) LIMIT 1
        ) AS later
    )
    SELECT series_code, code FROM forward ORDER BY round
""")


async def places_of(queries: Queries, codes: Collection[str]) -> dict[str, tuple[str, int]]:
    """The series and round of rematches that release 1.0 opened."""
    rows = await queries.rows(_BACK, codes=list(codes)) if codes else ()
    return {code: (series_code, round) for code, series_code, round in rows}


async def rounds_of(queries: Queries, series_codes: Collection[str]) -> dict[str, list[str]]:
    """Each series' races in order. It has none if its first was cancelled."""
    found = defaultdict(list)
    if series_codes:
        for series_code, code in await queries.rows(_FORWARD, codes=list(series_codes)):
            found[series_code].append(code)
    return found
