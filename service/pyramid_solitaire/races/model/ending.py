"""How a race ends: with its last game, or by being closed or cancelled."""

from datetime import datetime

from msgspec.structs import replace

from pyramid_solitaire.games.game import Game
from pyramid_solitaire.races.model import waiting
from pyramid_solitaire.races.model.race import IDLE_LOBBY_LIFE, Race
from pyramid_solitaire.wire.errors import RaceOverError


def end_game(race: Race, ended: Game, now: datetime) -> Race:
    race = race.with_game(ended)
    if ended.held:
        race = race.with_entry(ended.player_id, unrated_reason="held")
    if race.is_played_out:
        return finish_if_played_out(race, now)
    return waiting.after_ending(race, ended, now)


def finish_if_played_out(race: Race, now: datetime) -> Race:
    if not race.is_played_out:
        return race
    closed_at = race.closed_at or (now if race.start == "anytime" else None)
    return replace(race, finished_at=now, closed_at=closed_at)


def close(race: Race, now: datetime) -> Race:
    """Cancels a lobby. An `anytime` race takes nobody else, and finishes with its open games."""
    if race.in_lobby:
        return cancel(race, now)
    return finish_if_played_out(replace(race, closed_at=now), now) if race.takes_players else race


def close_if_due(race: Race, now: datetime) -> Race:
    is_due = race.takes_players and race.ends_at and now >= race.ends_at
    return close(race, now) if is_due else race


def cancel_if_idle(race: Race, now: datetime) -> Race:
    idle = race.in_lobby and not race.countdown_at and now >= race.changed_at + IDLE_LOBBY_LIFE
    return cancel(race, now) if idle else race


def cancel(race: Race, now: datetime) -> Race:
    """A cancelled race is no round, so its room goes back to the race before it."""
    # In migrated data, even a room's first race can follow a race, which is in another room.
    if race.previous_code and race.code != race.room.code:
        race = race.with_room(current_code=race.previous_code)
    series = race.series.without_round(race.code)
    return replace(race, cancelled=True, closed_at=now, countdown_at=None, series=series)


def undo_cancel(race: Race, closed_at: datetime | None, now: datetime) -> Race:
    """For the operator. `closed_at` is as it was before the race was cancelled."""
    if race.rematch_code or race.room.current_code not in (race.code, race.previous_code):
        raise RaceOverError("Its players have opened another race in its place")
    if race.is_revealed and race.start == "anytime":  # Nobody else may play a known deal.
        closed_at = closed_at or now
    on_schedule = race.scheduled_for and race.scheduled_for > now and not race.starts_at
    return replace(
        race.with_room(current_code=race.code),
        cancelled=False,
        closed_at=closed_at,
        countdown_at=race.scheduled_for if on_schedule else None,
        series=race.series.with_round(race.code),
    )
