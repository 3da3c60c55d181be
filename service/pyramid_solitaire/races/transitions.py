"""The changes that racers and time make to a race. Each gives a new `Race` or raises.

Nothing here does I/O. `opening.py` makes races in this way, and `hosting.py` has the host's tools.
"""

from collections.abc import Set
from datetime import datetime

from msgspec.structs import replace

from pyramid_solitaire.games.game import Game
from pyramid_solitaire.players.presence import Attendance
from pyramid_solitaire.races.race import IDLE_LOBBY_LIFE, Race, Seat, race_over, too_late
from pyramid_solitaire.wire.errors import (
    BarredError,
    ForbiddenError,
    NotAllowedError,
    NotHostError,
    RaceFullError,
    RaceLockedError,
    RefusalError,
)
from pyramid_solitaire.wire.games import MAX_LOG_ENTRIES


def join(
    race: Race,
    seat: Seat,
    kept: Set[str],
    now: datetime,
    *,
    rematch: bool = False,
    regular: bool = False,
) -> Race:
    """`kept` are the players who go before this one. A `regular` has had a seat in the series."""
    if race.cancelled:
        raise race_over(race)
    deserted = all(each.gone for each in race.seats)
    if own := race.seat_of(seat.player_id):
        ready = own.ready or (rematch and race.takes_players)
        race = race.with_seat(seat.player_id, ready=ready, gone=own.gone and race.over)
    else:
        refuse_if_unwelcome(race, seat, regular=regular)
        # A tap on "rematch" that lands during its countdown is in time: no card has been seen.
        if not race.takes_players and not (rematch and race.status(now) == "countdown"):
            raise too_late(race)
        if len(race.seats) >= race.room:
            raise RaceFullError(f"All {race.max_players} seats are taken")
        refuse_if_kept(kept | {each.player_id for each in race.seats}, race.room)
        seat = replace(seat, joined_at=now, ready=rematch, deal_at=race.starts_at)
        race = replace(race, seats=(*race.seats, seat))
    if deserted and not (race.over or race.format.host_sits_out):
        race = hand_over(race)
    return noting_action(race, seat.player_id, now)


def refuse_if_unwelcome(race: Race, seat: Seat, *, regular: bool) -> None:
    if seat.player_id == race.host_id:
        return
    if seat.player_id in race.terms.barred:
        raise BarredError("The host has removed you from this race")
    if seat.bot and not race.terms.allow_bots:
        raise ForbiddenError("This race takes no bots")
    if race.terms.locked and not regular:
        raise RaceLockedError(race.format.why_locked)


def refuse_if_kept(spoken_for: Set[str], room: int) -> None:
    if len(spoken_for) >= room:
        raise RaceFullError("The seats that are left are kept for the last race's players")


def leave(race: Race, player_id: str, now: datetime) -> Race:
    """A player who has a game keeps their result, so that game has to be ended first."""
    seat = race.seat_of(player_id)
    if seat and seat.progress:
        race = race.with_seat(player_id, gone=True)
    elif seat and not race.over:
        race = without_seat(race, seat, now)
    handing_over = player_id == race.host_id and not race.format.host_sits_out
    return hand_over(race) if handing_over else race


def without_seat(race: Race, seat: Seat, now: datetime) -> Race:
    """The race's version counts its games', so it gains the most that this seat's can have."""
    race = replace(
        race,
        seats=tuple(other for other in race.seats if other.player_id != seat.player_id),
        revision=race.revision + (MAX_LOG_ENTRIES + 1 if seat.progress else 0),
    )
    if not (race.seats or race.format.host_sits_out):
        return cancel(race, now)
    return _finish(race, now) if race.is_played_out else race


def hand_over(race: Race) -> Race:
    """From a host who has left to the longest seated, once there is anyone."""
    staying = [
        seat.player_id
        for seat in race.seats
        if not seat.gone and seat.player_id not in race.terms.barred
    ]
    if race.host_id in staying or not staying:
        return race
    # Where the host stays for the next round, it still matters who that is after the finish.
    return race if race.over and not race.format.keeps_host else replace(race, host_id=staying[0])


