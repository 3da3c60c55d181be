"""Paging in memory, for lists short enough to read whole. Each row has an `id` and an `at`."""

from collections.abc import Iterable

from pyramid_solitaire import wire
from pyramid_solitaire.infra.postgres.database import Row
from pyramid_solitaire.wire.cursors import Place, next_cursor, older_than


def newest_first(
    listing: str, rows: Iterable[Row], query: wire.PageQuery
) -> tuple[list[Row], str | None]:
    """Returns one page's rows, and the next page's cursor."""
    start = older_than(listing, query.cursor)
    rest = sorted((row for row in rows if _place(row) < start), key=_place, reverse=True)
    places = [_place(row) for row in rest[: query.limit + 1]]
    return rest[: query.limit], next_cursor(listing, places, query.limit)


def player_page(listing: str, rows: Iterable[Row], query: wire.PageQuery) -> wire.PlayerPage:
    shown, cursor = newest_first(listing, rows, query)
    return wire.PlayerPage([wire.Player(row.id, row.name, row.bot) for row in shown], cursor)


def _place(row: Row) -> Place:
    return Place(0, row.at, row.id)
