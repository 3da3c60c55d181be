"""The changes to a race. Each gives a new `Race` or raises; nothing here does I/O."""

from collections.abc import Set
from datetime import datetime, timedelta

from msgspec.structs import replace

from pyramid_solitaire import wire
from pyramid_solitaire.games.game import Game
from pyramid_solitaire.races.formats import Format
from pyramid_solitaire.races.presence import Attendance
from pyramid_solitaire.races.race import IDLE_LOBBY_LIFE, Race, Seat, race_over
from pyramid_solitaire.rules import Seed, Verdict, shuffle
from pyramid_solitaire.store.packing import pack_deck
from pyramid_solitaire.wire.errors import (
    ForbiddenError,
    NotHostError,
    RaceFullError,
    RaceStartedError,
    RefusalError,
)

_ANYTIME_LIFE = timedelta(days=7)


def opened(
    code: str,
    format: Format,
    host: wire.Player,
    form: wire.NewRace,
    seed: Seed,
    verdict: Verdict,
    now: datetime,
) -> Race:
    return Race(
        code=code,
        format=format,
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
        ends_at=now + _ANYTIME_LIFE if form.start == "anytime" else None,
        seats=(Seat(host.id, host.name, host.bot, now),),
    )


def rematch_of(previous: Race, code: str, host: wire.Player, seed: Seed, now: datetime) -> Race:
    """The same settings, on a secret seed that can be won."""
    form = wire.NewRace(
        passes=previous.passes,
        start=previous.start,
        time_limit_s=previous.time_limit_s,
        max_players=previous.max_players,
    )
    race = opened(code, previous.format, host, form, seed, Verdict.WINNABLE, now)
    return replace(race, previous_code=previous.code).with_seat(host.id, ready=True)


def join(
    race: Race, player: wire.Player, kept: Set[str], now: datetime, *, rematch: bool = False
) -> Race:
    """`kept` are the players who go before this one."""
    if race.cancelled:
        raise race_over(race)
    if seat := race.seat_of(player.id):
        ready = seat.ready or (rematch and race.takes_players)
        return _with_a_host(race.with_seat(player.id, ready=ready, gone=seat.gone and race.over))
    # A tap on "rematch" that lands during its countdown is in time: no card has been seen.
    if not race.takes_players and not (rematch and race.status(now) == "countdown"):
        raise _too_late(race)
    if len(race.seats) >= race.max_players:
        raise RaceFullError(f"All {race.max_players} seats are taken")
    refuse_if_kept(kept | {seat.player_id for seat in race.seats}, race.max_players)
    seat = Seat(player.id, player.name, player.bot, now, ready=rematch, deal_at=race.starts_at)
    return _with_a_host(replace(race, seats=(*race.seats, seat)))


def refuse_if_kept(spoken_for: Set[str], max_players: int) -> None:
    if len(spoken_for) >= max_players:
        raise RaceFullError("The seats that are left are kept for the last race's players")


def leave(race: Race, player_id: str, now: datetime) -> Race:
    """A player who has a game keeps their result, so that game has to be ended first."""
    seat = race.seat_of(player_id)
    if seat and seat.progress:
        return _with_a_host(race.with_seat(player_id, gone=True))
    if seat is None or race.over:
        return race
    race = replace(race, seats=tuple(other for other in race.seats if other is not seat))
    return _with_a_host(race) if race.seats else _cancel(race, now)


def set_ready(race: Race, player_id: str, *, ready: bool) -> Race:
    _own_seat(race, player_id)
    if race.over:
        raise race_over(race)
    return race.with_seat(player_id, ready=ready)


def start(race: Race, player_id: str, attendance: Attendance, now: datetime) -> Race:
    seat = _own_seat(race, player_id)
    if seat.progress and not race.over:
        return race
    if objection := objection_to_start(race, seat, attendance, now):
        raise objection
    return count_down(race, now) if race.in_lobby else race.with_seat(player_id, deal_at=now)


def objection_to_start(
    race: Race, seat: Seat, attendance: Attendance, now: datetime
) -> RefusalError | None:
    """For a seat that has no game yet."""
    if race.in_lobby:
        return race.format.objection_to_countdown(race, seat, attendance, now)
    return None if race.takes_players else race_over(race)


def count_down(race: Race, now: datetime) -> Race:
    starts_at = now + race.format.countdown
    seats = tuple(replace(seat, deal_at=starts_at) for seat in race.seats)
    return replace(race, starts_at=starts_at, ends_at=starts_at + race.time_limit, seats=seats)


def close(race: Race, player_id: str, now: datetime) -> Race:
    if race.host_id != player_id:
        raise NotHostError("Only the host can close a race")
    if race.starts_at:
        raise _too_late(race)
    if race.in_lobby:
        return _cancel(race, now)
    return _close(race, now) if race.takes_players else race


def close_if_due(race: Race, now: datetime) -> Race:
    return (
        _close(race, now) if race.takes_players and race.ends_at and now >= race.ends_at else race
    )


def cancel_if_idle(race: Race, now: datetime) -> Race:
    idle = race.in_lobby and now >= race.changed_at + IDLE_LOBBY_LIFE
    return _cancel(race, now) if idle else race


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


def _cancel(race: Race, now: datetime) -> Race:
    return replace(race, cancelled=True, closed_at=now)


def _with_a_host(race: Race) -> Race:
    """A host who has left hands over to the longest seated, once there is anyone."""
    staying = [seat.player_id for seat in race.seats if not seat.gone]
    if race.over or not staying or race.host_id in staying:
        return race
    return replace(race, host_id=staying[0])


def _own_seat(race: Race, player_id: str) -> Seat:
    seat = race.seat_of(player_id)
    if seat is None:
        raise ForbiddenError("You have no seat in this race; join it first")
    return seat


def _too_late(race: Race) -> RefusalError:
    running = race.starts_at and not race.over
    return RaceStartedError("This race has started") if running else race_over(race)
