"""From one round to the next: a racer's "rematch", and the host's "next"."""

from dataclasses import dataclass, field

from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.keyed_semaphore import KeyedSemaphore
from pyramid_solitaire.infra.postgres.database import Database, Queries
from pyramid_solitaire.players.presence import Presence
from pyramid_solitaire.players.reach import reaches
from pyramid_solitaire.players.tokens import Caller
from pyramid_solitaire.races.dealer import RaceDealer
from pyramid_solitaire.races.editor import RaceEdit, RaceEditor
from pyramid_solitaire.races.lobby import admission
from pyramid_solitaire.races.lobby.lobbies import Lobbies
from pyramid_solitaire.races.model import opening
from pyramid_solitaire.races.model.attendance import Attendance
from pyramid_solitaire.races.model.deal import PreparedDeal
from pyramid_solitaire.races.model.entry import Entry
from pyramid_solitaire.races.model.race import Race
from pyramid_solitaire.races.model.refusals import require_host, require_over
from pyramid_solitaire.races.storage.races import RaceStore


@dataclass
class Rounds:
    database: Database
    store: RaceStore
    editor: RaceEditor
    lobbies: Lobbies
    presence: Presence
    dealer: RaceDealer
    clock: Clock
    _opening: KeyedSemaphore = field(default_factory=KeyedSemaphore, init=False)

    async def rematch(self, player: Caller, code: str) -> tuple[Race, bool]:
        """Returns the follow-up race with the player seated, and whether it is new."""
        previous = asked_on = await self.store.read(code)
        require_over(previous)
        following = await self._following(previous)
        if opening.rematch_leads_to_current(previous, following):
            previous, following = await self.store.read(previous.room.current_code), None
            if not previous.is_current:  # The room has moved meanwhile.
                return await self.rematch(player, code)
            if previous.previous_code and not previous.over:
                previous, following = await self.store.read(previous.previous_code), previous
        if previous.entry(player.id):
            self.presence.note_request(previous.code, player.id)
        if following and not following.cancelled:
            if following.format.has_organiser and player.id == following.unseated_host_id:
                return following, False  # An organiser who sits out stays out.
            return await self.lobbies.join(player, following.code, previous), False
        race = await self._open(player, previous, asked_on)
        if race is None:
            return await self.rematch(player, code)
        if race.recordings and race.entry(player.id):  # It may have nobody else to wait for.
            race = await self.lobbies.join(player, race.code, previous)
        return race, True

    async def next(self, host: Caller, code: str) -> tuple[Race, bool]:
        """Returns the follow-up race, started with those who are present, and whether it is new."""
        previous = await self.store.read(code)
        following = await self._following(previous)
        if is_new := following is None or following.cancelled:
            opening.check_next(previous, host.id)
            following = await self._open(host, previous, previous)
        if following is None:
            return await self.next(host, code)
        present = await self.lobbies.connected_to(previous, following) | {host.id}
        # Someone who played the last round, and is now looking at its replay, is present too.
        played = [entry.player_id for entry in previous.entries if entry.moved]
        present |= await self.presence.online_among(played)
        async with self.editor.edit(following.code) as edit:
            if edit.race.takes_players or host.id != previous.host_id:
                require_host(edit.race, host.id, "start the next round")
            if edit.race.takes_players:
                present = await admission.seatable_by_host(edit.tx, edit.race.room, present)
                edit.race = opening.start_next(edit.race, previous, present, edit.now)
        return edit.race, is_new

    async def _following(self, previous: Race) -> Race | None:
        return await self.store.read(previous.rematch_code) if previous.rematch_code else None

    async def _open(self, opener: Caller, previous: Race, asked_on: Race) -> Race | None:
        """Opens the round after `previous`. Returns None if someone else was first."""
        attendance = await self.presence.attendance(previous.code)
        # Checked here so that a refused player costs no deal, and again under the lock.
        await self._admit(self.database, opener, previous, attendance)
        async with self._opening[previous.room.code]:  # Or all who tap at once would take a deal.
            if not _is_unmoved(await self.store.read(previous.code), previous):
                return None
            deal = await self.dealer.for_next_round(previous, opener.id)
            async with self.editor.edit(previous.code) as edit:
                if _is_unmoved(edit.race, previous):
                    return await self._add_round(edit, opener, deal, attendance, asked_on)
            await self.dealer.put_back(deal.deal)
        return None

    async def _add_round(
        self,
        edit: RaceEdit,
        opener: Caller,
        deal: PreparedDeal,
        attendance: Attendance,
        asked_on: Race,
    ) -> Race:
        tx, previous, now = edit.tx, edit.race, edit.now
        await self._admit(tx, opener, previous, attendance)
        code, entry = await self.editor.free_code(tx, admission.new_entry(opener, now))
        eligible = set()
        if previous.format.keeps_host and opener.id != previous.host_id:
            eligible = await admission.eligible(tx, previous.room, previous.audience)
        host_id = opening.next_host(previous, opener.id, eligible, attendance, now)
        race = opening.next_round(code, previous, entry, host_id, deal, now, asked_on=asked_on)
        race = await admission.with_hosts_standing(tx, race)
        await self.store.insert(tx, race)
        edit.race = opening.followed_by(previous, race)
        if asked_on.cancelled and asked_on.code != previous.code:
            cancelled = await self.editor.lock(tx, asked_on.code)
            cancelled.race = opening.followed_by(cancelled.race, race)
            await cancelled.save()
        edit.notify("next_round", opening.told_of_next_round(previous), opener.id, race.code)
        return race

    async def _admit(
        self, queries: Queries, opener: Caller, previous: Race, attendance: Attendance
    ) -> None:
        await admission.require_member(queries, previous.room.club_id, opener.id)
        is_regular = previous.settings.locked and await admission.is_regular(
            queries, opener.id, previous
        )
        now = self.clock()
        entry = Entry(opener.id, opener.name, opener.bot, now)
        reaches_host = (
            not previous.format.keeps_host
            or opener.id == previous.host_id
            or await reaches(queries, opener.id, previous.host_id)
        )
        opening.check_opener(
            previous, entry, attendance, now, is_regular=is_regular, reaches_host=reaches_host
        )


def _is_unmoved(race: Race, seen: Race) -> bool:
    """Nobody has opened or restored a round in the room since the race was seen."""
    return (race.room.current_code, race.over) == (seen.room.current_code, seen.over)
