"""Read-only queries on games, for statistics, leaderboards and races. None of them reads cards."""

from collections.abc import Sequence
from datetime import datetime
from statistics import median

from sqlalchemy import text

from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.kinds import Kinds
from pyramid_solitaire.games.outcome import Outcome
from pyramid_solitaire.infra.postgres.database import Queries
from pyramid_solitaire.rules import Passes

PLAYED = "(length(log) > 0 OR kind <> ALL(:needing_a_move))"
"""SQL for `not Game.unplayed`."""

CLUB_OF_GAME = """(
    SELECT (SELECT club_id FROM rooms WHERE code = room_code) FROM races WHERE code = race_code
)"""

# An earlier game counts as an attempt if it had a move or a hint.
_TRIED_BEFORE = text(f"""
    SELECT ended.id FROM unnest(
        CAST(:ids AS text[]), CAST(:player_ids AS text[]), CAST(:seeds AS text[]),
        CAST(:started_at AS timestamptz[])
    ) AS ended (id, player_id, seed, started_at), LATERAL (
        SELECT FROM games
        WHERE player_id = ended.player_id AND seed = ended.seed AND id <> ended.id
          AND ({PLAYED} OR assisted) AND (started_at < ended.started_at OR first_attempt)
        LIMIT 1
    ) AS earlier
""")
OPEN_GAMES = (
    f"SELECT passes FROM games WHERE player_id = :player_id AND finished_at IS NULL AND {PLAYED}"
)
# A player has one ranked game open at a time, so ranked games end in the order in which they start.
# The query keeps that order even if the clock was set back and `finished_at` disagrees.
_OUTCOMES = text(f"""
    SELECT id AS game_id, player_id, kind, passes, seed, date, secret,
           race_code IS NOT NULL AS in_race, assisted, first_attempt, cleared, moves, elapsed_ms,
           finished_at AS at, offline, end_reason = 'timeout' AS timed_out, beaten,
           race_code IS NOT NULL AND {CLUB_OF_GAME} IS NOT NULL AS club_only
    FROM games
    WHERE player_id = ANY(:ids) AND finished_at IS NOT NULL AND {PLAYED}
      AND NOT voided AND NOT held AND (race_code IS NULL OR (
          SELECT races.finished_at IS NOT NULL FROM races WHERE code = race_code
      ))
    ORDER BY CASE WHEN secret AND race_code IS NULL AND date IS NULL
        THEN max(finished_at) OVER (PARTITION BY player_id, passes, kind ORDER BY started_at)
        ELSE finished_at END, started_at
""")
_RECENT_WINS = text("""
    SELECT elapsed_ms, moves FROM (
        SELECT elapsed_ms, moves, end_reason, assisted FROM games
        WHERE player_id = :player_id AND NOT offline ORDER BY started_at DESC LIMIT 100
    ) AS recent
    WHERE end_reason = 'cleared' AND NOT assisted LIMIT 5
""")
# A race's game is always due within its time limit. Saying so lets this use the `due_at` index.
_PEOPLE_RACING = text("""
    SELECT DISTINCT player_id FROM games
    WHERE due_at <= :latest AND race_code IS NOT NULL AND finished_at IS NULL
      AND NOT (SELECT bot FROM players WHERE id = player_id)
""")


async def usual_move_ms(queries: Queries, player_id: str) -> float | None:
    """The median time per move in the player's last few unassisted wins."""
    wins = await queries.rows(_RECENT_WINS, player_id=player_id)
    return median(elapsed_ms / moves for elapsed_ms, moves in wins) if wins else None


async def people_racing(queries: Queries, latest_end: datetime) -> set[str]:
    return {row.player_id for row in await queries.rows(_PEOPLE_RACING, latest=latest_end)}


async def first_attempts(queries: Queries, kinds: Kinds, ended: Sequence[Game]) -> set[str]:
    """The ids of the games that were unassisted, and their player's first attempt on the seed."""
    unassisted = [
        game for game in ended if game.seed and not (game.assisted or game.unplayed or game.offline)
    ]
    first = {game.id for game in unassisted}
    if public := [game for game in unassisted if not game.secret]:
        rows = await queries.rows(
            _TRIED_BEFORE,
            needing_a_move=kinds.needing_a_move,
            ids=[game.id for game in public],
            player_ids=[game.player_id for game in public],
            seeds=[game.seed for game in public],
            started_at=[game.started_at for game in public],
        )
        first -= {row.id for row in rows}
    return first


async def past_outcomes(queries: Queries, kinds: Kinds, player_ids: Sequence[str]) -> list[Outcome]:
    """Oldest first, without voided or held games and games of unfinished races."""
    rows = await queries.rows(_OUTCOMES, needing_a_move=kinds.needing_a_move, ids=player_ids)
    outcomes = []
    for row in rows:
        fields = row._asdict()
        fields.update(kind=kinds[row.kind], passes=Passes(row.passes))
        outcomes.append(Outcome(**fields))
    return outcomes
