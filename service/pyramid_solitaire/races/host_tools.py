"""What a host asks of their race. Given any round's code, it changes the current round."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from pyramid_solitaire import wire
from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.players.store import require_player
from pyramid_solitaire.players.tokens import Caller
from pyramid_solitaire.races import hosting, transitions
from pyramid_solitaire.races.admission import refuse_outsider
from pyramid_solitaire.races.dealing import RaceDealer
from pyramid_solitaire.races.editing import RaceEdit, RaceEditor
from pyramid_solitaire.races.invitations import end_invitation
from pyramid_solitaire.races.lobbies import Lobbies
from pyramid_solitaire.races.opening import Deal
from pyramid_solitaire.races.race import Race
from pyramid_solitaire.races.store import RaceStore


@dataclass
class HostTools:
    store: RaceStore
    editor: RaceEditor
    lobbies: Lobbies
    dealer: RaceDealer
    clock: Clock

    async def change(self, host: Caller, code: str, form: wire.RaceChange) -> Race:
        while True:
            seen = await self.store.current(code)
            hosting.check_change(seen, host.id, form, self.clock())
            await refuse_outsider(self.editor.database, seen, host.id)
            self.lobbies.name_rules.check(form.title, "title", seen.terms.title)
            deal = await self.dealer.for_change(seen, form)
            async with self.editor.edit(seen.code) as edit:
                if _is_as_seen(edit.race, seen):
                    hosting.check_change(edit.race, host.id, form, edit.now)
                    await self._change(edit, host, form, deal)
                    break
        return edit.race

    async def remove(self, host_id: str, code: str, player_id: str) -> None:
        async def remove(edit: RaceEdit) -> None:
            transitions.refuse_unless_host(edit.race, host_id, "remove a player")
            if any(one.id == player_id for one in edit.race.recordings):
                edit.race = hosting.remove_recording(edit.race, player_id, edit.now)
                return
            if not edit.race.seat_of(player_id):
                await require_player(edit.tx, player_id)
            if player_id not in edit.race.terms.barred:
                edit.tell("removed", [player_id], host_id)
            seat = edit.race.seat_of(player_id)
            edit.race = hosting.remove(edit.race, player_id, edit.now)
            if seat and not edit.race.seat_of(player_id):
                await edit.give_up(seat)
            await end_invitation(edit.tx, player_id, edit.race.code)

        await self._edit_current(host_id, code, remove)

    async def lift_bar(self, host_id: str, code: str, player_id: str) -> None:
        async def lift(edit: RaceEdit) -> None:
            transitions.refuse_unless_host(edit.race, host_id, "let a player back in")
            edit.race = hosting.lift_bar(edit.race, player_id)

        await self._edit_current(host_id, code, lift)

    async def close_series(self, host_id: str, code: str) -> None:
        """Closing a lobby cancels it, which leaves the round before it to be the last."""
        seen = await self.store.latest(code)
        transitions.refuse_unless_host(seen, host_id, "close a series")
        await refuse_outsider(self.editor.database, seen, host_id)
        while not (seen.over and seen.is_last_round):
            async with self.editor.edit(seen.code) as edit:
                if _is_as_seen(edit.race, seen):
                    edit.race = hosting.close_series(edit.race, edit.now)
            if edit.race.closes_series and not edit.race.cancelled:
                return
            seen = await self.store.latest(code)

    async def _edit_current(
        self, host_id: str, code: str, change: Callable[[RaceEdit], Awaitable[None]]
    ) -> None:
        while True:
            seen = await self.store.current(code)
            async with self.editor.edit(seen.code) as edit:
                if _is_as_seen(edit.race, seen):
                    await refuse_outsider(edit.tx, seen, host_id)
                    return await change(edit)

    async def _change(
        self, edit: RaceEdit, host: Caller, form: wire.RaceChange, deal: Deal | None
    ) -> None:
        edit.race = hosting.change(edit.race, form, deal, edit.now)
        if form.seated:
            await self.lobbies.take_seat(edit, host)
        elif form.seated is False:
            edit.race = transitions.leave(edit.race, host.id, edit.now)


def _is_as_seen(locked: Race, seen: Race) -> bool:
    """No further round was opened, and no other deal or rival chosen, before the lock was had."""
    facts = ("rematch_code", "cancelled", "seed", "passes", "recordings")
    return all(getattr(locked, name) == getattr(seen, name) for name in facts)