def noting_action(race: Race, player_id: str, now: datetime) -> Race:
    """Whatever the host does in a lobby puts its takeover off."""
    if race.format.guests_take_over and race.in_lobby and player_id == race.host_id:
        return replace(race, host_acted_at=now)
    return race


def set_ready(race: Race, player_id: str, now: datetime, *, ready: bool) -> Race:
    own_seat(race, player_id)
    if race.over:
        raise race_over(race)
    return noting_action(race.with_seat(player_id, ready=ready), player_id, now)


def start(race: Race, player_id: str, attendance: Attendance, now: datetime) -> Race:
    if player_id == race.unseated_host_id and race.start == "together":
        started = race.starts_at is not None
    else:
        started = own_seat(race, player_id).progress is not None
    if started and not race.over:
        return race
    if objection := objection_to_start(race, attendance, now, by_host=player_id == race.host_id):
        raise objection
    return count_down(race, now) if race.in_lobby else race.with_seat(player_id, deal_at=now)


def objection_to_start(
    race: Race, attendance: Attendance, now: datetime, *, by_host: bool
) -> RefusalError | None:
    """For the host, or for a seated guest, who has no game yet."""
    if not race.in_lobby:
        return None if race.takes_players else race_over(race)
    if not race.seats:
        return NotAllowedError("Nobody has a seat yet")
    return race.format.objection_to_countdown(race, attendance, now, by_host=by_host)


def count_down(race: Race, now: datetime) -> Race:
    starts_at = now + race.format.countdown
    return replace(
        race,
        starts_at=starts_at,
        ends_at=starts_at + race.time_limit,
        countdown_at=None,
        seats=tuple(replace(seat, deal_at=starts_at) for seat in race.seats),
    )


def start_as_scheduled(race: Race, there: Set[str], now: datetime) -> Race:
    """With those who are `there`. If nobody is, it becomes a lobby like any other."""
    seats = tuple(seat for seat in race.seats if seat.player_id in there)
    if not seats:
        return replace(race, countdown_at=None, changed_at=now)
    race = replace(race, seats=seats)
    return count_down(race if race.format.keeps_host else hand_over(race), now)


def refuse_unless_host(race: Race, player_id: str, doing: str) -> None:
    if race.format.gathering:
        raise NotHostError(f"The server runs a quick race, so nobody can {doing}")
    if race.host_id != player_id:
        raise NotHostError(f"Only the host can {doing}")


def close(race: Race, player_id: str, now: datetime) -> Race:
    refuse_unless_host(race, player_id, "close a race")
    if race.starts_at:
        raise too_late(race)
    if race.in_lobby:
        return cancel(race, now)
    return _close(race, now) if race.takes_players else race


def close_if_due(race: Race, now: datetime) -> Race:
    return (
        _close(race, now) if race.takes_players and race.ends_at and now >= race.ends_at else race
    )


def cancel_if_idle(race: Race, now: datetime) -> Race:
    idle = race.in_lobby and not race.countdown_at and now >= race.changed_at + IDLE_LOBBY_LIFE
    return cancel(race, now) if idle else race


def finish_if_played_out(race: Race, now: datetime) -> Race:
    """For one whose last game ended while the operator had it cancelled."""
    return _finish(race, now) if race.is_played_out else race


def end_game(race: Race, ended: Game, now: datetime) -> Race:
    race = race.with_game(ended)
    if race.is_played_out:
        return _finish(race, now)
    if race.starts_at and race.ends_at and (left := race.format.last_call(race, ended)):
        return replace(race, ends_at=min(race.ends_at, now + left))
    return race


def _close(race: Race, now: datetime) -> Race:
    race = replace(race, closed_at=now)
    return _finish(race, now) if race.is_played_out else race


def _finish(race: Race, now: datetime) -> Race:
    closed_at = race.closed_at or (now if race.start == "anytime" else None)
    return replace(race, finished_at=now, closed_at=closed_at)


def cancel(race: Race, now: datetime) -> Race:
    return replace(race, cancelled=True, closed_at=now, countdown_at=None)


def own_seat(race: Race, player_id: str) -> Seat:
    seat = race.seat_of(player_id)
    if seat is None:
        raise ForbiddenError("You have no seat in this race; join it first")
    return seat
