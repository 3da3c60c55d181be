"""A player's games, newest first."""

from datetime import datetime
from functools import cache

from sqlalchemy import ColumnElement, bindparam, select, tuple_

from pyramid_solitaire import wire
from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.store import game_from
from pyramid_solitaire.games.view import game_view
from pyramid_solitaire.store.database import Database
from pyramid_solitaire.store.statement import Statement, matches
from pyramid_solitaire.store.tables import games
from pyramid_solitaire.wire.cursors import Place, next_cursor, older_than

_open = games.c.finished_at.is_(None)
_WITH_STATUS: dict[wire.GameStatus, ColumnElement[bool]] = {
    "waiting": _open & (games.c.started_at > bindparam("now")),
    "playing": _open & (games.c.started_at <= bindparam("now")),
    "won": games.c.end_reason == "cleared",
    "lost": games.c.end_reason != "cleared",
}


@cache
def _page(status: wire.GameStatus | None, filters: tuple[str, ...]) -> Statement:
    query = (
        select(games)
        .where(
            *matches(games.c.player_id, *(games.c[name] for name in filters)),
            tuple_(games.c.started_at, games.c.id) < tuple_(bindparam("at"), bindparam("id")),
        )
        .order_by(games.c.started_at.desc(), games.c.id.desc())
        .limit(bindparam("limit"))
    )
    return Statement(query.where(_WITH_STATUS[status]) if status else query)


async def read_games(
    database: Database, player_id: str, query: wire.GameQuery, now: datetime
) -> tuple[list[Game], str | None]:
    filters = {name: value for name in ("kind", "passes") if (value := getattr(query, name))}
    start = older_than("games", query.cursor)
    rows = await database.rows(
        _page(query.status, tuple(filters)),
        player_id=player_id,
        at=start.at,
        id=start.id,
        limit=query.limit + 1,
        now=now,
        **filters,
    )
    places = [Place(0, row["started_at"], row["id"]) for row in rows]
    return [game_from(row) for row in rows[: query.limit]], next_cursor(
        "games", places, query.limit
    )


async def game_page(
    database: Database, player_id: str, query: wire.GameQuery, now: datetime
) -> wire.GamePage:
    found, cursor = await read_games(database, player_id, query, now)
    return wire.GamePage([game_view(game, now) for game in found], cursor)
