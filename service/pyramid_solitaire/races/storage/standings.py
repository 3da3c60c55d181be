"""A series' standings: a row for each racer, to which each finished round adds."""

from collections.abc import Sequence

from sqlalchemy import text

from pyramid_solitaire.infra.postgres.database import Queries, Transaction
from pyramid_solitaire.infra.postgres.writes import Write
from pyramid_solitaire.races.model.race import Race
from pyramid_solitaire.races.model.series import Score, Standing

_ADD_SCORES = """
    INSERT INTO standings (
        series_code, racer_id, name, level, rounds, points_by_round, first_rank, wins, cleared,
        elapsed_ms
    )
    SELECT series_code, racer_id, name, level, ARRAY[round], ARRAY[points], rank,
        CAST(is_win AS int), cleared, elapsed_ms
    FROM json_to_recordset(:standings) AS (
        series_code text, round int, racer_id text, name text, level int, points int, rank int,
        is_win boolean, cleared int, elapsed_ms bigint
    )
    ON CONFLICT (series_code, racer_id) DO UPDATE SET
        rounds = standings.rounds || excluded.rounds,
        points_by_round = standings.points_by_round || excluded.points_by_round,
        wins = standings.wins + excluded.wins,
        cleared = standings.cleared + excluded.cleared,
        elapsed_ms = standings.elapsed_ms + excluded.elapsed_ms
"""
_ADD_ROUND = Write(("standings",), _ADD_SCORES)
_READ = text("""
    SELECT racer_id, coalesce(standings.name, player.name), coalesce(bot, true), level, rounds,
        points_by_round, first_rank, wins, cleared, elapsed_ms
    FROM standings
    LEFT JOIN LATERAL (SELECT name, bot FROM players WHERE id = racer_id LIMIT 1) AS player ON true
    WHERE series_code = :series_code
""")


async def add_round(tx: Transaction, race: Race, scores: Sequence[Score]) -> None:
    # Players' names can change, so only a computer rival's is stored.
    rivals = {each.id: {"name": each.name, "level": each.level} for each in race.recordings}
    round = {"series_code": race.series.code, "round": race.round}
    rows = [
        {**round, **score._asdict(), "is_win": score.is_win, **rivals.get(score.racer_id, {})}
        for score in scores
    ]
    await tx.write(_ADD_ROUND, rows)


async def read_standings(queries: Queries, series_code: str) -> list[Standing]:
    return [Standing(*row) for row in await queries.rows(_READ, series_code=series_code)]
