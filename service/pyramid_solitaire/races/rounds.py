"""From one round to the next: a racer's "rematch", and the host's "next"."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from pyramid_solitaire.infra.ids import RandomIds
from pyramid_solitaire.infra.keyed_semaphore import KeyedSemaphore
from pyramid_solitaire.players.presence import Presence
from pyramid_solitaire.players.tokens import Caller
from pyramid_solitaire.races import admission, opening, transitions
from pyramid_solitaire.races.dealing import RaceDealer
from pyramid_solitaire.races.editing import RaceEditor
from pyramid_solitaire.races.lobbies import Lobbies
from pyramid_solitaire.races.race import Race, Seat
from pyramid_solitaire.races.store import RaceStore
from pyramid_solitaire.races.transitions import refuse_unless_host
from pyramid_solitaire.wire.errors import RaceNotOverError, RaceOverError


@dataclass
class Rounds:
    store: RaceStore
    editor: RaceEditor
    lobbies: Lobbies
    presence: Presence
    dealer: RaceDealer
    ids: RandomIds
    _opening: KeyedSemaphore = field(default_factory=KeyedSemaphore, init=False)

    async def rematch(self, player: Caller, code: str) -> tuple[Race, bool]:
        """The follow-up race with the player seated, and whether it is new."""
        previous = _over(await self.store.read(code))
        if previous.format.keeps_host and (previous.rematch_code or previous.cancelled):
            previous = await self.store.current(code)
            if not previous.over and previous.previous_code:
                previous = await self.store.read(previous.previous_code)
        if previous.seat_of(player.id):
            self.presence.note_request(previous.code, player.id)
        following = await self._following(previous)
        if following and not following.cancelled:
            if player.id == following.unseated_host_id and following.format.host_sits_out:
                return following, False  # They sit out, as their first tap had it.
            return await self.lobbies.join(player, following.code, previous), False
        race = await self._open(player, previous, following)
        if race and race.recordings and race.seat_of(player.id):  # Nobody else may be awaited.
            race = await self.lobbies.join(player, race.code, previous)
        return (race, True) if race else await self.rematch(player, code)

    async def next(self, host: Caller, code: str) -> tuple[Race, bool]:
        """The follow-up race, started with those who are there, and whether it is new."""
        previous = await self.store.read(code)
        following = await self._following(previous)
        if new := following is None or following.cancelled:
            refuse_unless_host(previous, host.id, "start the next round")
            if _over(previous).is_last_round:
                raise RaceOverError("This series has finished; `rematch` starts a new one")
            following = await self._open(host, previous, following)
        if following is None:
            return await self.next(host, code)
        there = await self.lobbies.connected(previous, following) | {host.id}
        # Someone who played the last round, and is now looking at its replay, is there too.
        there |= await self.presence.online_among([s.player_id for s in previous.seats if s.moved])
        async with self.editor.edit(following.code) as edit:
            if edit.race.takes_players:
                refuse_unless_host(edit.race, host.id, "start the next round")
                there = await admission.admitted(edit.tx, edit.race, there)
                edit.race = opening.carry_over(edit.race, previous, there, edit.now)
            elif host.id != previous.host_id:
                refuse_unless_host(edit.race, host.id, "start the next round")
        return edit.race, new

    async def _following(self, previous: Race) -> Race | None:
        return await self.store.read(previous.rematch_code) if previous.rematch_code else None

    async def _open(self, opener: Caller, previous: Race, cancelled: Race | None) -> Race | None:
        """None if someone else was first. `cancelled` is the follow-up that this one replaces."""
        await admission.refuse_outsider(self.editor.database, previous, opener.id)
        regular = previous.terms.locked and await self.lobbies.is_regular(opener.id, previous)
        _refuse_opener(opener, _with_bars_of(cancelled, previous), regular=regular)
        if opener.id != previous.unseated_host_id or not previous.format.host_sits_out:
            kept = await self.lobbies.going_before(opener.id, previous)
            room = previous.max_players - len(previous.terms.rivals)
            transitions.refuse_if_kept(kept.difference(previous.terms.barred), room)
        attendance = await self.presence.attendance(previous.code)
        async with self._opening[previous.code]:  # Or all who tap at once would each take a deal.
            if await self.store.rematch_code(previous.code) != previous.rematch_code:
                return None
            deal = await self.dealer.for_round_after(previous, opener.id)
            async with self.editor.edit(previous.code) as edit:
                if edit.race.rematch_code == previous.rematch_code:
                    last, now = _with_bars_of(cancelled, edit.race), edit.now
                    _refuse_opener(opener, last, regular=regular or bool(last.seat_of(opener.id)))
                    await admission.refuse_outsider(edit.tx, last, opener.id)
                    host_id = last.format.next_host(last, opener.id, attendance, now)
                    if not (
                        host_id == opener.id or await admission.admitted(edit.tx, last, [host_id])
                    ):
                        host_id = opener.id
                    seat = await self.lobbies.seat_for(edit.tx, opener)
                    race = opening.round_after(last, self.ids.race_code(), seat, host_id, deal, now)
                    race = await self.editor.insert(edit.tx, race)
                    edit.race = replace(edit.race, rematch_code=race.code)
                    edit.tell("next_round", _invited_back(last), opener.id, race.code)
                    return race
            await self.dealer.put_back(deal)
        return None


def _over(race: Race) -> Race:
    if not race.over:
        raise RaceNotOverError("This race is not over yet")
    return race


def _with_bars_of(cancelled: Race | None, race: Race) -> Race:
    """A cancelled lobby's settings go with it, but those whom its host removed stay out."""
    barred = (*race.terms.barred, *(cancelled.terms.barred if cancelled else ()))
    return race.with_terms(barred=tuple(dict.fromkeys(barred)))


def _refuse_opener(opener: Caller, previous: Race, *, regular: bool) -> None:
    seat = Seat(opener.id, opener.name, opener.bot, previous.created_at)
    transitions.refuse_if_unwelcome(previous, seat, regular=regular)
    if objection := previous.format.objection_to_opening(previous, opener.id):
        raise objection


def _invited_back(previous: Race) -> list[str]:
    left = {seat.player_id for seat in previous.seats if seat.gone} - {previous.host_id}
    return [
        one for one in previous.audience if one not in left and one not in previous.terms.barred
    ]
