"""Reads, locks and writes whole races. Every change is announced once it is committed."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from datetime import datetime
from functools import partial

from msgspec.structs import replace
from sqlalchemy import delete, exists, text

from pyramid_solitaire.infra.postgres.batcher import Batcher
from pyramid_solitaire.infra.postgres.clauses import matches
from pyramid_solitaire.infra.postgres.database import Database, Transaction
from pyramid_solitaire.infra.postgres.reads import Query, Read, Rows, StaleReadError
from pyramid_solitaire.infra.postgres.schema import entries, games, races, recordings, rooms, series
from pyramid_solitaire.infra.postgres.writes import deleting, inserting, updating, upserting
from pyramid_solitaire.infra.redis.feed import LocalFeed, RaceChanged
from pyramid_solitaire.players.locks import LockedPlayers, lock_query, locked_players
from pyramid_solitaire.races.codes import no_such_race
from pyramid_solitaire.races.model.race import Race
from pyramid_solitaire.races.model.scoring import winner
from pyramid_solitaire.races.storage.rows import (
    TITLE_IS_WITHHELD,
    entry_row,
    race_from,
    race_row,
    recording_rows,
    room_row,
    select_races,
    series_row,
)

_RACES_PER_READ = 10
"""Races of a hundred entries each take the worker several milliseconds for this many."""

_READ = select_races("races.code = ANY(:codes)")
# A race is locked together with its room, so changes anywhere in one room take turns.
_LOCK = """
    SELECT revision, CAST(rooms.xmin AS text) FROM rooms JOIN races ON rooms.code = room_code
    WHERE races.code = :code FOR NO KEY UPDATE OF rooms, races
"""
# The last column is true unless the race or its room changed while the statement waited for them.
_LOCK_AND_READ = select_races("races.code = :code", also=f"(revision, room.written_by) = ({_LOCK})")
# The race's last game needs all its players, in id order, so it must not lock its own first. The
# statement's view of the other games is current only if the race's revision is.
_LOCK_PLAYER_UNLESS_LAST = lock_query("""
    EXISTS (
        SELECT FROM (SELECT * FROM games WHERE race_code = :code OFFSET 0) AS game
        WHERE finished_at IS NULL AND player_id <> ALL(:player_ids)
    ) AND (SELECT revision FROM races WHERE code = :code)
        = (SELECT revision FROM races WHERE code = :code FOR NO KEY UPDATE)
""")
_WITH_CODE = Query("SELECT code FROM races WHERE code = :code")
_SUMMARIES = text(f"""
    SELECT races.code, revision + field.rising, field.names, current_code, barred,
        coalesce({TITLE_IS_WITHHELD}, false),
        (SELECT race_codes[cardinality(race_codes)] FROM series WHERE code = series_code)
    FROM races, LATERAL (SELECT * FROM rooms WHERE code = room_code LIMIT 1) AS room, LATERAL (
        SELECT coalesce(sum(version), 0) + count(*) FILTER (WHERE bot) AS rising,
            coalesce(string_agg(name, chr(10) ORDER BY joined_at, player_id), '') AS names
        FROM entries
        CROSS JOIN LATERAL (SELECT name, bot FROM players WHERE id = player_id LIMIT 1) AS player
        LEFT JOIN LATERAL (
            SELECT version FROM games
            WHERE race_code = entries.race_code AND player_id = entries.player_id LIMIT 1
        ) AS game ON true
        WHERE race_code = races.code
    ) AS field
    WHERE races.code = ANY(:codes)
