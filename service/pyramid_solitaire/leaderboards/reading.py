"""Answers a page of a leaderboard."""

from datetime import UTC, datetime

from asyncpg import Record
from sqlalchemy import select

from pyramid_solitaire import wire
from pyramid_solitaire.clock import Clock
from pyramid_solitaire.leaderboards.boards import Audience, board_id, period_scope, value_of
from pyramid_solitaire.leaderboards.rank_cache import RankCache
from pyramid_solitaire.leaderboards.standings import (
    ListedStandings,
    OpenStandings,
    Standings,
    among_friends,
    place_of,
)
from pyramid_solitaire.rules import Passes
from pyramid_solitaire.store.database import Database
from pyramid_solitaire.store.statement import Statement, matches
from pyramid_solitaire.store.tables import dailies
from pyramid_solitaire.wire.cursors import Place, next_cursor, read_cursor
from pyramid_solitaire.wire.errors import InvalidRequestError, UnauthorizedError

_TOP = Place(-(2**63), datetime(1970, 1, 1, tzinfo=UTC), "")
_AUDIENCES = {
    "people": [Audience.PEOPLE],
    "bots": [Audience.BOTS],
    "all": [Audience.PEOPLE, Audience.BOTS],
}
_WITH_PERIODS = ("fastest", "fewest_moves", "wins")
_IS_SECRET_DAILY = Statement(select(~dailies.c.revealed).where(*matches(dailies.c.seed)))


class Leaderboards:
    def __init__(
        self, database: Database, ranks: RankCache, clock: Clock, cached_from: int
    ) -> None:
        self._database = database
        self._ranks = ranks
        self._clock = clock
        self._cached_from = cached_from

    async def page(
        self, passes: Passes, query: wire.BoardQuery, viewer_id: str | None
    ) -> wire.Leaderboard:
        board = board_id(passes, query.board, self._scope(query))
        listing = f"{board:x}"
        start = read_cursor(listing, query.cursor) if query.cursor else None
        standings = await self._standings(board, query, viewer_id)
        mine = await standings.entry_of(viewer_id) if viewer_id else None
        if mine and query.around and not start:
            rows = await _around(standings, mine, query.limit)
        else:
            rows = await standings.after(start or _TOP, query.limit + 1)
        page = rows[: query.limit]

        counts = await standings.count([place_of(row) for row in (*page[:1], mine) if row])
        first_rank = counts.ahead[0] + 1 if page and (start or query.around) else 1
        items = [_entry(query.board, row, rank) for rank, row in enumerate(page, first_rank)]
        my_entry = next((entry for entry in items if entry.player.id == viewer_id), None)
        if mine and not my_entry:
            my_entry = _entry(query.board, mine, counts.ahead[-1] + 1)
        return wire.Leaderboard(
            passes=passes,
            board=query.board,
            items=items,
            next=next_cursor(listing, [place_of(row) for row in rows], query.limit),
            total=counts.total,
            my_entry=my_entry,
        )

    def _scope(self, query: wire.BoardQuery) -> str:
        name = query.board
        if query.period != "all" and name not in _WITH_PERIODS:
            raise InvalidRequestError(f"the {name} board has no periods", "period")
        if query.date and name not in (*_WITH_PERIODS, "daily"):
            raise InvalidRequestError(f"the {name} board has no dates", "date")
        if query.date and query.period == "all" and name != "daily":
            raise InvalidRequestError("add period=day, week or month", "date")
        if name == "deal":
            if not query.seed:
                raise InvalidRequestError("the deal board needs one", "seed")
            return query.seed
        if query.seed:
            raise InvalidRequestError("only the deal board takes one; add board=deal", "seed")
        period = "day" if name == "daily" else query.period
        return period_scope(period, query.date or self._clock().date())

    async def _standings(
        self, board: int, query: wire.BoardQuery, viewer_id: str | None
    ) -> Standings:
        if viewer_id is None and (query.around or query.players == "friends"):
            raise UnauthorizedError("around=me and players=friends need a token")
        if query.seed and await self._database.value(_IS_SECRET_DAILY, seed=query.seed):
            return ListedStandings([])
        if viewer_id and query.players == "friends":
            return await among_friends(self._database, board, viewer_id)
        audiences = _AUDIENCES[query.players]
        return OpenStandings(self._database, self._ranks, self._cached_from, board, audiences)


async def _around(standings: Standings, mine: Record, limit: int) -> list[Record]:
    """A full page with `mine` as near its middle as the board's ends allow, and one row more."""
    place = place_of(mine)
    before = await standings.before(place, limit // 2)
    after = await standings.after(place, limit - len(before))
    if len(before) == limit // 2 and len(before) + 1 + len(after) < limit:
        before = await standings.before(place, limit - 1 - len(after))
    return [*before, mine, *after]


def _entry(board: wire.BoardName, row: Record, rank: int) -> wire.Entry:
    return wire.Entry(
        rank=rank,
        player=wire.Player(row["player_id"], row["name"], row["bot"]),
        value=value_of(board, row["score"]),
        achieved_at=wire.timestamp(row["achieved_at"]),
        game_id=row["game_id"],
        cleared=row["cleared"],
        moves=row["moves"],
        elapsed_ms=row["elapsed_ms"],
    )
