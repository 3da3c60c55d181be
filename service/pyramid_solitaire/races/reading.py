"""Races as requests read them: one by its code, a player's own, or the listed ones."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import (
    BigInteger,
    Integer,
    Select,
    bindparam,
    cast,
    exists,
    select,
    tuple_,
    union_all,
)

from pyramid_solitaire import wire
from pyramid_solitaire.clubs.members import member_ids_seen_by
from pyramid_solitaire.games.game import Game
from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.postgres.clauses import matches
from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.infra.postgres.schema import club_bars, players, race_details, races, seats
from pyramid_solitaire.players.export import Paged
from pyramid_solitaire.players.presence import Presence
from pyramid_solitaire.races.playback import play_back
from pyramid_solitaire.races.race import Race
from pyramid_solitaire.races.recording_store import race_of_house_game
from pyramid_solitaire.races.status import STATUS_OF_ROW
from pyramid_solitaire.races.store import RaceStore
from pyramid_solitaire.races.view import RaceScene
from pyramid_solitaire.wire.cursors import Place, next_cursor, older_than


def _newest(at: Any, code: Any, *conditions: Any) -> Select[Any, Any]:
    return (
        select(at.label("at"), code.label("code"))
        .where(tuple_(at, code) < tuple_(bindparam("at"), bindparam("id")), *conditions)
        .order_by(at.desc(), code.desc())
        .limit(bindparam("limit"))
    )


def _own(*conditions: Any) -> Any:
    seated = _newest(
        seats.c.joined_at,
        seats.c.race_code,
        seats.c.race_code == races.c.code,
        *matches(seats.c.player_id),
        *conditions,
    )
    hosting = race_details.c.unseated_host_id == bindparam("player_id")
    both = union_all(seated, _newest(*_with_details, hosting, *conditions)).subquery()
    return _newest(both.c.at, both.c.code)


_with_details = races.c.created_at, races.c.code, race_details.c.race_code == races.c.code
_OWN, _OWN_WITH_STATUS = _own(), _own(bindparam("status") == STATUS_OF_ROW)
_host_is_hidden = exists().where(players.c.id == races.c.host_id, players.c.hidden)
_host_is_barred = exists().where(
    club_bars.c.club_id == race_details.c.club_id, club_bars.c.player_id == races.c.host_id
)
_LISTED = _newest(
    *_with_details,
    race_details.c.on_list,
    ~_host_is_hidden,
)
_LISTED_WITH_PASSES = _LISTED.where(*matches(races.c.passes))
_open = cast(~races.c.cancelled & races.c.finished_at.is_(None), Integer)
_in_club_order = _open, races.c.created_at, races.c.code
_OF_CLUB = (
    select(_open.label("open"), races.c.created_at, races.c.code)
    .join(race_details)
    .where(
        *matches(race_details.c.club_id),
        # A title would let one who is barred or hidden go on writing on the club's page.
        race_details.c.title.is_(None) | ~(_host_is_hidden | _host_is_barred),
        tuple_(*_in_club_order)
        < tuple_(bindparam("score", type_=BigInteger), bindparam("at"), bindparam("id")),
    )
    .order_by(*(each.desc() for each in _in_club_order))
    .limit(bindparam("limit"))
)


@dataclass
class RaceReader:
    database: Database
    store: RaceStore
    presence: Presence
    clock: Clock

    async def read(self, code: str, viewer_id: str | None, origin: str) -> wire.Race:
        return await self.answer(await self.store.read(code), viewer_id, origin)

    async def answer(self, race: Race, viewer_id: str | None, origin: str) -> wire.Race:
        """The reply to a request on this race, which also shows the caller to be connected."""
        if viewer_id and (race.seat_of(viewer_id) or viewer_id == race.unseated_host_id):
            self.presence.note_request(race.code, viewer_id)
        elif viewer_id and race.format.last_seats_wait:
            self.presence.note_spectator_request(race.code, viewer_id)
        attendance = await self.presence.attendance(race.code)
        now = self.clock()
        return RaceScene(race, attendance, now).view(viewer_id, origin, now)

    async def page(self, player_id: str, query: wire.RaceQuery, origin: str) -> wire.RacePage:
        statement = _OWN_WITH_STATUS if query.status else _OWN
        places = await self._places(
            statement, "races", query, status=query.status, player_id=player_id
        )
        return await self._page(places, "races", query, player_id, origin)

    async def listed(
        self, viewer_id: str | None, query: wire.ListedRaceQuery, origin: str
    ) -> wire.RacePage:
        statement = _LISTED_WITH_PASSES if query.passes else _LISTED
        places = await self._places(statement, "listed", query, passes=query.passes)
        return await self._page(places, "listed", query, viewer_id, origin)

    async def of_club(
        self, player_id: str, club_id: str, query: wire.PageQuery, origin: str
    ) -> wire.RacePage:
        await member_ids_seen_by(self.database, club_id, player_id)
        start = older_than("club", query.cursor)
        start = start if query.cursor else start._replace(score=1)
        rows = await self.database.rows(
            _OF_CLUB, club_id=club_id, limit=query.limit + 1, **start._asdict()
        )
        return await self._page([Place(*row) for row in rows], "club", query, player_id, origin)

    async def house_game(self, game_id: str) -> tuple[Game, wire.Player] | None:
        """A house rival's game, and the rival."""
        if code := await race_of_house_game(self.database, game_id):
            race, games, _ = play_back(await self.store.read(code), self.clock())
            for one in race.recordings:
                if one.game_id == game_id and games:
                    return games[one.id], wire.Player(one.id, one.name, bot=True)
        return None

    async def export(self, player_id: str, origin: str) -> dict[str, object]:
        async def read(cursor: str | None) -> tuple[list[wire.Race], str | None]:
            page = await self.page(player_id, wire.RaceQuery(cursor=cursor), origin)
            return page.items, page.next

        return {"races": Paged(read)}

    async def _places(
        self, statement: Any, listing: str, query: wire.PageQuery, **given: object
    ) -> list[Place]:
        start = older_than(listing, query.cursor)
        rows = await self.database.rows(
            statement, at=start.at, id=start.id, limit=query.limit + 1, now=self.clock(), **given
        )
        return [Place(0, *row) for row in rows]

    async def _page(
        self,
        places: list[Place],
        listing: str,
        query: wire.PageQuery,
        viewer_id: str | None,
        origin: str,
    ) -> wire.RacePage:
        items: list[wire.Race] = []
        async for some in self.store.read_in_turns([place.id for place in places[: query.limit]]):
            attendance = await self.presence.attendances([race.code for race in some])
            now = self.clock()
            items += (
                RaceScene(race, attendance[race.code], now).view(viewer_id, origin, now)
                for race in some
            )
        return wire.RacePage(items, next_cursor(listing, places, query.limit))
