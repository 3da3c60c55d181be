"""How long a running `together` race waits for the racers who are still playing.

Three things end it before the time limit: a last call after a win, the host closing it, and nobody
moving. Only the first two can cut off a racer who keeps moving, and both give warning.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from msgspec.structs import replace

from pyramid_solitaire.games.game import Game
from pyramid_solitaire.races.model.attendance import Attendance, is_connected
from pyramid_solitaire.races.model.race import IDLE_LIMIT, Race

DISCONNECTED_IDLE_LIMIT = timedelta(minutes=2)
CLOSE_WARNING = timedelta(seconds=15)


def after_ending(race: Race, ended: Game, now: datetime) -> Race:
    """Starts the idle limit, and after a win the last call, unless only a bot would be waiting.

    A held game hurries people no more than a bot's does.
    """
    racer = race.entry(ended.player_id)
    if not (racer and race.starts_at):
        return race
    people_are_playing = any(each.is_person and each.has_open_game for each in race.entries)
    rivals_must_hurry = (racer.is_person and not ended.held) or not people_are_playing
    if rivals_must_hurry and not race.idle_from:
        race = replace(race, idle_from=max(now, race.starts_at))
    has_last_call = rivals_must_hurry or race.format.bots_start_last_call
    if ended.position.won and has_last_call and race.settings.last_call_s:
        return _ending_by(race, now + timedelta(seconds=race.settings.last_call_s))
    return race


def close_with_warning(race: Race, now: datetime) -> Race:
    assert race.starts_at
    if race.closed_at:
        return race
    return _ending_by(replace(race, closed_at=now), max(now, race.starts_at) + CLOSE_WARNING)


def idle_limit(race: Race, attendance: Attendance, now: datetime) -> timedelta | None:
    """None until someone is waiting. A long wait, once begun, lasts until the next move."""
    if not (since := race.quiet_since):
        return None
    is_cut_off = (
        entry.has_open_game and entry.moved and not is_connected(attendance, entry.player_id, now)
        for entry in race.entries
    )
    # Or a racer who reconnects late in the wait would end the race before their moves arrive.
    waits_long = race.long_wait_from == since or any(is_cut_off)
    return DISCONNECTED_IDLE_LIMIT if waits_long else IDLE_LIMIT


def idle_ends_at(race: Race, attendance: Attendance, now: datetime) -> datetime | None:
    since, limit = race.quiet_since, idle_limit(race, attendance, now)
    return since + limit if since and limit else None


def check_idleness(race: Race, attendance: Attendance, now: datetime) -> Race:
    """Brings `ends_at` forward to the idle limit, once that has run out."""
    ends_at = idle_ends_at(race, attendance, now)
    if ends_at and now >= ends_at:
        return _ending_by(race, ends_at)
    if idle_limit(race, attendance, now) == DISCONNECTED_IDLE_LIMIT:
        return replace(race, long_wait_from=race.quiet_since)
    return race


def time_lost(
    race: Race, outages: Iterable[tuple[datetime, datetime]], start: datetime, deadline: datetime
) -> timedelta:
    """How far outages put off a deadline that has run since `start`. Takes them oldest first."""
    start, lost = max(start, race.outages_counted_to or start), timedelta()
    for began_at, ended_at in outages:
        if ended_at > start and began_at < deadline + lost:
            lost += ended_at - max(began_at, start)
    return lost


def after_outages(race: Race, outages: Sequence[tuple[datetime, datetime]]) -> Race:
    """The race's own deadlines stand still during outages. `time_lost` does it for its games."""
    if race.starts_at and race.ends_at:
        lost = time_lost(race, outages, race.starts_at, race.ends_at)
        since = race.quiet_since
        idle_from = since and since + time_lost(race, outages, since, race.ends_at)
        race = replace(
            race,
            ends_at=race.ends_at + lost,
            idle_from=idle_from,
            long_wait_from=idle_from if race.long_wait_from == since else None,
        )
    return replace(race, outages_counted_to=outages[-1][1])


def _ending_by(race: Race, at: datetime) -> Race:
    return replace(race, ends_at=min(race.ends_at or at, at))
