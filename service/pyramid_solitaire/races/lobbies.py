"""What players do with a race: create, join, leave, get ready, start and close."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime

from msgspec.structs import replace

from pyramid_solitaire import wire
from pyramid_solitaire.clock import Clock
from pyramid_solitaire.deals.stock import DealStock
from pyramid_solitaire.deals.verdicts import Verdicts
from pyramid_solitaire.mint import Mint
from pyramid_solitaire.players.tokens import Caller
from pyramid_solitaire.races.course import Course
from pyramid_solitaire.races.presence import Presence
from pyramid_solitaire.races.race import (
    ANYTIME_LIFE,
    IDLE_LOBBY_LIFE,
    REMATCH_WAIT,
    Race,
    Seat,
)
from pyramid_solitaire.races.starting import (
    objection_to_start,
    race_over,
    seats_kept,
    starts_itself,
)
from pyramid_solitaire.races.store import RaceStore
from pyramid_solitaire.rules import Seed, Verdict, shuffle
from pyramid_solitaire.store.database import Database, Transaction
from pyramid_solitaire.store.packing import pack_deck
from pyramid_solitaire.wire.errors import (
    ForbiddenError,
    NotHostError,
    RaceFullError,
    RaceNotOverError,
    RaceStartedError,
)


@dataclass
class _Edit:
    """A locked race. Whatever `race` is at the end of the block gets saved."""

    tx: Transaction
    race: Race
    now: datetime


@dataclass
class Lobbies:
    database: Database
    store: RaceStore
    course: Course
    presence: Presence
    stock: DealStock
    verdicts: Verdicts
    mint: Mint
    clock: Clock

    async def create(self, host: Caller, form: wire.NewRace) -> Race:
        if form.seed:
            seed, verdict = form.seed, await self.verdicts.of(form.seed, form.passes)
        else:
            seed, verdict = await self.stock.take(form.passes, secret=True), Verdict.WINNABLE
        async with self.database.transaction() as tx:
            return await self._open(tx, host, form, seed, verdict, previous_code=None)

    async def join(self, player: Caller, code: str, *, rematch: bool = False) -> Race:
        async with self._edit(code) as edit:
            race = edit.race
            if race.cancelled:
                raise race_over(race)
            if seat := race.seat_of(player.id):
                ready = seat.ready or (rematch and race.takes_players)
                edit.race = race.with_seat(player.id, ready=ready, gone=seat.gone and race.over)
            else:
                edit.race = await self._seat(edit, player, rematch)
            edit.race = edit.race.with_a_host()
            self.presence.heard_from(code, player.id)
            await self._start_rematch_if_complete(edit)
        return edit.race

    async def leave(self, player_id: str, code: str) -> Race:
        async with self._edit(code) as edit:
            race, seat = edit.race, edit.race.seat_of(player_id)
            if seat is None or race.cancelled:
                return race
            if seat.progress:
                race = race.with_seat(player_id, gone=True)
                if not seat.progress.end_reason:
                    race = await self.course.resign(edit.tx, race, seat.progress.game_id, edit.now)
            elif not race.over:
                race = replace(race, seats=tuple(kept for kept in race.seats if kept != seat))
            edit.race = race.with_a_host() if race.seats or race.over else _cancel(race, edit.now)
        return edit.race

    async def set_ready(self, player_id: str, code: str, *, ready: bool) -> Race:
        async with self._edit(code) as edit:
            _own_seat(edit.race, player_id)
            if edit.race.over:
                raise race_over(edit.race)
            edit.race = edit.race.with_seat(player_id, ready=ready)
        return edit.race

    async def start(self, player_id: str, code: str) -> Race:
        attendance = await self.presence.read(code)
        async with self._edit(code) as edit:
            race, seat = edit.race, _own_seat(edit.race, player_id)
            if seat.progress and not race.over:
                return race
            if objection := objection_to_start(race, seat, attendance, edit.now):
                raise objection
            if race.start == "together":
                edit.race = await self.course.count_down(edit.tx, race, edit.now)
            else:
                edit.race = await self.course.deal(edit.tx, race, player_id, edit.now)
        return edit.race

    async def close(self, player_id: str, code: str) -> Race:
        async with self._edit(code) as edit:
            race = edit.race
            if race.host_id != player_id:
                raise NotHostError("Only the host can close a race")
            if race.starts_at:
                raise race_over(race) if race.over else RaceStartedError("This race has started")
            if race.in_lobby:
                edit.race = _cancel(race, edit.now)
            elif race.takes_players:
                edit.race = await self.course.close(edit.tx, race, edit.now)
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
            return await self.join(player, known, rematch=True), False
        await self._keep_seats(previous, player.id, taken=set())
        seed = await self.stock.take(previous.passes, secret=True)
        async with self._edit(code) as edit:
            if edit.race.rematch_code == known:
                form = wire.NewRace(
                    passes=previous.passes,
                    start=previous.start,
                    time_limit_s=previous.time_limit_s,
                    max_players=previous.max_players,
                )
                race = await self._open(edit.tx, player, form, seed, Verdict.WINNABLE, code)
                edit.race = replace(edit.race, rematch_code=race.code)
                return race, True
        await self.stock.put(previous.passes, seed, secret=True)  # Someone else was first.
        return await self.rematch(player, code)

    async def meet_deadline(self, code: str) -> None:
        async with self._edit(code) as edit:
            race, now = edit.race, edit.now
            if race.swept_at and now >= race.swept_at:
                await self.store.delete(edit.tx, code)
                return
            await self.store.schedule(edit.tx, race, now)
            if race.in_lobby and now >= race.changed_at + IDLE_LOBBY_LIFE:
                edit.race = _cancel(race, now)
            await self._start_rematch_if_complete(edit)

    @asynccontextmanager
    async def _edit(self, code: str) -> AsyncIterator[_Edit]:
        async with self.database.transaction() as tx:
            before = await self.store.lock(tx, code)
            edit = _Edit(tx, before, self.clock())
            if before.takes_players and before.ends_at and edit.now >= before.ends_at:
                edit.race = await self.course.close(tx, before, edit.now)
            yield edit
            edit.race = await self.store.save(tx, before, edit.race, edit.now)

    async def _open(
        self,
        tx: Transaction,
        host: Caller,
        form: wire.NewRace,
        seed: Seed,
        verdict: Verdict,
        previous_code: str | None,
    ) -> Race:
        now = self.clock()
        race = Race(
            code=self.mint.race_code(),
            passes=form.passes,
            start=form.start,
            seed=seed,
            deck=pack_deck(shuffle(seed)),
            secret=form.seed is None,
            verdict=verdict,
            creator_id=host.id,
            host_id=host.id,
            time_limit_s=form.time_limit_s,
            max_players=form.max_players,
            created_at=now,
            changed_at=now,
            ends_at=now + ANYTIME_LIFE if form.start == "anytime" else None,
            previous_code=previous_code,
            seats=(Seat(host.id, host.name, host.bot, now, ready=previous_code is not None),),
        )
        while not await self.store.insert(tx, race):
            race = replace(race, code=self.mint.race_code())
        return race

    async def _seat(self, edit: _Edit, player: Caller, rematch: bool) -> Race:
        race = edit.race
        # A tap on "rematch" that lands during its countdown is in time: no card has been seen.
        late = rematch and race.status(edit.now) == "countdown"
        if not race.takes_players and not late:
            running = race.starts_at and not race.over
            raise RaceStartedError("This race has started") if running else race_over(race)
        if len(race.seats) >= race.max_players:
            raise RaceFullError(f"All {race.max_players} seats are taken")
        if race.previous_code and edit.now < race.created_at + REMATCH_WAIT:
            previous = await self.store.read(race.previous_code, edit.tx)
            await self._keep_seats(previous, player.id, {seat.player_id for seat in race.seats})
        seat = Seat(player.id, player.name, player.bot, edit.now, ready=rematch)
        race = replace(race, seats=(*race.seats, seat))
        if race.starts_at:
            return await self.course.deal(edit.tx, race, player.id, race.starts_at)
        return race

    async def _keep_seats(self, previous: Race, player_id: str, taken: set[str]) -> None:
        if not previous.seat_of(player_id):
            kept = seats_kept(previous, await self.presence.read(previous.code), self.clock())
            if len(kept | taken) >= previous.max_players:
                raise RaceFullError("The seats that are left are kept for the last race's players")

    async def _start_rematch_if_complete(self, edit: _Edit) -> None:
        race = edit.race
        if not (race.in_lobby and race.previous_code):
            return
        previous = await self.store.read(race.previous_code, edit.tx)
        there, here = (await self.presence.exchange([previous.code, race.code])).values()
        attendance = {one: max(there.get(one, 0), here.get(one, 0)) for one in there | here}
        if starts_itself(race, previous, attendance, edit.now):
            edit.race = await self.course.count_down(edit.tx, race, edit.now)


def _own_seat(race: Race, player_id: str) -> Seat:
    seat = race.seat_of(player_id)
    if seat is None:
        raise ForbiddenError("You have no seat in this race; join it first")
    return seat


def _cancel(race: Race, now: datetime) -> Race:
    return replace(race, cancelled=True, closed_at=now)
