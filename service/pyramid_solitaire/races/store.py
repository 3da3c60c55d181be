"""Races in Postgres. Whatever changes here is announced once it is committed."""

from collections.abc import AsyncIterator, Callable, Iterable, Mapping, Sequence
from datetime import datetime
from functools import partial
from itertools import groupby
from operator import itemgetter

from msgspec.structs import replace
from sqlalchemy import TextualSelect, bindparam, delete, exists, select, text, update
from sqlalchemy.dialects.postgresql import insert

from pyramid_solitaire.infra.ids import is_race_code, strip_punctuation
from pyramid_solitaire.infra.postgres.batcher import Batcher
from pyramid_solitaire.infra.postgres.clauses import among, matches, query_with_columns
from pyramid_solitaire.infra.postgres.database import Database, Queries, Row, Transaction
from pyramid_solitaire.infra.postgres.schema import games, players, race_details, races, seats
from pyramid_solitaire.infra.redis.feed import LocalFeed, RaceChanged
from pyramid_solitaire.leaderboards.stats.racing import Experience, experience_of
from pyramid_solitaire.races import details
from pyramid_solitaire.races.chains import places_of, rounds_of
from pyramid_solitaire.races.formats import QUICK
from pyramid_solitaire.races.race import Progress, Race, Seat
from pyramid_solitaire.races.recording_store import save_recordings, with_recordings
from pyramid_solitaire.rules import Passes, Verdict
from pyramid_solitaire.wire.errors import NotFoundError

RACES_OR_HOSTS = exists().where(seats.c.player_id == players.c.id) | exists().where(
    race_details.c.unseated_host_id == players.c.id
)

_AT_A_TIME = 10
"""Races of a hundred seats each take the worker several milliseconds for this many."""
_MOST_SERIES_FOLLOWED = 50

_STORED = tuple(name for name in Race.__struct_fields__ if name in races.c)
_FIXED = ("code", "start", "created_at", "previous_code")
_CHANGING = tuple(name for name in _STORED if name not in _FIXED)
_SEAT_CHANGING = (
    "ready",
    "gone",
    "rating_change",
    "raced_as_bot",
    "unrated_reason",
    "wants_people",
)
_SEAT_READ = ("player_id", "name", "bot", "joined_at", *_SEAT_CHANGING)
_COLUMNS = (
    *_STORED,
    *details.COLUMNS,
    *_SEAT_READ,
    *Experience.__struct_fields__,
    *Progress.__struct_fields__,
)
_DETAILS_FROM = len(_STORED)
_SEAT_FROM = _DETAILS_FROM + len(details.COLUMNS)
_GAME_FROM = -len(Progress.__struct_fields__)
_EXPERIENCE_FROM = _GAME_FROM - len(Experience.__struct_fields__)


def _with_seats(experience: str) -> str:
    return f"""
        races LEFT JOIN LATERAL (
            SELECT {", ".join(_SEAT_READ)}, experience.*, game.*
            FROM seats
            JOIN LATERAL (SELECT name, bot FROM players WHERE id = player_id LIMIT 1) AS player
                ON true
            CROSS JOIN LATERAL ({experience}) AS experience
            LEFT JOIN LATERAL (
                SELECT id AS game_id, version, cleared, moves, elapsed_ms, end_reason,
                       finished_at AS game_finished_at
                FROM games WHERE race_code = seats.race_code AND player_id = seats.player_id LIMIT 1
            ) AS game ON true
            WHERE race_code = races.code OFFSET 0
        ) AS seat ON true
    """


def _reading(condition: str) -> TextualSelect:
    sql = f"""
        SELECT {", ".join(_STORED)}, details.*, seat.*
        FROM {_with_seats(experience_of("seats.player_id"))} LEFT JOIN LATERAL (
            SELECT {", ".join(details.COLUMNS)} FROM race_details
            WHERE race_code = races.code LIMIT 1
        ) AS details ON true
        WHERE {condition} ORDER BY code, joined_at, player_id
    """
    return query_with_columns(sql, _COLUMNS)


