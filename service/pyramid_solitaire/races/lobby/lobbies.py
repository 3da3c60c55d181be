"""Opening, joining, starting and leaving a race, and meeting its deadlines."""

from dataclasses import dataclass
from datetime import timedelta

from asyncpg import NotNullViolationError

from pyramid_solitaire import wire
from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.players.events import NewEvent
from pyramid_solitaire.players.names.rules import NameRules
from pyramid_solitaire.players.presence import Presence
from pyramid_solitaire.players.reach import mutually_reachable
from pyramid_solitaire.players.tokens import Caller, banned_error, unknown_token
from pyramid_solitaire.races.dealer import RaceDealer
from pyramid_solitaire.races.editor import RaceEdit, RaceEditor
from pyramid_solitaire.races.lobby import admission
from pyramid_solitaire.races.lobby.invitations import drop_invitation
from pyramid_solitaire.races.model import ending, forms, hosting, joining, opening, starting
from pyramid_solitaire.races.model.attendance import connected_in
from pyramid_solitaire.races.model.entry import Entry
from pyramid_solitaire.races.model.formats import FORMATS
from pyramid_solitaire.races.model.race import Race
from pyramid_solitaire.races.storage import searches
from pyramid_solitaire.races.storage.races import RaceStore

_NEXT_ROUND_EXPECTED_FOR = timedelta(days=7)


