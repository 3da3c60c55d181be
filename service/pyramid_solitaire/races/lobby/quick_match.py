"""Quick match: finds a lobby of strangers for a player, or opens one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from statistics import fmean

from msgspec.structs import replace
from sqlalchemy import func, select

from pyramid_solitaire import wire
from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.keyed_semaphore import KeyedSemaphore
from pyramid_solitaire.infra.postgres.database import Database, Transaction
from pyramid_solitaire.leaderboards.ratings import FIRST_RATING
from pyramid_solitaire.leaderboards.stats.store import read_ratings
from pyramid_solitaire.players.presence import Presence
from pyramid_solitaire.players.reach import mutually_reachable
from pyramid_solitaire.players.tokens import Caller
from pyramid_solitaire.races.dealer import RaceDealer
from pyramid_solitaire.races.editor import RaceEditor
from pyramid_solitaire.races.lobby import admission
from pyramid_solitaire.races.lobby.lobbies import Lobbies
from pyramid_solitaire.races.model import joining, opening
from pyramid_solitaire.races.model.deal import PreparedDeal
from pyramid_solitaire.races.model.entry import Entry
from pyramid_solitaire.races.model.formats import QUICK
from pyramid_solitaire.races.model.race import Race
from pyramid_solitaire.races.storage import searches
from pyramid_solitaire.races.storage.races import RaceStore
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
    clock: Clock
    _matching: KeyedSemaphore = field(default_factory=KeyedSemaphore, init=False)

    async def seat(self, player: Caller, form: wire.NewQuickRace) -> tuple[Race, bool]:
        """Returns the player's quick race, and whether their seat in it is new."""
        asked_at = self.clock()
        codes = await searches.quick_races_of(self.database, player.id)
        for race in (await self.store.read_all(codes)).values():
            if race.in_lobby and not (race.takes_strangers and race.deal.passes == form.passes):
                await self.lobbies.leave(player.id, race.code)
        async with self._matching[form.passes]:  # Or all who ask at once would each take a deal.
            spare = None
            while not (found := await self._try_to_seat(player, form, spare, asked_at)):
                spare = await self.dealer.for_quick_race(form.passes, player.id)
        if spare and spare.deal != found[0].deal:
            await self.dealer.put_back(spare.deal)
        return found

    async def _try_to_seat(
        self, player: Caller, form: wire.NewQuickRace, deal: PreparedDeal | None, asked_at: datetime
    ) -> tuple[Race, bool] | None:
        """Returns None if the player needs a new race, and there is no deal for one."""
        async with self.database.transaction(lock_key="quick match") as tx:
            await tx.execute(_ONE_AT_A_TIME)
            code, entry = await self.editor.free_code(tx, admission.new_entry(player, self.clock()))
            entry = replace(entry, ready=True, wants_people=form.opponents == "people")
            own = await self._read(tx, await searches.quick_races_of(tx, player.id), form.passes)
            for race in own or await self._suitable_lobbies(tx, entry, form.passes):
                if joined := await self._join(tx, race.code, entry):
                    return joined, not own
            if deal is None:
                return None
            settings = wire.NewRace(passes=form.passes, max_players=_SEATS, locked=True)
            race = opening.open_room(code, QUICK, entry, settings, deal, asked_at)
            await self.store.insert(tx, race)
            return race, True

    async def _join(self, tx: Transaction, code: str, entry: Entry) -> Race | None:
        """Returns None if the lobby has closed since it was read."""
        edit = await self.editor.lock(tx, code)
        race = edit.race
        if not race.in_lobby:
            return race if race.entry(entry.player_id) and not race.over else None
        race = joining.join(race, entry, edit.now, is_regular=True)
        edit.race = race.with_entry(entry.player_id, ready=True, wants_people=entry.wants_people)
        self.presence.note_request(code, entry.player_id)
        await self.lobbies.start_if_complete(edit, None)
        await edit.save()
        return edit.race

    async def _suitable_lobbies(self, tx: Transaction, entry: Entry, passes: Passes) -> list[Race]:
        """The nearest in rating comes first."""
        lobbies = await self._read(tx, await searches.quick_lobbies(tx), passes)
        waiting = {each.player_id for race in lobbies for each in race.entries}
        reachable = await mutually_reachable(tx, entry.player_id, waiting)
        suitable = [
            race
            for race in lobbies
            if race.takes_strangers
            if all(each.bot == entry.bot and each.player_id in reachable for each in race.entries)
        ]
        if len(suitable) < 2:
            return suitable
        return await _nearest_first(tx, suitable, entry.player_id, passes)

    async def _read(self, tx: Transaction, codes: Sequence[str], passes: Passes) -> list[Race]:
        found = await self.store.read_all(codes, tx)
        return [race for race in found.values() if race.deal.passes == passes]


async def _nearest_first(
    tx: Transaction, races: Sequence[Race], player_id: str, passes: Passes
) -> list[Race]:
    ids = [player_id, *(entry.player_id for race in races for entry in race.entries)]
    ratings = dict.fromkeys(ids, FIRST_RATING) | {
        each.player_id: each.value for each in await read_ratings(tx, ids) if each.passes == passes
    }

    def distance(race: Race) -> tuple[float, datetime]:
        average = fmean(ratings[entry.player_id] for entry in race.entries)
        return abs(average - ratings[player_id]), race.created_at

    return sorted(races, key=distance)