_READ = _reading("code = ANY(:codes)")
# It finds nothing if the race was changed while this waited for the lock.
_LOCK_AND_READ = _reading(
    "code = :code AND revision = (SELECT revision FROM races WHERE code = :code FOR NO KEY UPDATE)"
)
_SUMMARIES = text(f"""
    SELECT code, revision + coalesce(sum(version), 0) + count(*) FILTER (WHERE bot),
           coalesce(string_agg(name, chr(10) ORDER BY joined_at, player_id), '')
    FROM {_with_seats("SELECT")} WHERE code = ANY(:codes) GROUP BY code
""")
_LOCK = select(races.c.code).where(*matches(races.c.code)).with_for_update(key_share=True)
_REMATCH_CODE = select(races.c.rematch_code).where(*matches(races.c.code))
_unfinished = ~races.c.cancelled & races.c.finished_at.is_(None)
_may_go_on = (
    races.c.rematch_code.is_(None)
    & (races.c.host_id == bindparam("player_id"))
    & (races.c.finished_at > bindparam("since"))
)
_ONGOING = select(races.c.code).where(
    _unfinished | _may_go_on,
    races.c.code.in_(
        select(seats.c.race_code)
        .where(*matches(seats.c.player_id))
        .union(
            select(race_details.c.race_code).where(
                race_details.c.unseated_host_id == bindparam("player_id")
            )
        )
    ),
)
_OPEN_IN_CLUB = (
    select(races.c.code).join(race_details).where(*matches(race_details.c.club_id), _unfinished)
)
_GATHERING = select(race_details.c.race_code).where(race_details.c.gathering)
_QUICK_RACES_OF = text("""
    SELECT race_code FROM race_details
    WHERE gathering AND EXISTS (
        SELECT FROM seats
        WHERE race_code = race_details.race_code AND player_id = :player_id OFFSET 0
    )
    UNION ALL
    SELECT race_code FROM games
    WHERE player_id = :player_id AND finished_at IS NULL
      AND (SELECT format FROM race_details WHERE race_code = games.race_code) = :format
""")
_SAT_IN_ANY = select(exists().where(*matches(seats.c.player_id), among(seats.c.race_code, "codes")))
_INSERT = insert(races).on_conflict_do_nothing().returning(races.c.code)
_SAVE = update(races).where(races.c.code == bindparam("race_code"))
# The game of a player who was removed outlasts their seat.
_DELETE = delete(races).where(
    *matches(races.c.code), ~exists().where(games.c.race_code == races.c.code)
)
_new_seat = insert(seats)
_SAVE_SEAT = _new_seat.on_conflict_do_update(
    constraint=seats.primary_key,
    set_={name: _new_seat.excluded[name] for name in ("rated_on", *_SEAT_CHANGING)},
)
_DELETE_SEATS = delete(seats).where(*matches(seats.c.race_code), among(seats.c.player_id, "ids"))


def no_such_race() -> NotFoundError:
    return NotFoundError("There is no race with this code")


def parse_race_code(typed: str) -> str:
    code = "".join(strip_punctuation(typed).replace("-", " ").split()).upper()
    if not is_race_code(code):
        raise no_such_race()
    return code


