"""How a race, with its room, series, entries and recordings, maps to rows and back."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, TypeAlias

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from pyramid_solitaire.games.packing import last_entry_ms
from pyramid_solitaire.infra.postgres.reads import Query
from pyramid_solitaire.infra.postgres.schema import races
from pyramid_solitaire.leaderboards.stats.racing import Experience, experience_of
from pyramid_solitaire.races.model.deal import Deal
from pyramid_solitaire.races.model.entry import Entry, Progress
from pyramid_solitaire.races.model.formats import FORMATS
from pyramid_solitaire.races.model.race import Race
from pyramid_solitaire.races.model.recording import Recording
from pyramid_solitaire.races.model.room import RaceSettings, Room, Title
from pyramid_solitaire.races.model.series import Series
from pyramid_solitaire.rules import Passes, Verdict

Values: TypeAlias = dict[str, object]

_RACE = tuple(name for name in Race.__struct_fields__ if name in races.c)
_DEAL = Deal.__struct_fields__
_ENTRY_STATE = (
    "joined_at",
    "ready",
    "has_left",
    "rating_change",
    "raced_as_bot",
    "unrated_reason",
    "wants_people",
)
_ROOM = ("room_code", "format", "club_id", "current_code", "barred", "room_state", "title_withheld")
_EXPERIENCE_AT = 3 + len(_ENTRY_STATE)
_PROGRESS_AT = _EXPERIENCE_AT + len(Experience.__struct_fields__)


class _RoomState(Struct):
    """The part of a room that a past race keeps as it was, in `races.past_room`."""

    host_id: str
    title: str | None
    title_author_id: str | None
    title_locked: bool
    settings: RaceSettings


_decode_room_state = msgspec.json.Decoder(_RoomState).decode
_ROOM_STATE_NOW = ", ".join(f"'{name}', room.{name}" for name in _RoomState.__struct_fields__)

# Each `LIMIT 1` keeps the planner to index look-ups, whatever size a table had when it planned.
_ENTRIES = f"""
    SELECT ROW(
        player_id, name, bot, {", ".join(_ENTRY_STATE)}, experience.*, game.*
    )
    FROM entries
    CROSS JOIN LATERAL (SELECT name, bot FROM players WHERE id = player_id LIMIT 1) AS player
    CROSS JOIN LATERAL ({experience_of("entries.player_id")}) AS experience
    LEFT JOIN LATERAL (
        SELECT id, version, cleared, moves, elapsed_ms, end_reason, finished_at, revealed,
            substr(log, length(log) - 4)
        FROM games WHERE race_code = entries.race_code AND player_id = entries.player_id LIMIT 1
    ) AS game ON true
    WHERE race_code = races.code ORDER BY joined_at, player_id
"""
TITLE_IS_WITHHELD = """(
    SELECT banned OR deleted FROM players WHERE id = CASE
        WHEN past_room IS NULL THEN title_author_id ELSE past_room ->> 'title_author_id'
    END
)"""
_RECORDINGS = """
    SELECT ROW(
        reserve, id, game_id, coalesce(name, (SELECT name FROM players WHERE id = ghost_of)),
        level, ghost_of, log, end_reason, end_ms
    )
    FROM recordings WHERE race_code = races.code ORDER BY place
