"""Quick match: finds a lobby of strangers for a player, or opens one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from statistics import fmean

from msgspec.structs import replace
from sqlalchemy import func, select

from pyramid_solitaire import wire
from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.ids import RandomIds
from pyramid_solitaire.infra.keyed_semaphore import KeyedSemaphore
from pyramid_solitaire.infra.postgres.database import Database, Transaction
from pyramid_solitaire.leaderboards.stats.store import read_ratings
from pyramid_solitaire.players.blocks import blocked_either_way
from pyramid_solitaire.players.presence import Presence
from pyramid_solitaire.players.tokens import Caller
from pyramid_solitaire.races import opening, transitions
from pyramid_solitaire.races.dealing import RaceDealer
from pyramid_solitaire.races.editing import RaceEditor
from pyramid_solitaire.races.formats import QUICK
from pyramid_solitaire.races.lobbies import Lobbies
from pyramid_solitaire.races.opening import Deal
from pyramid_solitaire.races.race import Race, Seat
from pyramid_solitaire.races.ratings import FIRST_RATING
from pyramid_solitaire.races.store import RaceStore
from pyramid_solitaire.rules import Passes

_SEATS = 6
_ONE_AT_A_TIME = select(func.pg_advisory_xact_lock(func.hashtext("pyramid-solitaire quick match")))


@dataclass
class Matchmaker:
    database: Database
    store: RaceStore
    editor: RaceEditor
    lobbies: Lobbies
    dealer: RaceDealer
    presence: Presence
    ids: RandomIds
    clock: Clock
    _asking: KeyedSemaphore = field(default_factory=KeyedSemaphore, init=False)

    async def seat(self, player: Caller, form: wire.NewQuickRace) -> tuple[Race, bool]:
        """The player's quick race, and whether their seat in it is new."""
        asked_at = self.clock()
        for race in await self.store.quick_races_of(player.id):
            if race.in_lobby and not (race.takes_strangers and race.passes == form.passes):
                await self.lobbies.leave(player.id, race.code)
        async with self._asking[form.passes]:  # Or all who ask at once would each take a deal.
            deal = None
            while not (found := await self._try(player, form, deal, asked_at)):
                deal = await self.dealer.for_quick_race(form.passes, player.id)
        if deal and deal.seed != found[0].seed:
            await self.dealer.put_back(deal)
        return found

    async def _try(
        self, player: Caller, form: wire.NewQuickRace, deal: Deal | None, asked_at: datetime
    ) -> tuple[Race, bool] | None:
        """None if it takes a new race, and there is no deal for one."""
        async with self.database.transaction(lock_key="quick match") as tx:
            await tx.execute(_ONE_AT_A_TIME)
            seat = await self.lobbies.seat_for(tx, player)
            seat = replace(seat, ready=True, wants_people=form.opponents == "people")
            own = await self.store.quick_races_of(player.id, tx)
            own = [race for race in own if race.passes == form.passes]
            for race in own or await self._choices(tx, seat, form.passes):
                if seated := await self._join(tx, race.code, seat):
                    return seated, not own
            if deal is None:
                return None
            settings = wire.NewRace(passes=form.passes, max_players=_SEATS, locked=True)
            race = opening.opened(self.ids.race_code(), QUICK, seat, settings, deal, asked_at)
            return await self.editor.insert(tx, race), True

    async def _join(self, tx: Transaction, code: str, seat: Seat) -> Race | None:
        """None if the lobby has closed since it was read."""
        edit = await self.editor.lock(tx, code)
        race = edit.race
        if not race.in_lobby:
            return race if race.seat_of(seat.player_id) and not race.over else None
        race = transitions.join(race, seat, set(), edit.now, regular=True)
        edit.race = race.with_seat(seat.player_id, ready=True, wants_people=seat.wants_people)
        self.presence.note_request(code, seat.player_id)
        await self.lobbies.start_if_complete(edit, None)
        await edit.save()
        return edit.race

    async def _choices(self, tx: Transaction, seat: Seat, passes: Passes) -> list[Race]:
        """The lobbies that suit the player, the nearest in rating first."""
        lobbies = await self.store.gathering(tx)
        estranged = await blocked_either_way(tx, seat.player_id) if lobbies else set()
        suited = [
            race
            for race in lobbies
            if race.passes == passes and race.takes_strangers
            if all(one.bot == seat.bot and one.player_id not in estranged for one in race.seats)
        ]
        return await _by_nearness(tx, suited, seat, passes) if len(suited) > 1 else suited


async def _by_nearness(
    tx: Transaction, races: Sequence[Race], seat: Seat, passes: Passes
) -> list[Race]:
    ids = [seat.player_id, *(one.player_id for race in races for one in race.seats)]
    shown = dict.fromkeys(ids, FIRST_RATING)
    shown |= {
        one.player_id: one.shown for one in await read_ratings(tx, ids) if one.passes == passes
    }

    def distance(race: Race) -> tuple[float, datetime]:
        theirs = fmean(shown[one.player_id] for one in race.seats)
        return abs(theirs - shown[seat.player_id]), race.created_at

    return sorted(races, key=distance)
