"""Who may start a race, and when a rematch starts by itself."""

import math
from datetime import datetime

from pyramid_solitaire.races.presence import Attendance, is_connected
from pyramid_solitaire.races.race import HOST_PATIENCE, REMATCH_WAIT, Race, Seat
from pyramid_solitaire.wire.errors import (
    NotHostError,
    RaceOverError,
    RefusalError,
    RematchWaitingError,
)


def race_over(race: Race) -> RaceOverError:
    state = "was cancelled" if race.cancelled else "has finished" if race.over else "is closed"
    return RaceOverError(f"This race {state}")


def objection_to_start(
    race: Race, seat: Seat, attendance: Attendance, now: datetime
) -> RefusalError | None:
    """For a seat that has no game yet."""
    if not race.takes_players:
        return race_over(race)
    if race.start == "anytime":
        return None
    # If Redis has forgotten the host, their absence counts from the lobby's last change.
    host_seen = attendance.get(race.host_id, race.changed_at.timestamp())
    if seat.player_id != race.host_id and host_seen > (now - HOST_PATIENCE).timestamp():
        return NotHostError("Only the host can start, unless they have been away for two minutes")
    wait_s = (race.created_at + REMATCH_WAIT - now).total_seconds()
    if race.previous_code and wait_s > 0:
        return RematchWaitingError(
            f"The others have {math.ceil(wait_s)} s left to take their seats"
        )
    return None


def starts_itself(rematch: Race, previous: Race, attendance: Attendance, now: datetime) -> bool:
    """All of the previous racers who are still connected are seated, and they are two at least."""
    present = [
        seat.player_id
        for seat in previous.seats
        if is_connected(attendance, seat.player_id, now)
        and (not seat.gone or rematch.seat_of(seat.player_id))
    ]
    return rematch.in_lobby and len(present) > 1 and all(map(rematch.seat_of, present))


def seats_kept(previous: Race, attendance: Attendance, now: datetime) -> set[str]:
    """The previous racers who may still want the rematch, and go before any newcomer."""
    return {
        seat.player_id
        for seat in previous.seats
        if not seat.gone and is_connected(attendance, seat.player_id, now)
    }