@dataclass
class Lobbies:
    database: Database
    store: RaceStore
    editor: RaceEditor
    presence: Presence
    dealer: RaceDealer
    name_rules: NameRules
    clock: Clock

    async def create(self, host: Caller, form: wire.NewRace) -> Race:
        forms.check_new_race(form, self.clock())
        self.name_rules.check(form.title, "title")
        club_mates = await admission.club_mates(self.database, form.club_id, host.id)
        deal = await self.dealer.for_new_race(form, host.id)
        now = self.clock()
        code, entry = await self.editor.free_code(self.database, admission.new_entry(host, now))
        race = opening.open_room(code, FORMATS[form.format], entry, form, deal, now)
        try:
            async with self.database.transaction() as tx:
                await admission.require_member(tx, form.club_id, host.id)
                race = await admission.with_hosts_standing(tx, race)
                await self.store.insert(tx, race)
                event = NewEvent("club_race", code, club_mates, host.id, form.club_id)
                await self.editor.event_log.write(tx, [event], now)
        except NotNullViolationError:  # The host has just been deleted.
            raise unknown_token() from None
        return race

    async def join(self, player: Caller, code: str, rematch_of: Race | None = None) -> Race:
        """`rematch_of` is the race on which the player asked for a rematch, if they did."""
        async with self.database.transaction(lock_key=code) as tx:
            new_entry = admission.new_entry(player, self.clock())
            edit, entry = await tx.read(self.editor.locked(tx, code), new_entry)
            await self.take_seat(edit, entry, rematch_of)
            await edit.save()
        return edit.race

    async def take_seat(self, edit: RaceEdit, entry: Entry, rematch_of: Race | None = None) -> None:
        """`entry` is from `admission.new_entry`. A player who already has a seat keeps it."""
        player_id = entry.player_id
        tx, race, now = edit.tx, edit.race, edit.now
        previous, kept_for = rematch_of or await self._previous(edit), set()
        is_newcomer = previous and not previous.entry(player_id)
        if previous and is_newcomer and now < race.created_at + joining.SEATS_KEPT_FOR:
            attendance = await self.presence.attendance(previous.code)
            kept_for = joining.seats_kept(previous.in_step_with(race), player_id, attendance, now)
        seated = race.entry(player_id)
        await admission.require_member(tx, race.room.club_id, player_id)
        if race.format.is_matchmade and not seated:
            others = {each.player_id for each in race.entries}
            joining.require_unblocked(
                race, others - await mutually_reachable(tx, player_id, others)
            )
        edit.race = joining.join(
            race,
            seated or entry,
            now,
            kept_for=kept_for,
            by_rematch=rematch_of is not None,
            is_regular=race.settings.locked and await admission.is_regular(tx, player_id, previous),
        )
        if not seated:
            await drop_invitation(tx, player_id, race.code)
        self.presence.note_request(race.code, player_id)
        await self.start_if_complete(edit, previous)

    async def leave(self, player_id: str, code: str) -> Race:
        async with self.editor.edit(code) as edit:
            await self.give_up_seat(edit, player_id)
        return edit.race

    async def give_up_seat(self, edit: RaceEdit, player_id: str) -> None:
        if edit.race.previous_code and edit.race.takes_players:
            previous = await self.editor.lock(edit.tx, edit.race.previous_code)
            previous.race = joining.decline_rematch(previous.race, player_id)
            await previous.save()
        await edit.resign(player_id)
        edit.race = joining.leave(edit.race, player_id, edit.now)

    async def leave_all(
        self, player_id: str, club_id: str | None = None, *, resign: bool = True
    ) -> None:
        """For a player who is being deleted, or is out of this club."""
        since = self.clock() - _NEXT_ROUND_EXPECTED_FOR
        for code in await searches.ongoing(self.database, player_id, since):
            async with self.editor.edit(code) as edit:
                elsewhere = club_id and edit.race.room.club_id != club_id
                if elsewhere or (edit.race.over and not edit.race.format.keeps_host):
                    continue
                if resign:
                    await edit.resign(player_id)
                edit.race = joining.leave_for_good(edit.race, player_id, edit.now)

    async def close_club_races(self, club_id: str) -> None:
        for code in await searches.unfinished_in_club(self.database, club_id):
            async with self.editor.edit(code) as edit:
                edit.race = ending.close(edit.race, edit.now)

    async def set_ready(self, player_id: str, code: str, *, ready: bool) -> Race:
        async with self.editor.edit(code) as edit:
            edit.race = joining.set_ready(edit.race, player_id, edit.now, ready=ready)
        return edit.race

    async def start(self, player_id: str, code: str) -> Race:
        async with self.editor.edit(code) as edit:
            is_host = player_id == edit.race.host_id  # Who is connected matters only for a guest.
            attendance = {} if is_host else await self.presence.attendance(code)
            started = starting.start(edit.race, player_id, attendance, edit.now)
            await admission.require_member(edit.tx, edit.race.room.club_id, player_id)
            edit.race = started
        return edit.race

    async def close(self, host: Caller, code: str) -> Race:
        async with self.editor.edit(code) as edit:
            if host.banned and edit.race.starts_at:
                raise banned_error()
            closed = hosting.close(edit.race, host.id, edit.now)
            await admission.require_member(edit.tx, edit.race.room.club_id, host.id)
            edit.race = closed
        return edit.race

    async def handle_deadline(self, code: str) -> None:
        async with self.editor.edit(code) as edit:
            race, now = edit.race, edit.now
            if race.delete_at and now >= race.delete_at:
                await self.store.delete_room(edit.tx, race)
                return
            await self.store.reschedule(edit.tx, race, now)
            if race.awaits_schedule and race.countdown_at and now >= race.countdown_at:
                await self._start_as_scheduled(edit)
                return
            if race.quiet_since and not race.is_played_out:
                await edit.end_if_idle(await self.presence.attendance(code))
                return
            edit.race = ending.finish_if_played_out(ending.cancel_if_idle(race, now), now)
            if edit.race.is_quick_lobby:
                attendance = await self.presence.strict_attendance(code)
                edit.race = starting.drop_absentees(edit.race, attendance, now)
            await self.start_if_complete(edit, await self._previous(edit))

    async def _start_as_scheduled(self, edit: RaceEdit) -> None:
        """With those who are present, also the last round's racers who stayed on its page."""
        since = edit.now - starting.RECONNECTION_TIME
        if outages := await edit.tx.read(self.editor.outages.since(since)):
            edit.race = starting.wait_for_reconnections(edit.race, outages[-1][1])
            return
        race, previous = edit.race, await self._previous(edit)
        rounds = [race, previous] if previous else [race]
        known = {entry.player_id for each in rounds for entry in each.entries}
        present = await self.connected_to(*rounds) | await self.presence.online_among(known)
        if previous:
            stayed = await admission.seatable_by_host(edit.tx, race.room, present & known)
            race = opening.carry_over(race, previous, stayed, edit.now)
        edit.race = starting.start_as_scheduled(race, present, edit.now)

    async def start_if_complete(self, edit: RaceEdit, previous: Race | None) -> None:
        race, connected, online = edit.race, set(), set()
        if previous and race.in_lobby:
            connected = await self.connected_to(previous, race)
            if race.format.newcomer_wait:
                online = await self.presence.online_among(set(previous.staying_ids) - connected)
        edit.race = starting.start_if_complete(race, previous, connected, online, edit.now)

    async def connected_to(self, *races: Race) -> set[str]:
        found = await self.presence.attendances([race.code for race in races])
        return set().union(*(connected_in(each, self.clock()) for each in found.values()))

    async def _previous(self, edit: RaceEdit) -> Race | None:
        """The race that this one is the rematch of, for as long as that matters."""
        code = edit.race.previous_code
        return await self.store.read(code, edit.tx) if code and not edit.race.over else None
