"""One board's entries in rank order: of whole player groups, or of a few given players."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from sqlalchemy import Executable, TextClause, text

from pyramid_solitaire.games.queries import CLUB_OF_GAME
from pyramid_solitaire.infra.postgres.database import Database, Row
from pyramid_solitaire.leaderboards.entries import Audience
from pyramid_solitaire.leaderboards.rank_cache import Counts, RankCache, RankQuery
from pyramid_solitaire.wire.cursors import Place


# `LATERAL (... LIMIT 1)` keeps each join a look-up by key, whatever the planner guesses of sizes.
def _with_details(entries: str) -> TextClause:
    return text(f"""
        SELECT entry.player_id, board, audience, score, achieved_at, game_id,
               name, bot, cleared, moves, elapsed_ms
        FROM ({entries}) AS entry
        JOIN LATERAL (SELECT * FROM players WHERE id = entry.player_id LIMIT 1) AS player ON true
        LEFT JOIN LATERAL (SELECT * FROM games WHERE id = entry.game_id LIMIT 1) AS game ON true
        ORDER BY score, achieved_at, entry.player_id
    """)


def _neighbours(side: str, place: str = ":score, :at, :id", limit: str = ":limit") -> str:
    order = {">": "ASC", "<": "DESC"}[side]
    nearest = f"ORDER BY score {order}, achieved_at {order}, player_id {order} LIMIT {limit}"
    return f"""
        SELECT near.* FROM unnest(CAST(:groups AS smallint[])) AS wanted, LATERAL (
            SELECT * FROM board_entries
            WHERE board = :board AND audience = wanted
              AND (score, achieved_at, player_id) {side} ({place})
            {nearest}
        ) AS near {nearest}
    """


_ON_BOARD = "FROM board_entries WHERE board = :board AND audience = ANY(:groups)"
_AFTER = _with_details(_neighbours(">"))
_BEFORE = _with_details(_neighbours("<"))
_centre = "centre.score, centre.achieved_at, centre.player_id"
_NEAR = _with_details(f"""
    SELECT found.* FROM (
        SELECT * FROM board_entries WHERE player_id = :player_id AND board = :board LIMIT 1
    ) AS centre, LATERAL (
        ({_neighbours("<", _centre, ":before")})
        UNION ALL SELECT centre.*
        UNION ALL ({_neighbours(">", _centre, ":after")})
    ) AS found
    WHERE centre.audience = ANY(:groups)
""")
# Counts up to `limit` entries. Only a board with fewer has those ahead of each place counted.
_COUNT = text(f"""
    SELECT total, ARRAY(
        SELECT (SELECT count(*) {_ON_BOARD} AND (score, achieved_at, player_id) < (points, at, id))
        FROM unnest(CAST(:scores AS bigint[]), CAST(:times AS timestamptz[]), CAST(:ids AS text[]))
            WITH ORDINALITY AS place (points, at, id, number)
        WHERE total < CAST(:limit AS bigint) ORDER BY number
    )
    FROM (SELECT count(*) AS total FROM (SELECT {_ON_BOARD} LIMIT :limit) AS few) AS counted
""")
_of_members = """
    unnest(CAST(:player_ids AS text[])) AS member, LATERAL (
        SELECT * FROM board_entries WHERE player_id = member AND board = :board LIMIT 1
    ) AS found
"""
_PLACES = text(f"""
    SELECT score, achieved_at, player_id FROM {_of_members}
    WHERE audience & {Audience.BOTS | Audience.HIDDEN} = ANY(:groups) AND (
        audience & {Audience.CLUB} = 0 OR CAST(:club_id AS text) = coalesce(
            (SELECT {CLUB_OF_GAME} FROM games WHERE id = game_id), :club_id
        )
    )
""")
_DETAILS = _with_details(f"SELECT found.* FROM {_of_members}")
_own = _with_details(
    "SELECT * FROM board_entries WHERE player_id = :player_id AND board = ANY(:boards)"
    f" AND audience < {Audience.HIDDEN}"
)
_OF_PLAYER = text(f"""
    SELECT own.*, (
        SELECT count(*) FROM (
            SELECT FROM board_entries WHERE board = own.board AND audience = own.audience
                AND (score, achieved_at) < (own.score, own.achieved_at)
            ORDER BY score, achieved_at LIMIT :limit
        ) AS better
    ) + (
        SELECT count(*) FROM board_entries WHERE board = own.board AND audience = own.audience
            AND score = own.score AND achieved_at = own.achieved_at AND player_id < own.player_id
    ) AS ahead
    FROM ({_own.text}) AS own
