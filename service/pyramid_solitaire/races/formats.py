"""The formats of race: who starts one, how long rivals get, and how the next round comes about.

Nothing here does I/O, and nothing elsewhere tests a format's name. A format's docstring is what the
API's documents say of it.
"""

import math
from collections.abc import Set
from datetime import datetime, timedelta

from pyramid_solitaire.games.game import Game
from pyramid_solitaire.players.presence import Attendance, is_connected
from pyramid_solitaire.races.race import Race
from pyramid_solitaire.wire.errors import NotHostError, RefusalError, RematchWaitingError

_HOST_PATIENCE = timedelta(minutes=2)


class Format:
    """The host starts it, and whoever first asks for the rematch hosts that."""

    name = "single"
    """Stored with each race, so it never changes."""
    countdown = timedelta(seconds=3)
    rematch_wait = timedelta(seconds=15)
    """How long a rematch keeps seats for the last race's players, and holds its start."""
    last_seats_wait: timedelta | None = None
    """How long a rematch that would start itself waits for others who are there."""
    keeps_host = False
    """The host stays from round to round, and any round's code leads to the current one."""
    host_sits_out = False
    """The host needs no seat, so leaving hands nothing over and an empty lobby stays open."""
    guests_take_over = False
    gathering: timedelta | None = None
    """If set, the server seats strangers for so long and then starts it. The host has no powers."""
    why_locked = "The host has locked this race"

    def objection_to_countdown(
        self, race: Race, attendance: Attendance, now: datetime, *, by_host: bool
    ) -> RefusalError | None:
        """Why the host, or else a seated guest, may not start a lobby now."""
        if not by_host and (objection := self.objection_to_guests(race, attendance, now)):
            return objection
        wait_s = (race.created_at + self.rematch_wait - now).total_seconds()
        if race.previous_code and wait_s > 0:
            return RematchWaitingError(
                f"The others have {math.ceil(wait_s)} s left to take their seats"
            )
        return None

    def objection_to_guests(
        self, race: Race, attendance: Attendance, now: datetime
    ) -> RefusalError | None:
        if race.awaits_schedule:
            return NotHostError("Only the host can start before the scheduled time")
        takeover_at = self.takeover_at(race, attendance, now)
        if _host_is_away(race, attendance, now) or (takeover_at and now >= takeover_at):
            return None
        return NotHostError(
            "Only the host can start, until they have done nothing for two minutes and most guests "
            "are ready"
            if self.guests_take_over
            else "Only the host can start, unless they have been away for two minutes"
        )

    def takeover_at(self, race: Race, attendance: Attendance, now: datetime) -> datetime | None:
        if not (self.guests_take_over and race.in_lobby) or race.awaits_schedule:
            return None
        ready = [
            seat.ready
            for seat in race.seats
            if seat.player_id != race.host_id and is_connected(attendance, seat.player_id, now)
        ]
        most_are_ready = 2 * sum(ready) > len(ready)
        return (race.host_acted_at or race.created_at) + _HOST_PATIENCE if most_are_ready else None

    def last_call(self, race: Race, ended: Game) -> timedelta | None:
        """The most that rivals in a `together` race have left once this game has ended."""
        return timedelta(seconds=60) if ended.position.won else None

    def hurries(self, race: Race) -> bool:
        """Whether the games that are still open have to keep moving."""
        return False

    def objection_to_opening(self, previous: Race, opener_id: str) -> RefusalError | None:
        """Why this player may not open the next round."""
        return None

    def next_host(
        self, previous: Race, opener_id: str, attendance: Attendance, now: datetime
    ) -> str:
        return opener_id

    def seats_kept(self, previous: Race, attendance: Attendance, now: datetime) -> set[str]:
        """The previous racers who may still want the rematch, and go before any newcomer."""
        return {
            seat.player_id
            for seat in previous.seats
            if not seat.gone and is_connected(attendance, seat.player_id, now)
        }

    def starts_itself(self, rematch: Race, previous: Race, connected: Set[str]) -> bool:
        """Once all the previous racers who are still connected are seated, and have a rival."""
        present = [
            seat.player_id
            for seat in previous.seats
            if seat.player_id in connected and (not seat.gone or rematch.seat_of(seat.player_id))
        ]
        return len(present) + len(rematch.recordings) > 1 and all(map(rematch.seat_of, present))


class _Evening(Format):
    """What the formats that came after release 1.0 share."""

    last_seats_wait = timedelta(seconds=10)
    keeps_host = True

    def last_call(self, race: Race, ended: Game) -> timedelta | None:
        winner = race.seat_of(ended.player_id)
        playing = (seat for seat in race.seats if seat.progress and not seat.progress.end_reason)
        if winner and all(winner.counts_for(rival) for rival in playing):
            return super().last_call(race, ended)
        return None

    def hurries(self, race: Race) -> bool:
        """Once half the people are done; among bots alone, half of them."""
        if not race.starts_at or race.over:
            return False
        field = [seat for seat in race.seats if seat.is_person] or race.seats
        done = [seat for seat in field if seat.progress and seat.progress.end_reason]
        return 2 * len(done) >= len(field)


class Party(_Evening):
    """For friends. The host stays from round to round, and the guests can start without them."""

    name = "party"
    guests_take_over = True

    def next_host(
        self, previous: Race, opener_id: str, attendance: Attendance, now: datetime
    ) -> str:
        """One who has left, or has missed a round and is away, makes way for the longest seated."""
        seat = previous.seat_of(previous.host_id)
        has_gone = seat.gone if seat else _host_is_away(previous, attendance, now)
        if opener_id == previous.host_id or not (has_gone or previous.cancelled):
            return previous.host_id
        heirs = self.seats_kept(previous, attendance, now).difference(previous.terms.barred)
        return next((one.player_id for one in previous.seats if one.player_id in heirs), opener_id)


class Event(_Evening):
    """For an organiser, who needs no seat. They open each round; they or a schedule start it."""

    name = "event"
    host_sits_out = True

    def objection_to_countdown(
        self, race: Race, attendance: Attendance, now: datetime, *, by_host: bool
    ) -> RefusalError | None:
        return None if by_host else NotHostError("Only the host can start an event")

    def objection_to_opening(self, previous: Race, opener_id: str) -> RefusalError | None:
        if opener_id == previous.host_id:
            return None
        return NotHostError("Only the host can open an event's next round")

    def next_host(
        self, previous: Race, opener_id: str, attendance: Attendance, now: datetime
    ) -> str:
        return previous.host_id

    def starts_itself(self, rematch: Race, previous: Race, connected: Set[str]) -> bool:
        return False


class Quick(_Evening):
    """For strangers. Only `POST /races/quick` makes one, and the server starts it."""

    name = "quick"
    gathering = timedelta(seconds=7)
    keeps_host = False
    why_locked = "The server fills a quick race; ask for one of your own"

    def objection_to_countdown(
        self, race: Race, attendance: Attendance, now: datetime, *, by_host: bool
    ) -> RefusalError | None:
        return NotHostError("A quick race starts by itself")


def _host_is_away(race: Race, attendance: Attendance, now: datetime) -> bool:
    # If Redis has forgotten the host, their absence counts from the race's last change.
    host_seen = attendance.get(race.host_id, race.changed_at.timestamp())
    return host_seen <= (now - _HOST_PATIENCE).timestamp()


SINGLE, QUICK = Format(), Quick()
FORMATS = {each.name: each for each in (SINGLE, Party(), Event(), QUICK)}
