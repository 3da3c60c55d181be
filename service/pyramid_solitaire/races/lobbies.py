"""What players ask of a race. Each request gathers what its transition needs, and applies it."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from pyramid_solitaire import wire
from pyramid_solitaire.clock import Clock
from pyramid_solitaire.deals.supply import DealSupply
from pyramid_solitaire.deals.verdicts import Verdicts
from pyramid_solitaire.players.tokens import Caller
from pyramid_solitaire.races import transitions
from pyramid_solitaire.races.editing import RaceEdit, RaceEditor
from pyramid_solitaire.races.formats import SINGLE
from pyramid_solitaire.races.presence import Presence
from pyramid_solitaire.races.race import Race
from pyramid_solitaire.races.store import RaceStore
from pyramid_solitaire.random_ids import RandomIds
from pyramid_solitaire.rules import Verdict
from pyramid_solitaire.store.database import Database, Transaction
from pyramid_solitaire.store.turns import Locks
from pyramid_solitaire.wire.errors import RaceNotOverError


@dataclass
class Lobbies:
    database: Database
    store: RaceStore
    editor: RaceEditor
    presence: Presence
    supply: DealSupply
    verdicts: Verdicts
    ids: RandomIds
    clock: Clock
    _rematching: Locks = field(default_factory=Locks, init=False)

    async def create(self, host: Caller, form: wire.NewRace) -> Race:
        if form.seed:
            seed, verdict = form.seed, await self.verdicts.of(form.seed, form.passes)
        else:
            seed = await self.supply.take(form.passes, secret=True, taker=host.id)
            verdict = Verdict.WINNABLE
        async with self.database.transaction() as tx:
            code, now = self.ids.race_code(), self.clock()
            race = transitions.opened(code, SINGLE, host.player, form, seed, verdict, now)
            return await self._insert(tx, race)

    async def join(self, player: Caller, code: str, previous: Race | None = None) -> Race:
        """`previous` is given by a tap on its "rematch"."""
        rematch = previous is not None
        async with self.editor.edit(code) as edit:
            race = edit.race
            previous = await self._previous(edit, previous)
            keeping = previous and edit.now < race.created_at + race.format.rematch_wait
            kept = await self._going_before(player.id, previous) if previous and keeping else set()
            edit.race = transitions.join(race, player.player, kept, edit.now, rematch=rematch)
            self.presence.heard_from(code, player.id)
            await self._start_if_complete(edit, previous)
        return edit.race

    async def leave(self, player_id: str, code: str) -> Race:
        async with self.editor.edit(code) as edit:
            await edit.resign(player_id)
            edit.race = transitions.leave(edit.race, player_id, edit.now)
        return edit.race

    async def leave_all(self, player_id: str) -> None:
        for code in await self.store.unfinished_codes(player_id):
            await self.leave(player_id, code)

    async def set_ready(self, player_id: str, code: str, *, ready: bool) -> Race:
        async with self.editor.edit(code) as edit:
            edit.race = transitions.set_ready(edit.race, player_id, ready=ready)
        return edit.race

    async def start(self, player_id: str, code: str) -> Race:
        attendance = await self.presence.read(code)
        async with self.editor.edit(code) as edit:
            edit.race = transitions.start(edit.race, player_id, attendance, edit.now)
        return edit.race

    async def close(self, player_id: str, code: str) -> Race:
        async with self.editor.edit(code) as edit:
            edit.race = transitions.close(edit.race, player_id, edit.now)
        return edit.race

    async def rematch(self, player: Caller, code: str) -> tuple[Race, bool]:
        """The follow-up race with the player seated, and whether it is new."""
        previous = await self.store.read(code)
        if not previous.over:
            raise RaceNotOverError("This race is not over yet")
        if previous.seat_of(player.id):
            self.presence.heard_from(code, player.id)
        known = previous.rematch_code
        if known and not (await self.store.read(known)).cancelled:
            return await self.join(player, known, previous), False
        kept = await self._going_before(player.id, previous)
        transitions.refuse_if_kept(kept, previous.max_players)
        async with self._rematching[code]:  # Or all who tap at once would each take a deal.
            if await self.store.rematch_code(code) == known and (
                race := await self._open_rematch(player, previous)
            ):
                return race, True
        return await self.rematch(player, code)

    async def meet_deadline(self, code: str) -> None:
        async with self.editor.edit(code) as edit:
            if edit.race.swept_at and edit.now >= edit.race.swept_at:
                await self.store.delete(edit.tx, code)
                return
            await self.store.schedule(edit.tx, edit.race, edit.now)
            edit.race = transitions.cancel_if_idle(edit.race, edit.now)
            await self._start_if_complete(edit, await self._previous(edit))

    async def _open_rematch(self, player: Caller, previous: Race) -> Race | None:
        """None if another worker was first."""
        seed = await self.supply.take(previous.passes, secret=True, taker=player.id)
        async with self.editor.edit(previous.code) as edit:
            if edit.race.rematch_code == previous.rematch_code:
                code = self.ids.race_code()
                race = transitions.rematch_of(previous, code, player.player, seed, edit.now)
                race = await self._insert(edit.tx, race)
                edit.race = replace(edit.race, rematch_code=race.code)
                return race
        await self.supply.put(previous.passes, seed, secret=True)
        return None

    async def _insert(self, tx: Transaction, race: Race) -> Race:
        while not await self.store.insert(tx, race):
            race = replace(race, code=self.ids.race_code())
        return race

    async def _previous(self, edit: RaceEdit, known: Race | None = None) -> Race | None:
        """The race that this one is the rematch of, for as long as that matters."""
        code = edit.race.previous_code
        if not code or edit.race.over:
            return None
        return known or await self.store.read(code, edit.tx)

    async def _going_before(self, player_id: str, previous: Race) -> set[str]:
        """The players whose seats in the rematch this one may not take."""
        if previous.seat_of(player_id):
            return set()
        attendance = await self.presence.read(previous.code)
        return previous.format.seats_kept(previous, attendance, self.clock())

    async def _start_if_complete(self, edit: RaceEdit, previous: Race | None) -> None:
        race = edit.race
        if not (previous and race.in_lobby):
            return
        there, here = (await self.presence.exchange([previous.code, race.code])).values()
        attendance = {one: max(there.get(one, 0), here.get(one, 0)) for one in there | here}
        if race.format.starts_itself(race, previous, attendance, edit.now):
            edit.race = transitions.count_down(race, edit.now)
