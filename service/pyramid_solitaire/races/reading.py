"""Races as requests read them: one by its code, or a player's own."""

from dataclasses import dataclass

from sqlalchemy import bindparam, select, tuple_

from pyramid_solitaire import wire
from pyramid_solitaire.clock import Clock
from pyramid_solitaire.players.export import Paged
from pyramid_solitaire.races.presence import Presence
from pyramid_solitaire.races.race import Race
from pyramid_solitaire.races.status import STATUS_OF_ROW
from pyramid_solitaire.races.store import RaceStore
from pyramid_solitaire.races.view import RaceScene
from pyramid_solitaire.store.clauses import matches
from pyramid_solitaire.store.database import Database
from pyramid_solitaire.store.tables import races, seats
from pyramid_solitaire.wire.cursors import Place, next_cursor, older_than

_AT_A_TIME = 10
"""Races of a hundred seats each take the worker several milliseconds for this many."""

_PAGE = (
    select(seats.c.joined_at, seats.c.race_code)
    .join_from(seats, races)
    .where(
        *matches(seats.c.player_id),
        tuple_(seats.c.joined_at, seats.c.race_code) < tuple_(bindparam("at"), bindparam("id")),
    )
    .order_by(seats.c.joined_at.desc(), seats.c.race_code.desc())
    .limit(bindparam("limit"))
)
_PAGE_WITH_STATUS = _PAGE.where(bindparam("status") == STATUS_OF_ROW)


@dataclass
class RaceReader:
    database: Database
    store: RaceStore
    presence: Presence
    clock: Clock

    async def read(self, code: str, viewer_id: str | None, origin: str) -> wire.Race:
        return await self.answer(await self.store.read(code), viewer_id, origin)

    async def answer(self, race: Race, viewer_id: str | None, origin: str) -> wire.Race:
        """The reply to a request on this race, which also shows a racer to be connected."""
        if viewer_id and race.seat_of(viewer_id):
            self.presence.heard_from(race.code, viewer_id)
        attendance = await self.presence.read(race.code)
        now = self.clock()
        return RaceScene(race, attendance, now).view(viewer_id, origin, now)

    async def page(self, player_id: str, query: wire.RaceQuery, origin: str) -> wire.RacePage:
        start, now = older_than("races", query.cursor), self.clock()
        rows = await self.database.rows(
            _PAGE_WITH_STATUS if query.status else _PAGE,
            status=query.status,
            player_id=player_id,
            at=start.at,
            id=start.id,
            limit=query.limit + 1,
            now=now,
        )
        codes = [row.race_code for row in rows[: query.limit]]
        items: list[wire.Race] = []
        for first in range(0, len(codes), _AT_A_TIME):
            some = codes[first : first + _AT_A_TIME]
            found, attendance = await self.store.read_all(some), await self.presence.exchange(some)
            items += (
                RaceScene(found[code], attendance[code], now).view(player_id, origin, now)
                for code in some
                if code in found
            )
        places = [Place(0, *row) for row in rows]
        return wire.RacePage(items, next_cursor("races", places, query.limit))

    async def export(self, player_id: str, origin: str) -> dict[str, object]:
        async def read(cursor: str | None) -> tuple[list[wire.Race], str | None]:
            page = await self.page(player_id, wire.RaceQuery(cursor=cursor), origin)
            return page.items, page.next

        return {"races": Paged(read)}
