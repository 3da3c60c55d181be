"""What players ask of a race. Each request gathers what its transition needs, and applies it."""

from dataclasses import dataclass
from datetime import timedelta

from pyramid_solitaire import wire
from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.ids import RandomIds
from pyramid_solitaire.infra.postgres.database import Database, Transaction
from pyramid_solitaire.leaderboards.stats.racing import read_experiences
from pyramid_solitaire.players.events import NewEvent
from pyramid_solitaire.players.names.rules import NameRules
from pyramid_solitaire.players.presence import Presence, connected_in
from pyramid_solitaire.players.tokens import Caller
from pyramid_solitaire.races import admission, gathering, hosting, opening, transitions
from pyramid_solitaire.races.dealing import RaceDealer
from pyramid_solitaire.races.editing import RaceEdit, RaceEditor
from pyramid_solitaire.races.formats import FORMATS
from pyramid_solitaire.races.invitations import end_invitation
from pyramid_solitaire.races.race import Race, Seat
from pyramid_solitaire.races.store import RaceStore

_NEXT_ROUND_EXPECTED = timedelta(days=7)


@dataclass
class Lobbies:
    database: Database
    store: RaceStore
    editor: RaceEditor
    presence: Presence
    dealer: RaceDealer
    name_rules: NameRules
    ids: RandomIds
    clock: Clock

    async def create(self, host: Caller, form: wire.NewRace) -> Race:
        format = FORMATS[form.format]
        opening.check_settings(format, form.start, form, self.clock())
        opening.refuse_if_crowded(
            1 + len(form.rivals) + len({*form.ghosts}), form.max_players, form
        )
        opening.refuse_listing(form.club_id, form)
        self.name_rules.check(form.title, "title")
        told = await admission.club_mates(self.database, form.club_id, host.id)
        deal = await self.dealer.for_form(form, host.id)
        async with self.database.transaction() as tx:
            seat = await self.seat_for(tx, host)
            race = opening.opened(self.ids.race_code(), format, seat, form, deal, self.clock())
            await admission.refuse_outsider(tx, race, host.id)
            race = await self.editor.insert(tx, race)
            news = NewEvent("club_race", race.code, told, host.id, form.club_id)
            await self.editor.event_log.write(tx, [news], race.created_at)
            return race

    async def join(self, player: Caller, code: str, previous: Race | None = None) -> Race:
        """`previous` is given by a tap on its "rematch"."""
        async with self.editor.edit(code) as edit:
            await self.take_seat(edit, player, previous)
        return edit.race

    async def take_seat(self, edit: RaceEdit, player: Caller, tapped: Race | None = None) -> None:
        race, previous = edit.race, tapped or await self._previous(edit)
        keeping = previous and edit.now < race.created_at + race.format.rematch_wait
        kept = await self.going_before(player.id, previous) if previous and keeping else set()
        known = race.seat_of(player.id)
        await admission.refuse_outsider(edit.tx, race, player.id)
        edit.race = transitions.join(
            race,
            known or await self.seat_for(edit.tx, player),
            kept.difference(race.terms.barred),
            edit.now,
            rematch=tapped is not None,
            regular=race.terms.locked and await self.is_regular(player.id, previous, edit.tx),
        )
        if not known:
            await end_invitation(edit.tx, player.id, race.code)
        self.presence.note_request(race.code, player.id)
        await self.start_if_complete(edit, previous)

    async def leave(self, player_id: str, code: str) -> Race:
        async with self.editor.edit(code) as edit:
            await edit.resign(player_id)
            edit.race = transitions.leave(edit.race, player_id, edit.now)
        return edit.race

    async def leave_all(self, player_id: str, club_id: str | None = None) -> None:
        """For a player who is being deleted or has left this club, and so can host no more."""
        for code in await self.store.ongoing_codes(player_id, self.clock() - _NEXT_ROUND_EXPECTED):
            async with self.editor.edit(code) as edit:
                elsewhere = club_id and edit.race.terms.club_id != club_id
                if elsewhere or (edit.race.over and not edit.race.format.keeps_host):
                    continue
                await edit.resign(player_id)
                edit.race = transitions.leave(edit.race, player_id, edit.now)
                if edit.race.host_id == player_id and edit.race.format.host_sits_out:
                    edit.race = hosting.abdicate(edit.race, edit.now)

    async def leave_club_races(self, player_id: str, club_id: str) -> None:
        await self.leave_all(player_id, club_id)

    async def close_club_races(self, club_id: str) -> None:
        for code in await self.store.open_in_club(club_id):
            async with self.editor.edit(code) as edit:
                if edit.race.takes_players:
                    edit.race = transitions.close(edit.race, edit.race.host_id, edit.now)

    async def set_ready(self, player_id: str, code: str, *, ready: bool) -> Race:
        async with self.editor.edit(code) as edit:
            edit.race = transitions.set_ready(edit.race, player_id, edit.now, ready=ready)
        return edit.race

    async def start(self, player_id: str, code: str) -> Race:
        attendance = await self.presence.attendance(code)
        async with self.editor.edit(code) as edit:
            edit.race = transitions.start(edit.race, player_id, attendance, edit.now)
        return edit.race

    async def close(self, player_id: str, code: str) -> Race:
        async with self.editor.edit(code) as edit:
            edit.race = transitions.close(edit.race, player_id, edit.now)
        return edit.race

    async def handle_deadline(self, code: str) -> None:
        async with self.editor.edit(code) as edit:
            race, now = edit.race, edit.now
            if race.swept_at and now >= race.swept_at:
                await self.store.delete(edit.tx, code)
                return
            await self.store.schedule(edit.tx, race, now)
            if race.awaits_schedule and race.countdown_at and now >= race.countdown_at:
                seated = [seat.player_id for seat in race.seats]
                there = await self.connected(race) | await self.presence.online_among(seated)
                edit.race = transitions.start_as_scheduled(race, there, now)
                return
            edit.race = transitions.finish_if_played_out(transitions.cancel_if_idle(race, now), now)
            if edit.race.is_gathering:
                attendance = await self.presence.strict_attendance(code)
                edit.race = gathering.without_absentees(edit.race, attendance, now)
            await self.start_if_complete(edit, await self._previous(edit))

    async def seat_for(self, tx: Transaction, player: Caller) -> Seat:
        experience = (await read_experiences(tx, [player.id]))[player.id]
        return Seat(player.id, player.name, player.bot, self.clock(), experience=experience)

    async def connected(self, *rounds: Race) -> set[str]:
        """Those who are connected to any of these races."""
        found = await self.presence.attendances([race.code for race in rounds])
        return set().union(*(connected_in(each, self.clock()) for each in found.values()))

    async def going_before(self, player_id: str, previous: Race) -> set[str]:
        """The players whose seats in the rematch this one may not take."""
        if previous.seat_of(player_id):
            return set()
        attendance = await self.presence.attendance(previous.code)
        return previous.format.seats_kept(previous, attendance, self.clock())

    async def is_regular(
        self, player_id: str, previous: Race | None, tx: Transaction | None = None
    ) -> bool:
        """Whether the player had a seat in the round before, or in an earlier one of its series."""
        if previous is None:
            return False
        seated = previous.seat_of(player_id) is not None
        return seated or await self.store.has_sat_in(previous.series_code, player_id, tx)

    async def _previous(self, edit: RaceEdit) -> Race | None:
        """The race that this one is the rematch of, for as long as that matters."""
        code = edit.race.previous_code
        return await self.store.read(code, edit.tx) if code and not edit.race.over else None

    async def start_if_complete(self, edit: RaceEdit, previous: Race | None) -> None:
        race = edit.race
        if race.is_gathering:
            there = await self.connected(previous, race) if previous else set()
            complete = bool(previous and race.format.starts_itself(race, previous, there))
            edit.race = gathering.start_if_gathered(race, edit.now, complete=complete)
            return
        if not (previous and race.in_lobby):
            return
        connected, online = await self.connected(previous, race), set()
        if race.format.last_seats_wait:
            staying = {seat.player_id for seat in previous.seats if not seat.gone}
            online = await self.presence.online_among(staying - connected)
        edit.race = opening.start_if_complete(race, previous, connected, online, edit.now)
