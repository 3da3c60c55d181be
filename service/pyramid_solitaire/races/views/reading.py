"""Races as requests read them: one by its code, or a page of a list."""

from dataclasses import dataclass

from pyramid_solitaire import wire
from pyramid_solitaire.clubs.members import member_ids_seen_by
from pyramid_solitaire.games.game import Game
from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.players.export import Paged
from pyramid_solitaire.players.presence import Presence
from pyramid_solitaire.races.model.playback import play_back
from pyramid_solitaire.races.model.race import Race
from pyramid_solitaire.races.storage import lists, searches
from pyramid_solitaire.races.storage.races import RaceStore
from pyramid_solitaire.races.views.scene import RaceScene
from pyramid_solitaire.wire.cursors import Place, next_cursor


@dataclass
class RaceReader:
    database: Database
    store: RaceStore
    presence: Presence
    clock: Clock

    async def read(self, code: str, viewer_id: str | None, origin: str) -> wire.Race:
        return await self.show(await self.store.read(code), viewer_id, origin)

    async def show(self, race: Race, viewer_id: str | None, origin: str) -> wire.Race:
        """The reply to a request about this race. The request counts as the caller's presence."""
        if viewer_id and viewer_id in race.audience:
            self.presence.note_request(race.code, viewer_id)
        elif viewer_id and race.format.newcomer_wait:
            self.presence.note_spectator_request(race.code, viewer_id)
        attendance = await self.presence.attendance(race.code, of=race.audience)
        now = self.clock()
        return RaceScene(race, attendance, now).view(viewer_id, origin, now)

    async def page(self, player_id: str, query: wire.RaceQuery, origin: str) -> wire.RacePage:
        places = await lists.own(self.database, player_id, query, self.clock())
        return await self._page(places, "races", query, player_id, origin)

    async def listed(
        self, viewer_id: str | None, query: wire.ListedRaceQuery, origin: str
    ) -> wire.RacePage:
        places = await lists.listed(self.database, query)
        return await self._page(places, "listed", query, viewer_id, origin)

    async def of_club(
        self, player_id: str, club_id: str, query: wire.PageQuery, origin: str
    ) -> wire.RacePage:
        await member_ids_seen_by(self.database, club_id, player_id)
        places = await lists.of_club(self.database, club_id, query)
        return await self._page(places, "club", query, player_id, origin)

    async def computer_game(self, game_id: str) -> tuple[Game, wire.Player] | None:
        """A game that a computer rival played, and that rival."""
        if code := await searches.race_of_computer_game(self.database, game_id):
            race, games, _ = play_back(await self.store.read(code), self.clock())
            for each in race.recordings:
                if each.game_id == game_id and games:
                    return games[each.id], wire.Player(each.id, each.name, bot=True)
        return None

    async def export(self, player_id: str, origin: str) -> dict[str, object]:
        async def read(cursor: str | None) -> tuple[list[wire.Race], str | None]:
            page = await self.page(player_id, wire.RaceQuery(cursor=cursor), origin)
            return page.items, page.next

        return {"races": Paged(read)}

    async def _page(
        self,
        places: list[Place],
        listing: str,
        query: wire.PageQuery,
        viewer_id: str | None,
        origin: str,
    ) -> wire.RacePage:
        items: list[wire.Race] = []
        async for chunk in self.store.read_in_chunks([place.id for place in places[: query.limit]]):
            attendance = await self.presence.attendances([race.code for race in chunk])
            now = self.clock()
            items += (
                RaceScene(race, attendance[race.code], now).view(viewer_id, origin, now)
                for race in chunk
            )
        return wire.RacePage(items, next_cursor(listing, places, query.limit))
