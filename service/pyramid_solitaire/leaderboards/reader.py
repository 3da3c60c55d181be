"""Reads a page of a leaderboard, with ranks and the viewer's own entry."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple

from msgspec.structs import astuple

from pyramid_solitaire import wire
from pyramid_solitaire.clubs.members import member_ids_seen_by
from pyramid_solitaire.games.daily.store import is_secret_daily
from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.postgres.database import Database, Queries, Row
from pyramid_solitaire.leaderboards.board import Board, Boards, board_id
from pyramid_solitaire.leaderboards.entries import Audience
from pyramid_solitaire.leaderboards.rank_cache import Counts, RankCache
from pyramid_solitaire.leaderboards.scopes import ALL_TIME, PERIODS
from pyramid_solitaire.leaderboards.standings import (
    FullStandings,
    Standings,
    SubsetStandings,
    place_of,
    ranked_entries,
    read_subset,
)
from pyramid_solitaire.players.blocks import blocked_by
from pyramid_solitaire.players.friends import rivals_of
from pyramid_solitaire.rules import Passes
from pyramid_solitaire.wire.cursors import Place, read_cursor, write_cursor
from pyramid_solitaire.wire.errors import InvalidRequestError, UnauthorizedError

_TOP = Place(-(2**63), datetime(1970, 1, 1, tzinfo=UTC), "")


class _PlayerFilter(NamedTuple):
    """What a value of the query's `players` parameter selects."""

    groups: list[Audience]
    members: Callable[[Queries, str], Awaitable[set[str]]] | None = None
    """Returns the only players to rank for a viewer. They must be few enough to read whole."""


async def _friends(queries: Queries, viewer_id: str) -> set[str]:
    rivals = await rivals_of(queries, viewer_id)
    return {viewer_id} | rivals - await blocked_by(queries, viewer_id)


_PLAYER_FILTERS = {
    "people": _PlayerFilter([Audience.PEOPLE]),
    "bots": _PlayerFilter([Audience.BOTS]),
    "all": _PlayerFilter([Audience.PEOPLE, Audience.BOTS]),
    "friends": _PlayerFilter([Audience.PEOPLE, Audience.BOTS], _friends),
}


@dataclass
class Leaderboards:
    database: Database
    boards: Boards
    ranks: RankCache
    cached_from: int
    clock: Clock

    async def page(
        self, passes: Passes, query: wire.BoardQuery, viewer_id: str | None
    ) -> wire.Leaderboard:
        board = self.boards[query.board]
        stored_id = board_id(passes, board.name, self._scope_key(board, query))
        listing = f"{stored_id:x}"
        start = read_cursor(listing, query.cursor) if query.cursor else None
        standings = await self._standings(stored_id, query, viewer_id)
        centre = viewer_id if query.around == "me" else query.around
        rows = await _page_rows(standings, start, centre, query.limit)
        page, more, from_top = rows[: query.limit], len(rows) > query.limit, not (start or centre)
        viewer_rows: Sequence[Row] = ()
        if from_top and not more and len(page) < self.cached_from:  # The page is the whole board.
            counts = Counts(len(page), [])
        else:
            if viewer_id and all(row.player_id != viewer_id for row in page):
                viewer_rows = await standings.near(viewer_id)
            first = () if from_top else page[:1]
            counts = await standings.count([place_of(row) for row in (*first, *viewer_rows)])
        first_rank = counts.ahead[0] + 1 if page and not from_top else 1
        items = [_entry(board, row, rank) for rank, row in enumerate(page, first_rank)]
        my_entry = next((entry for entry in items if entry.player.id == viewer_id), None)
        if viewer_rows:
            my_entry = _entry(board, viewer_rows[0], counts.ahead[-1] + 1)
        return wire.Leaderboard(
            passes=passes,
            board=query.board,
            items=items,
            next=write_cursor(listing, place_of(page[-1])) if more else None,
            total=counts.total,
            my_entry=my_entry,
        )

    async def entries_of(self, player_id: str) -> dict[Passes, list[wire.BoardEntry]]:
        """The player's entries on the all-time boards. The player must not be hidden."""
        boards = {
            board_id(passes, board.name): (passes, board)
            for passes in Passes
            for board in self.boards.values()
            if board.scope in (ALL_TIME, PERIODS)
        }
        found = await ranked_entries(self.database, self.ranks, self.cached_from, player_id, boards)
        entries: dict[Passes, list[wire.BoardEntry]] = {passes: [] for passes in Passes}
        for stored_id, (passes, board) in boards.items():
            if stored_id in found:
                entry = astuple(_entry(board, *found[stored_id]))
                entries[passes].append(wire.BoardEntry(*entry, board=board.name))  # type: ignore[misc]
        return entries

    def _scope_key(self, board: Board[Any], query: wire.BoardQuery) -> str:
        parameters = board.scope.parameters
        if query.period != "all" and "period" not in parameters:
            raise InvalidRequestError(f"the {board.name} board has no periods", "period")
        if query.date and "date" not in parameters:
            raise InvalidRequestError(f"the {board.name} board has no dates", "date")
        key = board.scope.key_for_query(query, self.clock().date())
        if query.seed and "seed" not in parameters:
            seeded = [
                name for name, other in self.boards.items() if "seed" in other.scope.parameters
            ]
            raise InvalidRequestError(
                f"only the {' or '.join(seeded)} board takes one; add board={seeded[0]}", "seed"
            )
        return key

    async def _standings(
        self, stored_id: int, query: wire.BoardQuery, viewer_id: str | None
    ) -> Standings:
        groups, members = _PLAYER_FILTERS[query.players]
        if viewer_id is None and (query.around == "me" or members):
            raise UnauthorizedError("around=me and players=friends need a token")
        subsets = (
            [await member_ids_seen_by(self.database, query.club, viewer_id)] if query.club else []
        )
        if query.seed and await is_secret_daily(self.database, query.seed):
            return SubsetStandings(self.database, stored_id)
        if viewer_id and members:
            subsets.append(await members(self.database, viewer_id))
        if subsets:
            player_ids = set.intersection(*subsets)
            return await read_subset(self.database, stored_id, groups, player_ids, query.club)
        return FullStandings(self.database, self.ranks, self.cached_from, stored_id, groups)


async def _page_rows(
    standings: Standings, start: Place | None, centre: str | None, limit: int
) -> Sequence[Row]:
    """Reads `limit + 1` rows from `start`, or else centred on a player as far as possible."""
    if start or not centre:
        return await standings.after(start or _TOP, limit + 1)
    half = limit // 2
    rows = await standings.near(centre, before=half, after=limit - half)
    if len(rows) <= half or rows[half].player_id != centre:  # Near the top, or not on the board.
        return await standings.after(_TOP, limit + 1)
    if len(rows) < limit:
        return [*await standings.before(place_of(rows[0]), limit - len(rows)), *rows]
    return rows


def _entry(board: Board[Any], row: Row, rank: int) -> wire.Entry:
    # Unpacking a row is thirty times as fast as reading its columns by name.
    player_id, _, audience, score, at, game_id, name, bot, cleared, moves, elapsed_ms, *_ = row
    return wire.Entry(
        rank=rank,
        player=wire.Player(player_id, name, bot),
        value=board.order.value_of(score),
        achieved_at=wire.timestamp(at),
        game_id=game_id,
        cleared=cleared,
        moves=moves,
        elapsed_ms=elapsed_ms,
        provisional=bool(audience & Audience.PROVISIONAL),
    )
