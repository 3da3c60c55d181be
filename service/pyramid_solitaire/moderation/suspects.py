"""Finds the held games, and top results that look as scripted but were not held.

Those ended while holding was off. All this is evidence, not proof.
"""

from datetime import datetime, timedelta
from typing import get_args

from sqlalchemy import text

from pyramid_solitaire import wire
from pyramid_solitaire.games.timing import timing_of
from pyramid_solitaire.infra.postgres.database import Queries
from pyramid_solitaire.leaderboards.board import Boards, board_id
from pyramid_solitaire.leaderboards.entries import Audience
from pyramid_solitaire.moderation.rows import fields_of
from pyramid_solitaire.rules import Passes
from pyramid_solitaire.wire.admin import MAX_LISTED

TOP = 50
_DAYS_BACK = 7
_LATEST_WINS = 5

_LEADERS = text(f"""
    SELECT asked AS board, player_id, game_id,
        row_number() OVER (PARTITION BY asked ORDER BY score, achieved_at, player_id) AS rank
    FROM unnest(CAST(:boards AS bigint[])) AS asked, LATERAL (
        SELECT * FROM board_entries WHERE board = asked AND audience = {Audience.PEOPLE}
        ORDER BY score, achieved_at LIMIT {TOP}
    ) AS leader
""")
_GAMES = text(f"""
    SELECT game.id AS game_id, player_id, (SELECT name FROM players WHERE id = player_id), kind,
        passes, cleared, moves, elapsed_ms, finished_at, held, log
    FROM (
        SELECT unnest(CAST(:game_ids AS text[])) AS id
        UNION (
            SELECT id FROM games WHERE held AND NOT voided
            ORDER BY finished_at DESC LIMIT {MAX_LISTED}
        )
        UNION
        SELECT won.id FROM unnest(CAST(:player_ids AS text[])) AS leader, LATERAL (
            SELECT id FROM games
            WHERE player_id = leader AND secret AND end_reason = 'cleared' AND NOT voided
            ORDER BY started_at DESC LIMIT {_LATEST_WINS}
        ) AS won
    ) AS wanted, LATERAL (SELECT * FROM games WHERE id = wanted.id LIMIT 1) AS game
    WHERE held OR held_reason IS NULL
""")


async def find_suspects(queries: Queries, boards: Boards, now: datetime) -> list[wire.Suspect]:
    """Held games come first. Then come those near the top of a current board, or by its leaders."""
    names = _current_boards(boards, now)
    best: dict[str, tuple[int, str]] = {}
    leaders = await queries.rows(_LEADERS, boards=list(names))
    for board, player_id, game_id, rank in sorted(leaders, key=lambda row: row.rank):
        for id in filter(None, (player_id, game_id)):
            best.setdefault(id, (rank, names[board]))
    games = await queries.rows(
        _GAMES,
        game_ids=list({row.game_id for row in leaders} - {None}),
        player_ids=list({row.player_id for row in leaders}),
    )
    found = []
    for game in games:
        fields = fields_of(game)
        timing = timing_of(fields.pop("log"), game.elapsed_ms)
        if game.held or (timing and timing.faults):
            rank, board = best.get(game.game_id) or best.get(game.player_id) or (None, None)
            found.append(wire.Suspect(**fields, timing=timing, rank=rank, board=board))

    def order(game: wire.Suspect) -> tuple[object, ...]:
        player_place = best.get(game.player_id, (0, ""))
        return not game.held, player_place, game.player_id, game.rank or 0, game.game_id

    return sorted(found, key=order)


def _current_boards(boards: Boards, now: datetime) -> dict[int, str]:
    """Maps board ids to names, for the last week's boards that need no seed or club."""
    found = {}
    for board in boards.values():
        parameters = board.scope.parameters
        if not {"seed", "club"}.isdisjoint(parameters):
            continue
        periods: tuple[wire.Period, ...] = (
            get_args(wire.Period) if "period" in parameters else ("all",)
        )
        for period in periods:
            for back in range(_DAYS_BACK + 1):
                day = now.date() - timedelta(days=back)
                key = board.scope.key_for_query(wire.BoardQuery(period=period), day)
                for passes in Passes:
                    found[board_id(passes, board.name, key)] = f"{passes}/{board.name}/{key}"
    return found
