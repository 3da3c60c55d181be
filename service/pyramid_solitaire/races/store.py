"""Races in Postgres. Whatever changes here is announced once it is committed."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from functools import partial
from itertools import groupby
from operator import itemgetter

from msgspec.structs import replace
from sqlalchemy import TextClause, bindparam, delete, exists, select, text, update
from sqlalchemy.dialects.postgresql import insert

from pyramid_solitaire.races.formats import SINGLE
from pyramid_solitaire.races.race import Progress, Race, Seat
from pyramid_solitaire.random_ids import is_race_code, trimmed
from pyramid_solitaire.rules import Passes, Verdict
from pyramid_solitaire.store.batches import Batches
from pyramid_solitaire.store.clauses import among, matches
from pyramid_solitaire.store.database import Database, Queries, Row, Transaction
from pyramid_solitaire.store.feed import Feed, RaceChanged
from pyramid_solitaire.store.tables import players, races, seats
from pyramid_solitaire.wire.errors import NotFoundError

HAS_A_SEAT = exists().where(seats.c.player_id == players.c.id)

_STORED = tuple(name for name in Race.__struct_fields__ if name not in ("format", "seats"))
_CHANGING = (
    "host_id", "revision", "changed_at", "starts_at", "ends_at", "closed_at", "finished_at",
    "cancelled", "rematch_code",
)  # fmt: skip
_SEAT_CHANGING = ("ready", "gone", "rating_change")
_SEAT_FROM = len(_STORED)
_GAME_FROM = -len(Progress.__struct_fields__)

_WITH_SEATS = """
    races LEFT JOIN LATERAL (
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
"""


def _reading(condition: str) -> TextClause:
    """A row has the fields of a `Race`, a `Seat` and its `Progress`, each in their order."""
    return text(f"""
        SELECT {", ".join(_STORED)}, seat.* FROM {_WITH_SEATS}
        WHERE {condition} ORDER BY code, joined_at, player_id
    """)


_READ = _reading("code = ANY(:codes)")
# It finds nothing if the race was changed while this waited for the lock.
_LOCK_AND_READ = _reading(
    "code = :code AND revision = (SELECT revision FROM races WHERE code = :code FOR NO KEY UPDATE)"
)
_SUMMARIES = text(f"""
    SELECT code, revision + coalesce(sum(version), 0) + count(*) FILTER (WHERE bot),
           coalesce(string_agg(name, chr(10) ORDER BY joined_at, player_id), '')
    FROM {_WITH_SEATS} WHERE code = ANY(:codes) GROUP BY code
""")
_LOCK = select(races.c.code).where(*matches(races.c.code)).with_for_update(key_share=True)
_REMATCH_CODE = select(races.c.rematch_code).where(*matches(races.c.code))
_UNFINISHED = (
    select(races.c.code)
    .join_from(seats, races)
    .where(*matches(seats.c.player_id), ~races.c.cancelled, races.c.finished_at.is_(None))
)
_RIVALS = text("""
    SELECT DISTINCT rival.player_id FROM seats AS mine, LATERAL (
        SELECT player_id FROM games WHERE race_code = mine.race_code AND EXISTS (
            SELECT FROM games WHERE race_code = mine.race_code AND player_id = mine.player_id
        ) OFFSET 0
    ) AS rival
    WHERE mine.player_id = :player_id
""")
_INSERT = insert(races).on_conflict_do_nothing().returning(races.c.code)
_SAVE = update(races).where(races.c.code == bindparam("race_code"))
_DELETE = delete(races).where(*matches(races.c.code))
_new_seat = insert(seats)
_SAVE_SEAT = _new_seat.on_conflict_do_update(
    constraint=seats.primary_key,
    set_={name: _new_seat.excluded[name] for name in ("rated_on", *_SEAT_CHANGING)},
)
_DELETE_SEATS = delete(seats).where(*matches(seats.c.race_code), among(seats.c.player_id, "ids"))


def no_such_race() -> NotFoundError:
    return NotFoundError("There is no race with this code")


def parse_race_code(typed: str) -> str:
    code = "".join(trimmed(typed).replace("-", " ").split()).upper()
    if not is_race_code(code):
        raise no_such_race()
    return code


async def rivals_of(queries: Queries, player_id: str) -> set[str]:
    """Everyone who has had a game in a race in which this player had one, the player included."""
    return {row.player_id for row in await queries.rows(_RIVALS, player_id=player_id)}


class RaceStore:
    def __init__(self, database: Database, feed: Feed) -> None:
        self._database = database
        self._feed = feed
        self.reads = Batches(self._read_each, most=20)
        self.listeners: list[Callable[[Race], None]] = []
        """Each is shown every change that this worker commits. Other workers get a notice."""

    async def read(self, code: str, tx: Transaction | None = None) -> Race:
        race = (await self.read_all([code], tx)).get(code) if tx else await self.reads.join(code)
        if race is None:
            raise no_such_race()
        return race

    async def read_all(
        self, codes: Sequence[str], tx: Transaction | None = None
    ) -> dict[str, Race]:
        rows = await (tx or self._database).rows(_READ, codes=codes)
        return {code: _race_from(list(group)) for code, group in groupby(rows, itemgetter(0))}

    async def differing(self, copies: Mapping[str, Race]) -> list[str]:
        """The codes of those that are not as they are stored. It costs far less than a read."""
        rows = await self._database.rows(_SUMMARIES, codes=list(copies))
        return [code for code, *summary in rows if summary != _summary(copies[code])]

    async def rematch_code(self, code: str) -> str | None:
        found: str | None = await self._database.value(_REMATCH_CODE, code=code)
        return found

    async def unfinished_codes(self, player_id: str) -> list[str]:
        return [row.code for row in await self._database.rows(_UNFINISHED, player_id=player_id)]

    async def lock(self, tx: Transaction, code: str) -> Race:
        if rows := await tx.rows(_LOCK_AND_READ, code=code):
            return _race_from(rows)
        # Only a later statement sees the seats that the lock's last holder committed.
        await tx.rows(_LOCK, code=code)
        return await self.read(code, tx)

    async def insert(self, tx: Transaction, race: Race) -> bool:
        """False if the code is taken."""
        if not await tx.row(_INSERT, **_fields(race, _STORED), due_at=race.due_at(race.created_at)):
            return False
        await _save_seats(tx, replace(race, seats=()), race)
        return True

    async def save(self, tx: Transaction, before: Race, after: Race, now: datetime) -> Race:
        """Stores what differs between a locked race and its changed copy."""
        if after == before:
            return before
        after = replace(after, revision=before.revision + 1, changed_at=now)
        changes = _fields(after, _CHANGING) | {"due_at": after.due_at(now)}
        await tx.execute(_SAVE, {"race_code": after.code, **changes})
        await _save_seats(tx, before, after)
        tx.after_commit(partial(self._announce, after))
        return after

    async def schedule(self, tx: Transaction, race: Race, now: datetime) -> None:
        await tx.execute(_SAVE, {"race_code": race.code, "due_at": race.due_at(now)})

    async def delete(self, tx: Transaction, code: str) -> None:
        await tx.execute(_DELETE, {"code": code})

    def _announce(self, race: Race) -> None:
        self._feed.tell_others(RaceChanged(race.code))
        for listener in self.listeners:
            listener(race)

    async def _read_each(self, codes: list[str]) -> list[Race | None]:
        found = await self.read_all(list(set(codes)))
        return [found.get(code) for code in codes]


async def _save_seats(tx: Transaction, before: Race, after: Race) -> None:
    stored = {seat.player_id: _seat_row(before, seat) for seat in before.seats}
    rows = [_seat_row(after, seat) for seat in after.seats]
    if changed := [row for row in rows if stored.pop(str(row["player_id"]), None) != row]:
        await tx.execute(_SAVE_SEAT, changed)
    if stored:
        await tx.execute(_DELETE_SEATS, {"race_code": after.code, "ids": list(stored)})


def _seat_row(race: Race, seat: Seat) -> dict[str, object]:
    rated_at = race.finished_at if seat.rating_change is not None else None
    own = _fields(seat, ("player_id", "joined_at", *_SEAT_CHANGING))
    return own | {"race_code": race.code, "rated_on": rated_at and rated_at.date()}


def _summary(race: Race) -> list[object]:
    """A sum of all that only ever rises, and the names, which change with nothing else."""
    rising = (seat.bot + (seat.progress.version if seat.progress else 0) for seat in race.seats)
    return [race.revision + sum(rising), "\n".join([seat.name for seat in race.seats])]


def _fields(thing: Race | Seat, names: Sequence[str]) -> dict[str, object]:
    return {name: getattr(thing, name) for name in names}


def _race_from(rows: Sequence[Row]) -> Race:
    fields = dict(zip(_STORED, rows[0], strict=False))
    fields.update(passes=Passes(fields["passes"]), verdict=Verdict(fields["verdict"]))
    seated = (row for row in rows if row[_SEAT_FROM])
    return Race(**fields, format=SINGLE, seats=tuple(map(_seat_from, seated)))


def _seat_from(row: Row) -> Seat:
    progress = Progress(*row[_GAME_FROM:]) if row[_GAME_FROM] else None
    return Seat(*row[_SEAT_FROM:_GAME_FROM], progress=progress)  # type: ignore[misc]