class RaceStore:
    def __init__(self, database: Database, feed: LocalFeed) -> None:
        self._database = database
        self._feed = feed
        self.reads = Batcher(self._read_each, max_size=20)
        self.listeners: list[Callable[[Race], None]] = []
        """Each is shown every change that this worker commits. Other workers get a notice."""

    async def read(self, code: str, tx: Transaction | None = None) -> Race:
        race = (await self.read_all([code], tx)).get(code) if tx else await self.reads.submit(code)
        if race is None:
            raise no_such_race()
        return race

    async def read_all(
        self, codes: Sequence[str], tx: Transaction | None = None
    ) -> dict[str, Race]:
        queries = tx or self._database
        return await _races_from(queries, await queries.rows(_READ, codes=codes))

    async def read_in_turns(self, codes: Sequence[str]) -> AsyncIterator[list[Race]]:
        """A few at a time, in the order given."""
        for first in range(0, len(codes), _AT_A_TIME):
            some = codes[first : first + _AT_A_TIME]
            found = await self.read_all(some)
            yield [found[code] for code in some if code in found]

    async def latest(self, code: str) -> Race:
        """The newest round of this race's series."""
        race = await self.read(code)
        return race if race.latest_code == code else await self.read(race.latest_code)

    async def current(self, code: str) -> Race:
        """Where a group that began with this race has got to, in its series or a later one."""
        race = await self.latest(code)
        for _ in range(_MOST_SERIES_FOLLOWED):
            if not race.rematch_code:
                break
            following = await self.read(race.rematch_code)
            if following.cancelled and not following.rematch_code:
                break
            race = following if following.cancelled else await self.latest(following.code)
        return race

    async def differing(self, copies: Mapping[str, Race]) -> list[str]:
        """The codes of those that are not as they are stored. It costs far less than a read."""
        rows = await self._database.rows(_SUMMARIES, codes=list(copies))
        latest = await _latest_codes(self._database, copies.values())
        return [
            code
            for code, *summary in rows
            if summary != _summary(copies[code])
            or latest.get(code) not in (None, copies[code].latest_code)
        ]

    async def rematch_code(self, code: str) -> str | None:
        found: str | None = await self._database.value(_REMATCH_CODE, code=code)
        return found

    async def ongoing_codes(self, player_id: str, since: datetime) -> list[str]:
        """The player's unfinished races, and those that they hosted since then with no rematch."""
        rows = await self._database.rows(_ONGOING, player_id=player_id, since=since)
        return [row.code for row in rows]

    async def open_in_club(self, club_id: str) -> list[str]:
        return [row.code for row in await self._database.rows(_OPEN_IN_CLUB, club_id=club_id)]

    async def gathering(self, queries: Queries) -> list[Race]:
        """The lobbies of all quick races. They fill up or start within seconds, so are few."""
        return await self._read_found(queries, await queries.rows(_GATHERING))

    async def quick_races_of(self, player_id: str, tx: Transaction | None = None) -> list[Race]:
        """Those that the player waits for or is playing."""
        queries = tx or self._database
        found = await queries.rows(_QUICK_RACES_OF, player_id=player_id, format=QUICK.name)
        return await self._read_found(queries, found)

    async def has_sat_in(self, series_code: str, player_id: str, tx: Transaction | None) -> bool:
        queries = tx or self._database
        codes = (await rounds_of(queries, [series_code]))[series_code]
        return bool(await queries.value(_SAT_IN_ANY, player_id=player_id, codes=codes))

    async def lock(self, tx: Transaction, code: str) -> Race:
        if rows := await tx.rows(_LOCK_AND_READ, code=code):
            return (await _races_from(tx, rows))[code]
        # Only a later statement sees the seats that the lock's last holder committed.
        await tx.rows(_LOCK, code=code)
        return await self.read(code, tx)

    async def insert(self, tx: Transaction, race: Race) -> bool:
        """False if the code is taken."""
        if not await tx.row(_INSERT, **_fields(race, _STORED), due_at=race.due_at(race.created_at)):
            return False
        await details.save_details(tx, None, race)
        await save_recordings(tx, None, race)
        await _save_seats(tx, replace(race, seats=()), race)
        return True

    async def save(self, tx: Transaction, before: Race, after: Race, now: datetime) -> Race:
        """Stores what differs between a locked race and its changed copy."""
        if after == before:
            return before
        after = replace(after, revision=after.revision + 1, changed_at=now)
        changes = _fields(after, _CHANGING) | {"due_at": after.due_at(now)}
        await tx.execute(_SAVE, {"race_code": after.code, **changes})
        await details.save_details(tx, before, after)
        await save_recordings(tx, before, after)
        await _save_seats(tx, before, after)
        if after.cancelled != before.cancelled or after.rematch_code != before.rematch_code:
            latest = await _latest_codes(tx, [after])
            after = replace(after, latest_code=latest.get(after.code, after.code))
        tx.after_commit(partial(self._announce, after))
        return after

    async def schedule(self, tx: Transaction, race: Race, now: datetime) -> None:
        await tx.execute(_SAVE, {"race_code": race.code, "due_at": race.due_at(now)})

    async def look_at(self, tx: Transaction, code: str, at: datetime) -> None:
        """Has a worker see to the race then, whatever its own deadline."""
        await tx.execute(_SAVE, {"race_code": code, "due_at": at})

    async def delete(self, tx: Transaction, code: str) -> None:
        if not (await tx.execute(_DELETE, {"code": code})).rowcount:
            await tx.execute(_SAVE, {"race_code": code, "due_at": None})

    def _announce(self, race: Race) -> None:
        self._feed.tell_others(RaceChanged(race.code))
        for listener in self.listeners:
            listener(race)

    async def _read_found(self, queries: Queries, found: Sequence[Row]) -> list[Race]:
        codes = [row.race_code for row in found]
        rows = await queries.rows(_READ, codes=codes) if codes else ()
        return list((await _races_from(queries, rows)).values())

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


async def _races_from(queries: Queries, rows: Sequence[Row]) -> dict[str, Race]:
    found = {code: _race_from(list(group)) for code, group in groupby(rows, itemgetter(0))}
    recorded = {row[0] for row in rows if row[_SEAT_FROM - 1]}
    found |= await with_recordings(queries, [found[code] for code in recorded])
    unplaced = {row[0] for row in rows if not row[_DETAILS_FROM] and found[row[0]].previous_code}
    for code, (series_code, round) in (await places_of(queries, unplaced)).items():
        found[code] = replace(found[code], series_code=series_code, round=round)
    for code, latest_code in (await _latest_codes(queries, found.values())).items():
        found[code] = replace(found[code], latest_code=latest_code)
    return found


async def _latest_codes(queries: Queries, some: Iterable[Race]) -> dict[str, str]:
    """Only for those that may not be their series' newest round. No live race costs a query."""
    passed = [race for race in some if race.rematch_code or (race.cancelled and race.previous_code)]
    rounds = await rounds_of(queries, {race.series_code for race in passed})
    return {race.code: (rounds[race.series_code] or [race.code])[-1] for race in passed}


def _race_from(rows: Sequence[Row]) -> Race:
    first = rows[0]
    fields = dict(zip(_STORED, first, strict=False))
    fields.update(passes=Passes(fields["passes"]), verdict=Verdict(fields["verdict"]))
    fields.update(details.fields_from(first[0], first[_DETAILS_FROM:_SEAT_FROM]))
    seated = (row for row in rows if row[_SEAT_FROM])
    return Race(**fields, latest_code=first[0], seats=tuple(map(_seat_from, seated)))


def _seat_from(row: Row) -> Seat:
    return Seat(  # type: ignore[misc]
        *row[_SEAT_FROM:_EXPERIENCE_FROM],
        experience=Experience(*row[_EXPERIENCE_FROM:_GAME_FROM]),
        progress=Progress(*row[_GAME_FROM:]) if row[_GAME_FROM] else None,
    )
