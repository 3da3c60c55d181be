"""One board's entries in order, among whole divisions or among a few players."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Protocol

from sqlalchemy import Executable, text

from pyramid_solitaire.leaderboards.entries import Division
from pyramid_solitaire.leaderboards.rank_cache import Counts, RankCache
from pyramid_solitaire.store.database import Database, Row
from pyramid_solitaire.wire.cursors import Place


# `LATERAL (... LIMIT 1)` keeps each join a look-up by key, whatever the planner guesses of sizes.
def _with_details(entries: str, order: str = "") -> Executable:
    return text(f"""
        SELECT entry.player_id, audience, score, achieved_at, game_id,
               name, bot, cleared, moves, elapsed_ms
        FROM ({entries}) AS entry
        JOIN LATERAL (SELECT * FROM players WHERE id = entry.player_id LIMIT 1) AS player ON true
        LEFT JOIN LATERAL (SELECT * FROM games WHERE id = entry.game_id LIMIT 1) AS game ON true
        ORDER BY score {order}, achieved_at {order}, entry.player_id {order}
    """)


def _next_to(side: str, order: str) -> Executable:
    nearest = f"ORDER BY score {order}, achieved_at {order}, player_id {order} LIMIT :limit"
    return _with_details(
        f"""
        SELECT near.* FROM unnest(CAST(:divisions AS smallint[])) AS wanted, LATERAL (
            SELECT * FROM board_entries
            WHERE board = :board AND audience = wanted
              AND (score, achieved_at, player_id) {side} (:score, :at, :id)
            {nearest}
        ) AS near {nearest}
        """,
        order,
    )


_ON_BOARD = "FROM board_entries WHERE board = :board AND audience = ANY(:divisions)"
_AFTER = _next_to(">", "ASC")
_BEFORE = _next_to("<", "DESC")
_ONE = _with_details(
    "SELECT * FROM board_entries WHERE player_id = :player_id AND board = :board LIMIT 1"
)
_COUNT_UP_TO = text(f"SELECT count(*) FROM (SELECT {_ON_BOARD} LIMIT :limit) AS few")
_COUNT = text(f"SELECT count(*) {_ON_BOARD}")
_COUNT_AHEAD = text(
    f"SELECT count(*) {_ON_BOARD} AND (score, achieved_at, player_id) < (:score, :at, :id)"
)
_OF_MEMBERS = _with_details("""
    SELECT found.* FROM unnest(CAST(:player_ids AS text[])) AS member, LATERAL (
        SELECT * FROM board_entries WHERE player_id = member AND board = :board LIMIT 1
    ) AS found
    WHERE audience = ANY(:divisions)
""")


def place_of(row: Row) -> Place:
    return Place(row.score, row.achieved_at, row.player_id)


class Standings(Protocol):
    async def entry_of(self, player_id: str) -> Row | None: ...

    async def after(self, place: Place, limit: int) -> Sequence[Row]: ...

    async def before(self, place: Place, limit: int) -> Sequence[Row]: ...

    async def count(self, places: Sequence[Place]) -> Counts: ...


@dataclass
class OpenStandings:
    database: Database
    ranks: RankCache
    cached_from: int
    board: int
    divisions: list[Division]

    async def entry_of(self, player_id: str) -> Row | None:
        row = await self.database.row(_ONE, board=self.board, player_id=player_id)
        return row if row and row.audience in self.divisions else None

    async def after(self, place: Place, limit: int) -> Sequence[Row]:
        return await self._rows(_AFTER, limit=limit, **place._asdict())

    async def before(self, place: Place, limit: int) -> Sequence[Row]:
        return (await self._rows(_BEFORE, limit=limit, **place._asdict()))[::-1]

    async def count(self, places: Sequence[Place]) -> Counts:
        total = await self._number(_COUNT_UP_TO, limit=self.cached_from)
        if total == self.cached_from:
            if counts := await self.ranks.count(self.board, self.divisions, places):
                return counts
            total = await self._number(_COUNT)
        return Counts(total, [await self._number(_COUNT_AHEAD, **at._asdict()) for at in places])

    async def _rows(self, statement: Executable, **given: object) -> Sequence[Row]:
        return await self.database.rows(
            statement, board=self.board, divisions=self.divisions, **given
        )

    async def _number(self, statement: Executable, **given: object) -> int:
        return int((await self._rows(statement, **given))[0][0])


class ListedStandings:
    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows = rows
        self._places = [place_of(row) for row in rows]

    async def entry_of(self, player_id: str) -> Row | None:
        return next((row for row in self._rows if row.player_id == player_id), None)

    async def after(self, place: Place, limit: int) -> Sequence[Row]:
        start = bisect_right(self._places, place)
        return self._rows[start : start + limit]

    async def before(self, place: Place, limit: int) -> Sequence[Row]:
        end = bisect_left(self._places, place)
        return self._rows[max(end - limit, 0) : end]

    async def count(self, places: Sequence[Place]) -> Counts:
        return Counts(len(self._rows), [bisect_left(self._places, place) for place in places])


async def among_members(
    database: Database, board: int, divisions: list[Division], player_ids: Collection[str]
) -> ListedStandings:
    rows = await database.rows(
        _OF_MEMBERS, board=board, divisions=divisions, player_ids=list(player_ids)
    )
    return ListedStandings(rows)