"""


def select_races(condition: str, *, also: str = "NULL") -> Query:
    """One row for each race that meets the SQL `condition`. `race_from` reads it.

    `also` is SQL for a last column, which is the caller's to read.
    """
    return Query(f"""
        SELECT {", ".join(f"races.{name}" for name in (*_RACE, *_DEAL))},
            races.room_code, format, club_id, current_code, barred,
            CAST(coalesce(past_room, jsonb_build_object({_ROOM_STATE_NOW})) AS text),
            {TITLE_IS_WITHHELD},
            series_code, race_codes, closed, ARRAY({_ENTRIES}), ARRAY({_RECORDINGS}), {also}
        FROM races,
            LATERAL (
                SELECT *, CAST(xmin AS text) AS written_by FROM rooms
                WHERE code = races.room_code LIMIT 1
            ) AS room,
            LATERAL (
                SELECT race_codes, closed FROM series WHERE code = races.series_code LIMIT 1
            ) AS its_series
        WHERE {condition}
    """)


def race_from(row: Sequence[Any]) -> Race:
    seed, deck, passes, secret, verdict, difficulty, *rest = row[len(_RACE) :]
    series_code, race_codes, closed, entries, recordings, _ = rest[len(_ROOM) :]
    race = Race(
        **dict(zip(_RACE, row, strict=False)),
        deal=Deal(seed, deck, Passes(passes), secret, Verdict(verdict), difficulty),
        room=_room_from(*rest[: len(_ROOM)]),
        series=Series(series_code, tuple(race_codes), closed),
        entries=tuple(map(_entry_from, entries)),
        recordings=tuple(Recording(*fields) for reserve, *fields in recordings if not reserve),
        reserves=tuple(Recording(*fields) for reserve, *fields in recordings if reserve),
    )
    return race.with_bars(race.room.barred) if race.room.barred else race


def race_row(race: Race, now: datetime) -> Values:
    return {
        **{name: getattr(race, name) for name in _RACE},
        **asdict(race.deal),
        "room_code": race.room.code,
        "series_code": race.series.code,
        "past_room": None if race.is_current else _room_state(race.room),
        # These follow from the rest, and are stored for their indexes.
        "due_at": race.due_at(now),
        "listed": race.settings.listed,
        "quick_lobby": race.is_quick_lobby,
        "unseated_host_id": race.unseated_host_id,
    }


def room_row(room: Room) -> Values:
    return {
        "code": room.code,
        "format": room.format.name,
        "club_id": room.club_id,
        "current_code": room.current_code,
        "barred": room.barred,
        **_room_state(room),
    }


def series_row(race: Race) -> Values:
    return asdict(race.series) | {"room_code": race.room.code}


def entry_row(race: Race, entry: Entry, winner: Entry | None = None) -> Values:
    row = {name: getattr(entry, name) for name in ("player_id", *_ENTRY_STATE)}
    if race.finished_at:
        row["race_finished_at"], row["race_passes"] = race.finished_at, race.deal.passes
        row["finishing_order"] = entry.progress and entry.progress.order[0]
        row["won_race"] = bool(winner and winner.player_id == entry.player_id)
    return row | {"race_code": race.code}


def recording_rows(race: Race) -> list[Values]:
    return [
        asdict(each)
        | {"race_code": race.code, "place": place, "reserve": place >= len(race.recordings)}
        | {"name": None if each.ghost_of else each.name}  # A ghost goes by its player's name.
        for place, each in enumerate((*race.recordings, *race.reserves))
    ]


def _room_state(room: Room) -> Values:
    return {
        "host_id": room.host_id,
        "title": room.title and room.title.text,
        "title_author_id": room.title and room.title.author_id,
        "title_locked": room.title_locked,
        "settings": asdict(room.settings),
    }


def _room_from(
    code: str,
    format: str,
    club_id: str | None,
    current_code: str,
    barred: list[str],
    stored: str,
    title_withheld: bool | None,
) -> Room:
    state = _decode_room_state(stored)
    title = None
    if state.title and state.title_author_id:
        title = Title(state.title, state.title_author_id, bool(title_withheld))
    return Room(
        code=code,
        format=FORMATS[format],
        club_id=club_id,
        current_code=current_code,
        barred=tuple(barred),
        host_id=state.host_id,
        title=title,
        title_locked=state.title_locked,
        settings=state.settings,
    )


def _entry_from(fields: Sequence[Any]) -> Entry:
    *game, log_end = fields[_PROGRESS_AT:]
    return Entry(  # type: ignore[misc]
        *fields[:_EXPERIENCE_AT],
        experience=Experience(*fields[_EXPERIENCE_AT:_PROGRESS_AT]),
        progress=Progress(*game, last_entry_ms(log_end)) if game[0] else None,  # type: ignore[call-arg]
    )
