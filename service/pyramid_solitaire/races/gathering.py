"""When a quick race starts, and against whom. Nothing here does I/O."""

from datetime import datetime, timedelta

from msgspec.structs import replace

from pyramid_solitaire.players.presence import Attendance
from pyramid_solitaire.races import transitions
from pyramid_solitaire.races.race import Race

_UNHEARD_OF = timedelta(minutes=2)
"""How long a seat is kept for one of whom Redis has no news at all."""


def without_absentees(race: Race, attendance: Attendance, now: datetime) -> Race:
    for seat in race.seats:
        until = attendance.get(seat.player_id, (seat.joined_at + _UNHEARD_OF).timestamp())
        if until <= now.timestamp():
            race = transitions.leave(race, seat.player_id, now)
    return race


def start_if_gathered(race: Race, now: datetime, *, complete: bool) -> Race:
    """`complete` says that nobody else is expected."""
    waited = race.countdown_at is None or now >= race.countdown_at
    if not (race.in_lobby and (waited or complete or len(race.seats) >= race.room)):
        return race
    if len(race.seats) + len(race.recordings) == 1:
        if race.seats[0].wants_people:
            return replace(race, countdown_at=None)
        race = race.with_recordings(race.reserves)
    return transitions.count_down(replace(race, reserves=()), now)
