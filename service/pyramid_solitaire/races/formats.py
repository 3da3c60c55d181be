"""The formats of race: who starts one, how long rivals get, and how the next round comes about.

Nothing here does I/O, and nothing elsewhere tests a format's name.
"""

import math
from datetime import datetime, timedelta

from pyramid_solitaire.games.game import Game
from pyramid_solitaire.races.presence import Attendance, is_connected
from pyramid_solitaire.races.race import Race, Seat
from pyramid_solitaire.wire.errors import NotHostError, RefusalError, RematchWaitingError

_HOST_PATIENCE = timedelta(minutes=2)


class Format:
    """The rules of a single race and its rematches. Another format overrides what differs."""

    countdown = timedelta(seconds=3)
    rematch_wait = timedelta(seconds=15)
    """How long a rematch keeps seats for the last race's players, and holds its start."""

    def objection_to_countdown(
        self, race: Race, seat: Seat, attendance: Attendance, now: datetime
    ) -> RefusalError | None:
        """Why this seat's player may not start a lobby now, if there is a reason."""
        # If Redis has forgotten the host, their absence counts from the lobby's last change.
        host_seen = attendance.get(race.host_id, race.changed_at.timestamp())
        if seat.player_id != race.host_id and host_seen > (now - _HOST_PATIENCE).timestamp():
            return NotHostError(
                "Only the host can start, unless they have been away for two minutes"
            )
        wait_s = (race.created_at + self.rematch_wait - now).total_seconds()
        if race.previous_code and wait_s > 0:
            return RematchWaitingError(
                f"The others have {math.ceil(wait_s)} s left to take their seats"
            )
        return None

    def last_call(self, race: Race, ended: Game) -> timedelta | None:
        """The most that rivals in a `together` race have left once this game has ended."""
        return timedelta(seconds=60) if ended.position.won else None

    def seats_kept(self, previous: Race, attendance: Attendance, now: datetime) -> set[str]:
        """The previous racers who may still want the rematch, and go before any newcomer."""
        return {
            seat.player_id
            for seat in previous.seats
            if not seat.gone and is_connected(attendance, seat.player_id, now)
        }

    def starts_itself(
        self, rematch: Race, previous: Race, attendance: Attendance, now: datetime
    ) -> bool:
        """Once all the previous racers who are still connected are seated, two at least."""
        present = [
            seat.player_id
            for seat in previous.seats
            if is_connected(attendance, seat.player_id, now)
            and (not seat.gone or rematch.seat_of(seat.player_id))
        ]
        return len(present) > 1 and all(map(rematch.seat_of, present))


SINGLE = Format()
