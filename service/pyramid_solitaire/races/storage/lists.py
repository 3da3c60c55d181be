"""Pages of races, newest first: a player's own, the listed ones, and a club's."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Executable,
    Integer,
    Select,
    bindparam,
    case,
    cast,
    exists,
    select,
    tuple_,
    union_all,
)

from pyramid_solitaire import wire
from pyramid_solitaire.infra.postgres.clauses import matches
from pyramid_solitaire.infra.postgres.database import Queries
from pyramid_solitaire.infra.postgres.schema import club_bars, entries, players, races, rooms
from pyramid_solitaire.races.storage.searches import IS_UNFINISHED, STATUS
from pyramid_solitaire.wire.cursors import Place, older_than


def _newest(at: Any, code: Any, *conditions: Any) -> Select[Any, Any]:
    return (
        select(at.label("at"), code.label("code"))
        .where(tuple_(at, code) < tuple_(bindparam("at"), bindparam("id")), *conditions)
        .order_by(at.desc(), code.desc())
        .limit(bindparam("limit"))
    )


def _own(*conditions: Any, of_entry: Sequence[Any] = ()) -> Select[Any, Any]:
    seated = _newest(
        entries.c.joined_at,
        entries.c.race_code,
        entries.c.race_code == races.c.code,
        *matches(entries.c.player_id),
        *of_entry,
        *conditions,
    )
    hosts = races.c.unseated_host_id == bindparam("player_id")
    both = union_all(seated, _newest(races.c.created_at, races.c.code, hosts, *conditions))
    found = both.subquery()
    return _newest(found.c.at, found.c.code)


def _is_hidden(player_id: ColumnElement[Any]) -> ColumnElement[bool]:
    return exists().where(players.c.id == player_id, players.c.hidden)


_has_status = bindparam("status") == STATUS
_OWN, _OWN_FINISHED = _own(), _own(_has_status)
_OWN_UNFINISHED = _own(_has_status, of_entry=[entries.c.race_finished_at.is_(None)])
_in_room = races.c.room_code == rooms.c.code
_LISTED = _newest(
    races.c.created_at,
    races.c.code,
    races.c.listed,
    IS_UNFINISHED,
    _in_room,
    ~_is_hidden(rooms.c.host_id),
)
_LISTED_WITH_PASSES = _LISTED.where(*matches(races.c.passes))


def _as_played(name: str) -> ColumnElement[str]:
    """A column of the room, as it stands for each race."""
    return case((races.c.past_room.is_(None), rooms.c[name]), else_=races.c.past_room[name].astext)


_host_id = _as_played("host_id")
_host_is_barred = exists().where(
    club_bars.c.club_id == rooms.c.club_id, club_bars.c.player_id == _host_id
)
_club_order = cast(IS_UNFINISHED, Integer), races.c.created_at, races.c.code
_OF_CLUB = (
    select(*_club_order)
    .join_from(rooms, races, _in_room)
    .where(
        *matches(rooms.c.club_id),
        # A title would let a barred or hidden host go on writing on the club's page.
        _as_played("title").is_(None) | ~(_is_hidden(_host_id) | _host_is_barred),
        tuple_(*_club_order)
        < tuple_(bindparam("score", type_=BigInteger), bindparam("at"), bindparam("id")),
    )
    .order_by(*(each.desc() for each in _club_order))
    .limit(bindparam("limit"))
)


async def own(
    queries: Queries, player_id: str, query: wire.RaceQuery, now: datetime
) -> list[Place]:
    """Like the others here, it returns one more than the page holds, if there is one."""
    statement = {None: _OWN, "finished": _OWN_FINISHED}.get(query.status, _OWN_UNFINISHED)
    given = {"status": query.status, "player_id": player_id, "now": now}
    return await _places(queries, statement, "races", query, **given)


async def listed(queries: Queries, query: wire.ListedRaceQuery) -> list[Place]:
    statement = _LISTED_WITH_PASSES if query.passes else _LISTED
    return await _places(queries, statement, "listed", query, passes=query.passes)


async def of_club(queries: Queries, club_id: str, query: wire.PageQuery) -> list[Place]:
    """The unfinished races come first."""
    start = older_than("club", query.cursor)
    start = start if query.cursor else start._replace(score=1)
    rows = await queries.rows(_OF_CLUB, club_id=club_id, limit=query.limit + 1, **start._asdict())
    return [Place(*row) for row in rows]


async def _places(
    queries: Queries, statement: Executable, listing: str, query: wire.PageQuery, **given: object
) -> list[Place]:
    start = older_than(listing, query.cursor)
    rows = await queries.rows(statement, at=start.at, id=start.id, limit=query.limit + 1, **given)
    return [Place(0, *row) for row in rows]