""")


def place_of(row: Row) -> Place:
    return Place(row.score, row.achieved_at, row.player_id)


class Standings(Protocol):
    async def near(self, player_id: str, before: int = 0, after: int = 0) -> Sequence[Row]:
        """The player's entry, if any, with up to `before` entries above it and `after` below."""

    async def after(self, place: Place, limit: int) -> Sequence[Row]: ...

    async def before(self, place: Place, limit: int) -> Sequence[Row]: ...

    async def count(self, places: Sequence[Place]) -> Counts: ...


@dataclass
class FullStandings:
    """Ranks whole player groups. Boards of `cached_from` entries or more use the rank cache."""

    database: Database
    ranks: RankCache
    cached_from: int
    board: int
    groups: list[Audience]

    async def near(self, player_id: str, before: int = 0, after: int = 0) -> Sequence[Row]:
        return await self._rows(_NEAR, player_id=player_id, before=before, after=after)

    async def after(self, place: Place, limit: int) -> Sequence[Row]:
        return await self._rows(_AFTER, limit=limit, **place._asdict())

    async def before(self, place: Place, limit: int) -> Sequence[Row]:
        return await self._rows(_BEFORE, limit=limit, **place._asdict())

    async def count(self, places: Sequence[Place]) -> Counts:
        query = RankQuery(self.board, self.groups, places)
        if self.board not in self.ranks.recently_used:
            counts = await _count(self.database, query, limit=self.cached_from)
            if counts.total < self.cached_from:
                return counts
        pending = await self.ranks.pending_changes([self.board])
        return await self.ranks.count(query, pending) or await _count(self.database, query)

    async def _rows(self, statement: Executable, **parameters: object) -> Sequence[Row]:
        return await self.database.rows(
            statement, board=self.board, groups=self.groups, **parameters
        )


class SubsetStandings:
    """Ranks a few players. Reads all their scores at once, and details only for a page."""

    def __init__(self, database: Database, board: int, places: Iterable[Place] = ()) -> None:
        self._database = database
        self._board = board
        self._places = sorted(places)

    async def near(self, player_id: str, before: int = 0, after: int = 0) -> Sequence[Row]:
        for at, place in enumerate(self._places):
            if place.id == player_id:
                return await self._rows(self._places[max(at - before, 0) : at + 1 + after])
        return ()

    async def after(self, place: Place, limit: int) -> Sequence[Row]:
        start = bisect_right(self._places, place)
        return await self._rows(self._places[start : start + limit])

    async def before(self, place: Place, limit: int) -> Sequence[Row]:
        end = bisect_left(self._places, place)
        return await self._rows(self._places[max(end - limit, 0) : end])

    async def count(self, places: Sequence[Place]) -> Counts:
        return Counts(len(self._places), [bisect_left(self._places, place) for place in places])

    async def _rows(self, places: Sequence[Place]) -> Sequence[Row]:
        ids = [place.id for place in places]
        return await self._database.rows(_DETAILS, board=self._board, player_ids=ids) if ids else ()


async def ranked_entries(
    database: Database, ranks: RankCache, cached_from: int, player_id: str, boards: Collection[int]
) -> dict[int, tuple[Row, int]]:
    """Maps each board to the player's public entry and its rank within the player's own group."""
    rows = await database.rows(_OF_PLAYER, player_id=player_id, boards=[*boards], limit=cached_from)
    ahead = {row.board: row.ahead for row in rows}
    deep = [row for row in rows if row.ahead >= cached_from]
    pending = await ranks.pending_changes([row.board for row in deep])
    for row in deep:
        query = RankQuery(row.board, [row.audience], [place_of(row)])
        counts = await ranks.count(query, pending) or await _count(database, query)
        ahead[row.board] = counts.ahead[0]
    return {row.board: (row, ahead[row.board] + 1) for row in rows}


async def _count(database: Database, query: RankQuery, limit: int = 2**62) -> Counts:
    board, groups, places = query
    scores, times, ids = ([place[at] for place in places] for at in range(3))
    [counts] = await database.rows(
        _COUNT, board=board, groups=groups, scores=scores, times=times, ids=ids, limit=limit
    )
    return Counts(*counts)


async def read_subset(
    database: Database,
    board: int,
    groups: list[Audience],
    player_ids: Collection[str],
    club_id: str | None,
) -> SubsetStandings:
    """Unlike a whole board, this has the entries that are not public too."""
    asked = {"board": board, "groups": groups, "player_ids": list(player_ids), "club_id": club_id}
    rows = await database.rows(_PLACES, **asked)
    return SubsetStandings(database, board, map(Place._make, rows))
