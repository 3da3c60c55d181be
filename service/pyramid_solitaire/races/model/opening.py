"""New races: the first of a room, and the round that follows another."""

from collections.abc import Set
from datetime import datetime, timedelta
from typing import Literal

from msgspec.structs import replace

from pyramid_solitaire import wire
from pyramid_solitaire.races.model import joining, starting
from pyramid_solitaire.races.model.attendance import Attendance, is_connected
from pyramid_solitaire.races.model.deal import PreparedDeal
from pyramid_solitaire.races.model.entry import Entry
from pyramid_solitaire.races.model.formats import Format
from pyramid_solitaire.races.model.forms import scheduled_time
from pyramid_solitaire.races.model.race import Race
from pyramid_solitaire.races.model.refusals import race_over, require_host, require_over
from pyramid_solitaire.races.model.room import RaceSettings, Room, Title
from pyramid_solitaire.races.model.series import Series
from pyramid_solitaire.wire.errors import NotHostError, RaceOverError

_ANYTIME_LIFE = timedelta(days=7)
_QUICK_MATCH_WAIT = timedelta(seconds=7)
_QUICK_REMATCH_WAIT = timedelta(seconds=30)
"""Time to read the result. It ends sooner once nobody who is connected is missing."""


def open_room(
    code: str, format: Format, host: Entry, form: wire.NewRace, deal: PreparedDeal, now: datetime
) -> Race:
    settings = {name: getattr(form, name) for name in RaceSettings.__struct_fields__}
    if form.last_call_s is None:
        settings["last_call_s"] = format.last_call_s
    if form.rated is None:
        settings["rated"] = not form.club_id
    room = Room(
        code=code,
        format=format,
        club_id=form.club_id,
        current_code=code,
        host_id=host.player_id,
        title=Title(form.title, host.player_id) if form.title else None,
        settings=RaceSettings(**settings),
    )
    race = _new_race(room, form.start, host, deal, now, seated=form.seated)
    if format.is_matchmade:
        return replace(race, countdown_at=now + _QUICK_MATCH_WAIT, among_strangers=True)
    if at := scheduled_time(form):
        return replace(race, scheduled_for=at, countdown_at=at)
    return race


def rematch_leads_to_current(race: Race, following: Race | None) -> bool:
    """Whether "rematch" on this race means the room's current race, and not its own follow-up."""
    has_own = following and not following.cancelled and not race.format.keeps_host
    return not (race.is_current or has_own)


def check_next(previous: Race, player_id: str) -> None:
    """Refuses the host's "next", which only ever continues a series."""
    require_host(previous, player_id, "start the next round")
    require_over(previous)
    if previous.cancelled and not previous.is_current:
        raise race_over(previous)
    if previous.is_last_round or not previous.is_current:
        raise RaceOverError("This series has finished; `rematch` starts a new one")


def check_opener(
    previous: Race,
    opener: Entry,
    attendance: Attendance,
    now: datetime,
    *,
    is_regular: bool,
    reaches_host: bool,
) -> None:
    """Refuses a player who may not open the round after `previous`."""
    joining.require_welcome(previous, opener, is_regular=is_regular)
    if previous.format.has_organiser and opener.player_id != previous.host_id:
        raise NotHostError("Only the host can open an event's next round")
    if not reaches_host:  # The round would be the host's, and its events would pester them.
        raise NotHostError("Someone else has to open this room's next round")
    if not (previous.format.has_organiser and previous.unseated_host_id):
        kept_for = joining.seats_kept(previous, opener.player_id, attendance, now)
        capacity = previous.settings.max_players - len(previous.rival_levels)
        joining.require_unkept_seat(kept_for, capacity)


def next_host(
    previous: Race, opener_id: str, eligible: Set[str], attendance: Attendance, now: datetime
) -> str:
    """`eligible` are the last race's players who are neither banned nor out of its club."""
    host_id = previous.host_id if previous.format.keeps_host else opener_id
    if previous.format.next_host == "same_unless_gone" and opener_id != host_id:
        own = previous.entry(host_id)
        has_gone = own.has_left if own else starting.host_is_away(previous, attendance, now)
        if has_gone or previous.cancelled:
            heirs = (each for each in previous.staying_ids if is_connected(attendance, each, now))
            host_id = next(heirs, opener_id)
    return host_id if host_id in eligible else opener_id


def next_round(
    code: str,
    previous: Race,
    opener: Entry,
    host_id: str,
    deal: PreparedDeal,
    now: datetime,
    *,
    asked_on: Race,
) -> Race:
    """Another deal in the same room. After a last or a cancelled round, it begins a new series.

    `asked_on` is the race whose code the opener gave, which may be an older or a cancelled one.
    """
    own = previous.entry(opener.player_id)
    sits_out = previous.format.has_organiser and not (own and not own.has_left)
    room = replace(previous.room, current_code=code, host_id=host_id)
    opener = replace(opener, ready=True)
    race = _new_race(room, previous.start, opener, deal, now, seated=not sits_out)
    race = replace(
        race,
        previous_code=previous.code,
        among_strangers=previous.among_strangers,
        countdown_at=now + _QUICK_REMATCH_WAIT if room.format.is_matchmade else None,
    )
    starts_afresh = asked_on.cancelled and not previous.format.keeps_host
    if previous.cancelled or previous.is_last_round or starts_afresh:
        return race
    return replace(race, series=previous.series.with_round(code), round=previous.round + 1)


def followed_by(previous: Race, race: Race) -> Race:
    return replace(previous.in_step_with(race), rematch_code=race.code)


def told_of_next_round(previous: Race) -> list[str]:
    """Everyone who gets the race's events, less the barred and the guests who have left."""
    left = {entry.player_id for entry in previous.entries if entry.has_left} - {previous.host_id}
    return [each for each in previous.audience if each not in {*left, *previous.room.barred}]


def carry_over(race: Race, previous: Race, present: Set[str], now: datetime) -> Race:
    """Seats the last round's racers who are present, as far as there is room."""
    # Entries that were made in one instant are read back in the order of their ids.
    at = max([now, *(entry.joined_at + timedelta(milliseconds=1) for entry in race.entries)])
    coming = [
        Entry(old.player_id, old.name, old.bot, at, ready=True, experience=old.experience)
        for old in previous.entries
        if old.player_id in present and not old.has_left and not race.entry(old.player_id)
        if old.player_id not in race.room.barred and (race.settings.allow_bots or not old.bot)
    ]
    seated = sorted(coming[: race.capacity - len(race.entries)], key=lambda entry: entry.player_id)
    return replace(race, entries=(*race.entries, *seated))


def start_next(race: Race, previous: Race, present: Set[str], now: datetime) -> Race:
    """The host's "next". If nobody is present, the race stays a lobby."""
    race = carry_over(race, previous, present, now)
    return starting.count_down(race, now) if race.in_lobby and race.entries else race


def _new_race(
    room: Room,
    start: Literal["together", "anytime"],
    opener: Entry,
    prepared: PreparedDeal,
    now: datetime,
    *,
    seated: bool,
) -> Race:
    code = room.current_code
    return Race(
        code=code,
        room=room,
        series=Series(code, (code,)),
        deal=prepared.deal,
        seed_author_id=opener.player_id,
        start=start,
        created_at=now,
        changed_at=now,
        ends_at=now + _ANYTIME_LIFE if start == "anytime" else None,
        entries=(replace(opener, joined_at=now),) if seated else (),
        recordings=prepared.recordings,
        reserves=prepared.reserves,
    )
