"""Each player's event feed. A player's events are numbered from 1, and commit in that order."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple

from sqlalchemy import bindparam, delete, select, text, tuple_

from pyramid_solitaire import wire
from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.postgres.clauses import among, matches
from pyramid_solitaire.infra.postgres.database import Database, Queries, Row, Transaction
from pyramid_solitaire.infra.postgres.schema import event_counts, events
from pyramid_solitaire.infra.postgres.writes import Write
from pyramid_solitaire.infra.redis.feed import EventsAdded, LocalFeed
from pyramid_solitaire.players.export import Paged
from pyramid_solitaire.players.locks import LockedPlayer
from pyramid_solitaire.players.reach import may_reach
from pyramid_solitaire.rules import MalformedError
from pyramid_solitaire.wire.errors import InvalidRequestError
from pyramid_solitaire.wire.events import event_id, parse_event_id

_RETENTION = timedelta(days=7)

# The counts are locked in id order, and after every other lock of the transaction.
_COUNT_NEW = f"""
    new AS (
        SELECT sent.*, row_number() OVER (PARTITION BY player_id ORDER BY place DESC) - 1 AS later
        FROM ROWS FROM (
            json_to_recordset(:events) AS (
                player_id text, at timestamptz, type text, race_code text, by_id text, club_id text
            )
        ) WITH ORDINALITY AS sent (player_id, at, type, race_code, by_id, club_id, place), LATERAL (
            SELECT FROM players WHERE id = sent.player_id AND NOT deleted FOR KEY SHARE
        ) AS living
        WHERE {may_reach("sent.by_id", "sent.player_id")}
    ), counted AS (
        INSERT INTO event_counts (player_id, count)
        SELECT player_id, count(*) FROM new GROUP BY player_id ORDER BY player_id COLLATE "C"
        ON CONFLICT (player_id) DO UPDATE SET count = event_counts.count + excluded.count
        RETURNING player_id, count
    )
"""
_INSERT_NEW = """
    INSERT INTO events (at, number, player_id, type, race_code, by_id, club_id)
    SELECT at, count - later, new.player_id, type, race_code, by_id, club_id
    FROM new JOIN counted ON counted.player_id = new.player_id
"""
_WRITE = Write(("events", "event_counts"), _INSERT_NEW, ctes=_COUNT_NEW)
_READ = text("""
    SELECT asked.place, event.number, type, at, race_code, by_id, name, bot, club_id
    FROM unnest(CAST(:ids AS text[]), CAST(:afters AS bigint[]))
        WITH ORDINALITY AS asked (id, after, place)
    CROSS JOIN LATERAL (
        SELECT number, type, at, race_code, by_id, club_id FROM events
        WHERE player_id = asked.id AND number > asked.after ORDER BY number LIMIT :limit
    ) AS event
    LEFT JOIN LATERAL (SELECT name, bot FROM players WHERE id = by_id LIMIT 1) AS actor ON true
    ORDER BY asked.place, event.number
""")
_COUNT = select(event_counts.c["count"]).where(*matches(event_counts.c.player_id))
_key = events.c["player_id", "number"]
_old = select(*_key).where(events.c.at < bindparam("before")).order_by(events.c.at).limit(1000)
_SWEEP = delete(events).where(
    tuple_(*_key).in_(_old.with_for_update(skip_locked=True).correlate(None))
)
_ERASE = delete(events).where(among(events.c.player_id, "ids"))


class NewEvent(NamedTuple):
    """An event to add to the feed of each of `player_ids`."""

    type: str
    race_code: str | None
    player_ids: Collection[str]
    by_id: str | None = None
    club_id: str | None = None


def event_from(
    number: int,
    type: str,
    at: datetime,
    race_code: str,
    by_id: str,
    name: str | None,
    bot: bool,
    club_id: str | None = None,
) -> wire.Event:
    by = wire.Player(by_id, name, bot) if name else None
    return wire.Event(event_id(number), type, wire.timestamp(at), race_code, club_id, by)


class EventLog:
    def __init__(self, database: Database, feed: LocalFeed, clock: Clock) -> None:
        self._database = database
        self._feed = feed
        self._clock = clock

    async def write(self, tx: Transaction, new_events: Sequence[NewEvent], at: datetime) -> None:
        """Call it once the transaction has all its other locks."""
        rows = [
            {
                "player_id": player_id,
                "at": at,
                "type": each.type,
                "race_code": each.race_code,
                "by_id": each.by_id,
                "club_id": each.club_id,
            }
            for each in new_events
            for player_id in each.player_ids
        ]
        await tx.write(_WRITE, rows)
        for player_id in {player_id for each in new_events for player_id in each.player_ids}:
            tx.after_commit(partial(self._feed.publish, EventsAdded(player_id)))

    async def read(
        self, positions: Sequence[tuple[str, int]], limit: int
    ) -> list[list[wire.Event]]:
        """For each pair of a player and an event number, returns the events after that number."""
        ids, afters = zip(*positions, strict=True)
        found: dict[int, list[wire.Event]] = defaultdict(list)
        rows: Sequence[Row] = await self._database.rows(_READ, ids=ids, afters=afters, limit=limit)
        for place, *fields in rows:
            found[place - 1].append(event_from(*fields))
        return [found[index] for index in range(len(positions))]

    async def count(self, player_id: str, queries: Queries | None = None) -> int:
        return await (queries or self._database).value(_COUNT, player_id=player_id) or 0

    async def number_of(self, player_id: str, after: str, field: str = "after") -> int:
        """Refuses an id that has not been issued, such as one from before a backup was restored."""
        if int(after) > await self.count(player_id):
            raise InvalidRequestError(
                "you have had no event with this id; 0 means the start", field
            )
        return int(after)

    async def page(self, player_id: str, query: wire.EventQuery) -> wire.EventPage:
        """A cursor is an event id too, and takes precedence over `after`."""
        field = "cursor" if query.cursor else "after"
        try:
            number = await self.number_of(
                player_id, parse_event_id(getattr(query, field) or 0), field
            )
        except MalformedError as error:
            raise InvalidRequestError(str(error), field) from None
        [found] = await self.read([(player_id, number)], query.limit + 1)
        shown = found[: query.limit]
        return wire.EventPage(shown, shown[-1].id if len(found) > query.limit else None)

    async def export(self, player_id: str, _origin: str) -> dict[str, object]:
        async def read(cursor: str | None) -> tuple[list[wire.Event], str | None]:
            page = await self.page(player_id, wire.EventQuery(cursor=cursor))
            return page.items, page.next

        return {"events": Paged(read)}

    async def sweep(self) -> None:
        while (
            await self._database.execute(_SWEEP, {"before": self._clock() - _RETENTION})
        ).rowcount:
            pass

    async def erase(self, tx: Transaction, player: LockedPlayer) -> None:
        await tx.execute(_ERASE, {"ids": [player.id]})
