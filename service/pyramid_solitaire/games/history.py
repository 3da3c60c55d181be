"""A player's games, newest first: a page of them, or all for an export."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cache

from sqlalchemy import ColumnElement, Executable, bindparam, select, text, tuple_

from pyramid_solitaire import wire
from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.kinds import Kinds
from pyramid_solitaire.games.queries import PLAYED
from pyramid_solitaire.games.store import GameStore
from pyramid_solitaire.games.view import exported_view, game_view
from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.postgres.clauses import matches
from pyramid_solitaire.infra.postgres.schema import games
from pyramid_solitaire.players.export import Paged
from pyramid_solitaire.wire.cursors import Place, next_cursor, older_than

_open = games.c.finished_at.is_(None)
_WITH_STATUS: dict[wire.GameStatus, ColumnElement[bool]] = {
    "waiting": _open & (games.c.started_at > bindparam("now")),
    "playing": _open & (games.c.started_at <= bindparam("now")),
    "won": games.c.end_reason == "cleared",
    "lost": games.c.end_reason != "cleared",
}


@cache
def _page(
    status: wire.GameStatus | None, filters: tuple[str, ...], *, played_only: bool
) -> Executable:
    query = (
        select(games)
        .where(
            *matches(games.c.player_id, *(games.c[name] for name in filters)),
            tuple_(games.c.started_at, games.c.id) < tuple_(bindparam("at"), bindparam("id")),
        )
        .order_by(games.c.started_at.desc(), games.c.id.desc())
        .limit(bindparam("limit"))
    )
    query = query.where(text(PLAYED)) if played_only else query
    return query.where(_WITH_STATUS[status]) if status else query


@dataclass
class History:
    store: GameStore
    kinds: Kinds
    clock: Clock
    note_shown: Callable[[str, wire.Game], object]
    """Told of each exported game, since a racer who sees their cards there has attended."""

    async def page(
        self, player_id: str, query: wire.GameQuery, *, played_only: bool = False
    ) -> wire.GamePage:
        now = self.clock()
        found, cursor = await self._read(player_id, query, now, played_only=played_only)
        return wire.GamePage([game_view(game, now) for game in found], cursor)

    async def export(self, player_id: str, _origin: str) -> dict[str, object]:
        async def read(cursor: str | None) -> tuple[Iterator[wire.ExportedGame], str | None]:
            now = self.clock()
            found, cursor = await self._read(player_id, wire.GameQuery(cursor=cursor), now)
            for game in found:
                if not game.end_reason:
                    self.note_shown(player_id, game_view(game, now))
            return (exported_view(game, now) for game in found), cursor

        return {"games": Paged(read)}

    async def _read(
        self, player_id: str, query: wire.GameQuery, now: datetime, *, played_only: bool = False
    ) -> tuple[list[Game], str | None]:
        filters = {name: value for name in ("kind", "passes") if (value := getattr(query, name))}
        start = older_than("games", query.cursor)
        found = await self.store.read_all(
            _page(query.status, tuple(filters), played_only=played_only),
            player_id=player_id,
            at=start.at,
            id=start.id,
            limit=query.limit + 1,
            now=now,
            needing_a_move=self.kinds.needing_a_move,
            **filters,
        )
        places = [Place(0, game.started_at, game.id) for game in found]
        return found[: query.limit], next_cursor("games", places, query.limit)
