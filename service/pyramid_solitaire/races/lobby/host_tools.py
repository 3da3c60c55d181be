"""What a host asks of their room. Given any of its races' codes, each acts on the current race."""

from dataclasses import dataclass

from pyramid_solitaire import wire
from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.players.names.rules import NameRules
from pyramid_solitaire.players.store import read_players, require_player
from pyramid_solitaire.players.tokens import Caller
from pyramid_solitaire.races.dealer import RaceDealer
from pyramid_solitaire.races.editor import RaceEdit, RaceEditor
from pyramid_solitaire.races.lobby import admission
from pyramid_solitaire.races.lobby.invitations import end_invitation
from pyramid_solitaire.races.lobby.lobbies import Lobbies
from pyramid_solitaire.races.model import hosting
from pyramid_solitaire.races.model.deal import PreparedDeal
from pyramid_solitaire.races.model.race import Race
from pyramid_solitaire.races.model.refusals import require_host
from pyramid_solitaire.races.storage.races import RaceStore


@dataclass
class HostTools:
    database: Database
    store: RaceStore
    editor: RaceEditor
    lobbies: Lobbies
    dealer: RaceDealer
    name_rules: NameRules
    clock: Clock

    async def change(self, host: Caller, code: str, form: wire.RaceChange) -> Race:
        while True:  # A new deal is prepared outside the lock, so the race may change meanwhile.
            seen = await self.store.read_current(code)
            hosting.check_change(seen, host.id, form, self.clock())
            await admission.require_member(self.database, seen.room.club_id, host.id)
            self.name_rules.check(form.title, "title", seen.title)
            deal = await self.dealer.for_change(seen, form)
            async with self.editor.edit(seen.code) as edit:
                race = edit.race
                if race.is_current and (race.deal, race.recordings) == (seen.deal, seen.recordings):
                    await self._change(edit, host, form, deal)
                    break
        return edit.race

    async def remove(self, host_id: str, code: str, player_id: str) -> None:
        async with self.editor.edit_current(code) as edit:
            await _require_host(edit, host_id, "remove a player")
            if any(each.id == player_id for each in edit.race.recordings):
                edit.race = hosting.remove_recording(edit.race, player_id, edit.now)
                return
            if not edit.race.entry(player_id):
                await require_player(edit.tx, player_id)
            was_invited = await end_invitation(edit.tx, player_id, edit.race.code)
            if player_id not in edit.race.room.barred and (
                was_invited or await admission.is_regular(edit.tx, player_id, edit.race)
            ):
                edit.notify("removed", [player_id], host_id)
            edit.race = hosting.remove(edit.race, player_id, edit.now)

    async def list_barred(self, host_id: str, code: str) -> wire.PlayerPage:
        race = await self.store.read_current(code)
        await admission.require_member(self.database, race.room.club_id, host_id)
        require_host(race, host_id, "see who is removed")
        return wire.PlayerPage(await read_players(self.database, race.room.barred[::-1]), None)

    async def lift_bar(self, host_id: str, code: str, player_id: str) -> None:
        async with self.editor.edit_current(code) as edit:
            await _require_host(edit, host_id, "let a player back in")
            edit.race = hosting.lift_bar(edit.race, player_id)

    async def close_series(self, host_id: str, code: str) -> None:
        """Acts on the latest round of this race's series, which the room may have left behind."""
        async with self.database.transaction(lock_key=code) as tx:
            edit = await self.editor.lock(tx, code)
            if edit.race.latest_code != code:
                edit = await self.editor.lock(tx, edit.race.latest_code)
            require_host(edit.race, host_id, "close a series")
            await admission.require_member(tx, edit.race.room.club_id, host_id)
            edit.race = hosting.close_series(edit.race, edit.now)
            await edit.save()

    async def _change(
        self, edit: RaceEdit, host: Caller, form: wire.RaceChange, deal: PreparedDeal | None
    ) -> None:
        hosting.check_change(edit.race, host.id, form, edit.now)
        edit.race = hosting.change(edit.race, form, deal, edit.now)
        if form.seated:
            entry = await edit.tx.read(admission.new_entry(host, edit.now))
            await self.lobbies.take_seat(edit, entry)
        elif form.seated is False:
            await self.lobbies.give_up_seat(edit, host.id)


async def _require_host(edit: RaceEdit, player_id: str, doing: str) -> None:
    await admission.require_member(edit.tx, edit.race.room.club_id, player_id)
    require_host(edit.race, player_id, doing)