""")
_SAVE_ROOM, _SAVE_SERIES = upserting(rooms), upserting(series)
# This holds off the opener's deletion, as a seat does. It is NULL, and fails, if that came first.
_OPENER = "(SELECT id FROM players WHERE id = seed_author_id AND NOT deleted FOR KEY SHARE)"
_INSERT_RACE, _UPDATE_RACE = inserting(races, seed_author_id=_OPENER), updating(races)
_SAVE_ENTRIES, _DELETE_ENTRIES = upserting(entries), deleting(entries, "race_code", "player_id")
_INSERT_RECORDINGS, _DELETE_RECORDINGS = inserting(recordings), deleting(recordings, "race_code")
# A race that finished under release 1.1 can have games whose racers it removed with their entries.
_DELETE_ROOM = delete(rooms).where(
    *matches(rooms.c.code), ~exists().where(games.c.race_code == rooms.c.code)
)


class RaceStore:
    def __init__(self, database: Database, feed: LocalFeed) -> None:
        self._database = database
        self._feed = feed
        self.reads = Batcher(self._read_batch, max_size=20)
        self.listeners: list[Callable[[Race], None]] = []
        """Called with every race that this worker commits. Other workers get a notice."""

    async def read(self, code: str, tx: Transaction | None = None) -> Race:
        race = (await self.read_all([code], tx)).get(code) if tx else await self.reads.submit(code)
        if race is None:
            raise no_such_race()
        return race

    async def read_all(
        self, codes: Sequence[str], tx: Transaction | None = None
    ) -> dict[str, Race]:
        read = Read(_READ, lambda rows: map(race_from, rows), codes=codes)
        found = await (tx or self._database).read(read) if codes else ()
        return {race.code: race for race in found}

    async def read_in_chunks(self, codes: Sequence[str]) -> AsyncIterator[list[Race]]:
        """A few at a time, in the order given."""
        for first in range(0, len(codes), _RACES_PER_READ):
            chunk = codes[first : first + _RACES_PER_READ]
            found = await self.read_all(chunk)
            yield [found[code] for code in chunk if code in found]

    async def read_current(self, code: str) -> Race:
        """The current race of this race's room."""
        race = await self.read(code)
        return race if race.is_current else await self.read(race.room.current_code)

    async def stale_codes(self, copies: Mapping[str, Race]) -> list[str]:
        """The copies that differ from what is stored. It costs far less than reading them."""
        rows = await self._database.rows(_SUMMARIES, codes=list(copies))
        return [code for code, *summary in rows if summary != _summary(copies[code])]

    def locked(self, code: str) -> Read[Race]:
        return Read(_LOCK_AND_READ, _locked_race_from, code=code)

    def locked_player_unless_last(self, player_id: str) -> Read[LockedPlayers]:
        """Read it together with `locked`. It is empty if no other player's game is open."""
        return locked_players([player_id], _LOCK_PLAYER_UNLESS_LAST)

    def is_taken(self, code: str) -> Read[bool]:
        return Read(_WITH_CODE, bool, code=code)

    async def insert(self, tx: Transaction, race: Race) -> None:
        """Stores a room's new current race, whose code must be free."""
        await tx.write(_SAVE_ROOM, [room_row(race.room)])
        await tx.write(_SAVE_SERIES, [series_row(race)])
        await tx.write(_INSERT_RACE, [race_row(race, race.created_at)])
        await _save_field(tx, replace(race, entries=(), recordings=(), reserves=()), race)

    async def save(self, tx: Transaction, before: Race, after: Race, now: datetime) -> Race:
        """Stores what differs between a locked race and its changed copy."""
        if after == before:
            return before
        was_current, is_current = before.room.current_code, after.room.current_code
        if was_current != is_current and after.previous_code in (was_current, is_current):
            # The room moves between this race and the one before: a cancellation, or its undoing.
            assert after.previous_code
            previous = await self.read(after.previous_code, tx)
            linked = replace(previous.in_step_with(after), rematch_code=after.code)
            await self._write(tx, previous, linked, now)
        return await self._write(tx, before, after, now)

    async def reschedule(self, tx: Transaction, race: Race, now: datetime) -> None:
        await tx.write(_UPDATE_RACE, [race_row(race, now)])

    async def delete_room(self, tx: Transaction, race: Race) -> None:
        if not (await tx.execute(_DELETE_ROOM, {"code": race.room.code})).rowcount:
            await tx.write(_UPDATE_RACE, [race_row(race, race.changed_at) | {"due_at": None}])

    async def _write(self, tx: Transaction, before: Race, after: Race, now: datetime) -> Race:
        after = replace(after, revision=after.revision + 1, changed_at=now)
        await tx.write(_UPDATE_RACE, [race_row(after, now)])
        if after.is_current and after.room != before.room:
            await tx.write(_SAVE_ROOM, [room_row(after.room)])
        if after.series != before.series:
            await tx.write(_SAVE_SERIES, [series_row(after)])
        await _save_field(tx, before, after)
        tx.after_commit(partial(self._announce, after))
        return after

    def _announce(self, race: Race) -> None:
        self._feed.tell_others(RaceChanged(race.code))
        for listener in self.listeners:
            listener(race)

    async def _read_batch(self, codes: list[str]) -> list[Race | None]:
        found = await self.read_all(list(set(codes)))
        return [found.get(code) for code in codes]


def _locked_race_from(rows: Rows) -> Race:
    if not rows:
        raise no_such_race()
    if not rows[0][-1]:
        raise StaleReadError
    return race_from(rows[0])


async def _save_field(tx: Transaction, before: Race, after: Race) -> None:
    """Writes the entries and recordings that have changed."""
    stored = {entry.player_id: entry for entry in before.entries}
    won_by, finishes = winner(after), after.finished_at != before.finished_at
    for entry in after.entries:
        if (old := stored.pop(entry.player_id, None)) != entry or finishes:
            row = entry_row(after, entry, won_by)
            if not old or row != entry_row(before, old, won_by):
                await tx.write(_SAVE_ENTRIES, [row])
    await tx.write(_DELETE_ENTRIES, [entry_row(before, gone) for gone in stored.values()])
    if (before.recordings, before.reserves) != (after.recordings, after.reserves):
        if before.recordings or before.reserves:
            await tx.write(_DELETE_RECORDINGS, [{"race_code": after.code}])
        await tx.write(_INSERT_RECORDINGS, recording_rows(after))


def _summary(race: Race) -> list[object]:
    """The sum of all that only ever rises, and what can change without raising that sum."""
    rising = (each.bot + (each.progress.version if each.progress else 0) for each in race.entries)
    names = "\n".join([entry.name for entry in race.entries])
    room, latest_code = race.room, next(reversed(race.series.race_codes), None)
    withheld = bool(room.title and room.title.withheld)
    return [
        race.revision + sum(rising),
        names,
        room.current_code,
        [*room.barred],
        withheld,
        latest_code,
    ]
