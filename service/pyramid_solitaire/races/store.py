"""Races in Postgres. Whatever changes here is announced once it is committed."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial
from itertools import groupby
from operator import itemgetter

from asyncpg import Record
from msgspec.structs import asdict, replace
from sqlalchemy import delete, select, update
from sqlalchemy.dialects.postgresql import insert

from pyramid_solitaire.mint import is_race_code
from pyramid_solitaire.races.race import IDLE_LOBBY_LIFE, Progress, Race, Seat
from pyramid_solitaire.rules import Passes, Verdict
from pyramid_solitaire.store.database import Database, Queries, Transaction
from pyramid_solitaire.store.feed import Feed, RaceChanged
from pyramid_solitaire.store.statement import Statement, given, matches
from pyramid_solitaire.store.tables import races, seats
from pyramid_solitaire.wire.errors import NotFoundError

_REMATCH_RECHECK = timedelta(seconds=2)
_REMATCH_ATTENTION = timedelta(minutes=10)

_OWN_FIELDS = tuple(name for name in Race.__struct_fields__ if name != "seats")
_CHANGING = (
    "host_id", "revision", "changed_at", "starts_at", "ends_at", "closed_at", "finished_at",
    "cancelled", "rematch_code", "due_at",
)  # fmt: skip
_SEAT_CHANGING = ("ready", "gone", "rating_change")

_READ = Statement("""
    SELECT races.*, seat.* FROM races LEFT JOIN LATERAL (
        SELECT player_id, name, bot, joined_at, ready, gone, rating_change, game.*
        FROM seats
        JOIN LATERAL (SELECT name, bot FROM players WHERE id = player_id LIMIT 1) AS player ON true
        LEFT JOIN LATERAL (
            SELECT id AS game_id, version, cleared, moves, elapsed_ms, end_reason,
                   finished_at AS game_finished_at
            FROM games WHERE race_code = seats.race_code AND player_id = seats.player_id LIMIT 1
        ) AS game ON true
        WHERE race_code = races.code OFFSET 0
    ) AS seat ON true
    WHERE code = ANY(:codes) ORDER BY code, joined_at, player_id
""")
_LOCK = Statement(
    select(races.c.code).where(*matches(races.c.code)).with_for_update(key_share=True)
)
_INSERT = Statement(
    insert(races).values(given(races)).on_conflict_do_nothing().returning(races.c.code)
)
_SAVE = Statement(update(races).where(*matches(races.c.code)).values(given(races, *_CHANGING)))
_DELETE = Statement(delete(races).where(*matches(races.c.code)))
_SAVE_SEAT = Statement(
    insert(seats)
    .values(given(seats, "race_code", "player_id", "joined_at", "rated_on", *_SEAT_CHANGING))
    .on_conflict_do_update(
        constraint=seats.primary_key, set_=given(seats, "rated_on", *_SEAT_CHANGING)
    )
)
_DELETE_SEAT = Statement(delete(seats).where(*matches(seats.c.race_code, seats.c.player_id)))


def no_such_race() -> NotFoundError:
    return NotFoundError("There is no race with this code")


def parse_race_code(typed: str) -> str:
    code = "".join(typed.replace("-", " ").split()).upper()
    if not is_race_code(code):
        raise no_such_race()
    return code


class RaceStore:
    def __init__(self, database: Database, feed: Feed) -> None:
        self._database = database
        self._feed = feed

    async def read(self, code: str, queries: Queries | None = None) -> Race:
        found = await self.read_all([code], queries)
        if code not in found:
            raise no_such_race()
        return found[code]

    async def read_all(
        self, codes: Sequence[str], queries: Queries | None = None
    ) -> dict[str, Race]:
        rows = await (queries or self._database).rows(_READ, codes=codes)
        return {code: _race_from(list(group)) for code, group in groupby(rows, itemgetter("code"))}

    async def lock(self, tx: Transaction, code: str) -> Race:
        # Two statements: the second must see the seats that the lock's last holder committed.
        await tx.rows(_LOCK, code=code)
        return await self.read(code, tx)

    async def insert(self, tx: Transaction, race: Race) -> bool:
        """False if the code is taken."""
        if not await tx.row(_INSERT, **asdict(race), due_at=_due_at(race, race.created_at)):
            return False
        await self._save_seats(tx, replace(race, seats=()), race)
        return True

    async def save(self, tx: Transaction, before: Race, after: Race, now: datetime) -> Race:
        """Stores what differs between a locked race and its changed copy."""
        if after == before:
            return before
        after = replace(after, revision=before.revision + 1, changed_at=now)
        await self.schedule(tx, after, now)
        await self._save_seats(tx, before, after)
        tx.after_commit(partial(self._feed.publish, RaceChanged(after.code)))
        return after

    async def schedule(self, tx: Transaction, race: Race, now: datetime) -> None:
        await tx.rows(_SAVE, **asdict(race), due_at=_due_at(race, now))

    async def delete(self, tx: Transaction, code: str) -> None:
        await tx.rows(_DELETE, code=code)

    async def _save_seats(self, tx: Transaction, before: Race, after: Race) -> None:
        stored = {seat.player_id: replace(seat, progress=None) for seat in before.seats}
        for seat in after.seats:
            if stored.pop(seat.player_id, None) != replace(seat, progress=None):
                rated = seat.rating_change is not None and after.finished_at
                await tx.rows(
                    _SAVE_SEAT,
                    race_code=after.code,
                    rated_on=rated.date() if rated else None,
                    **asdict(seat),
                )
        for player_id in stored:
            await tx.rows(_DELETE_SEAT, race_code=after.code, player_id=player_id)


def _due_at(race: Race, now: datetime) -> datetime | None:
    """Races under way have none: they end with their last game, which has its own deadline."""
    if race.swept_at:
        return race.swept_at
    if race.in_lobby:
        # A rematch starts when the last absentee disconnects, and no request marks that moment.
        awaited = race.previous_code and len(race.seats) > 1
        if awaited and now < race.changed_at + _REMATCH_ATTENTION:
            return now + _REMATCH_RECHECK
        return race.changed_at + IDLE_LOBBY_LIFE
    return race.ends_at if race.takes_players else None


def _race_from(rows: list[Record]) -> Race:
    fields = {name: rows[0][name] for name in _OWN_FIELDS}
    fields.update(passes=Passes(fields["passes"]), verdict=Verdict(fields["verdict"]))
    return Race(**fields, seats=tuple(_seat_from(row) for row in rows if row["player_id"]))


def _seat_from(row: Record) -> Seat:
    played = (
        Progress(*(row[name] for name in Progress.__struct_fields__)) if row["game_id"] else None
    )
    return Seat(
        row["player_id"],
        row["name"],
        row["bot"],
        row["joined_at"],
        row["ready"],
        row["gone"],
        row["rating_change"],
        played,
    )
