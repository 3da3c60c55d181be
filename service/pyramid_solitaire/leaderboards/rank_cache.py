"""Caches the ranks of large boards in Redis, since Postgres must count rows to find a rank.

A board is one sorted set, so it is evicted or restored whole. Its members sort by their bytes:

- group, score, time, player id: one for each entry, in board order
- `i`, player id, that member: to find a player's old entry
- `x`, then the horizon: a transaction id such that all earlier transactions' changes are in the set

Every read first applies the entries of players whose `boards_xid` is at or past the horizon. To
keep those few, one worker at a time does the same in the background for recently read boards.
"""

import asyncio
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from cachetools import LRUCache
from sqlalchemy import text

from pyramid_solitaire.infra.background import Background
from pyramid_solitaire.infra.postgres.database import Database, Row
from pyramid_solitaire.infra.redis.cache import Cache, Script
from pyramid_solitaire.leaderboards.entries import Audience
from pyramid_solitaire.wire.cursors import Place

_TTL_S = 24 * 3600
_BUILD_TTL_S = 60
_MAX_CHANGES = 5000
_BUILD_CHUNK = 1000
REFRESH_S = 1
_REFRESH_FOR_S = 3600
_MAX_REFRESHED = 64
_MIN_TIME = datetime.min.replace(tzinfo=UTC)

# After a crash Postgres may hand out again the ids of transactions that left nothing behind, so
# the horizon never runs ahead of the last committed `boards_xid`.
_HORIZON = """
    SELECT least(
        CAST(CAST(pg_snapshot_xmin(pg_current_snapshot()) AS text) AS bigint),
        (SELECT coalesce(max(boards_xid), 0) + 1 FROM players)
    ) AS horizon
"""
_READ_HORIZON = text(_HORIZON)
_CHANGES = text(f"""
    SELECT asked.board, horizon, changed.id AS player_id, audience, score, achieved_at
    FROM ({_HORIZON}) AS snapshot
    CROSS JOIN unnest(CAST(:boards AS bigint[]), CAST(:since AS bigint[])) AS asked (board, since)
    LEFT JOIN LATERAL (
        SELECT id FROM players WHERE boards_xid >= since ORDER BY boards_xid LIMIT {_MAX_CHANGES}
    ) AS changed ON true
    LEFT JOIN LATERAL (
        SELECT * FROM board_entries WHERE player_id = changed.id AND board = asked.board LIMIT 1
    ) AS entry ON true
""")
_CHUNK = text(f"""
    SELECT player_id, audience, score, achieved_at FROM board_entries
    WHERE board = :board
      AND (audience, score, achieved_at, player_id) > (:audience, :score, :achieved_at, :player_id)
    ORDER BY audience, score, achieved_at, player_id LIMIT {_BUILD_CHUNK}
""")

# ARGV: since, horizon, lifetime, how many changes, a player and a member for each, then ranges.
# A slower reader may write older entries over newer ones. It then sets the horizon back to its
# own, so the next reader fetches them again.
_APPLY_AND_COUNT = Script("""
local key, changes = KEYS[1], tonumber(ARGV[4])
local horizon = redis.call('ZRANGEBYLEX', key, '[x', '+')[1]
if not horizon or tonumber(horizon:sub(2)) < tonumber(ARGV[1]) then return false end
local changed = false
for index = 5, 4 + 2 * changes, 2 do
  local prefix, member = 'i' .. ARGV[index], ARGV[index + 1]
  local old = redis.call('ZRANGEBYLEX', key, '[' .. prefix, '(' .. prefix .. '\\255')[1] or prefix
  if old ~= prefix .. member then
    changed = true
    redis.call('ZREM', key, old, old:sub(#prefix + 1))
    if member ~= '' then redis.call('ZADD', key, 0, member, 0, prefix .. member) end
  end
end
if changed or tonumber(ARGV[2]) > tonumber(horizon:sub(2)) then
  redis.call('ZREM', key, horizon)
  redis.call('ZADD', key, 0, 'x' .. ARGV[2])
end
redis.call('EXPIRE', key, ARGV[3])
local counts = {}
for index = 5 + 2 * changes, #ARGV, 2 do
  table.insert(counts, redis.call('ZLEXCOUNT', key, '[' .. ARGV[index], '(' .. ARGV[index + 1]))
end
return counts
""")
# KEYS: the recently read boards, then boards. ARGV: the ids of boards to mark as read.
_HORIZONS = Script("""
local found, now = {}, redis.call('TIME')[1]
for _, board in ipairs(ARGV) do redis.call('ZADD', KEYS[1], now, board) end
for index = 2, #KEYS do
  found[index - 1] = (redis.call('ZRANGEBYLEX', KEYS[index], '[x', '+')[1] or ''):sub(2)
end
return found
""")
# KEYS: the recently read boards, a lock. ARGV: the lock's lifetime, then how long and how many
# boards to keep. Returns the boards if it got the lock.
_CLAIM_REFRESH = Script("""
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', redis.call('TIME')[1] - ARGV[2])
redis.call('ZREMRANGEBYRANK', KEYS[1], 0, -1 - ARGV[3])
local boards = redis.call('ZRANGE', KEYS[1], 0, -1)
return #boards > 0 and redis.call('SET', KEYS[2], '', 'NX', 'EX', ARGV[1]) and boards
""")
# KEYS: draft. ARGV: lifetime, then a player and a member for each entry.
_ADD_TO_DRAFT = Script("""
for index = 2, #ARGV, 2 do
  redis.call('ZADD', KEYS[1], 0, ARGV[index + 1], 0, 'i' .. ARGV[index] .. ARGV[index + 1])
end
return redis.call('EXPIRE', KEYS[1], ARGV[1])
""")
# KEYS: draft, board. ARGV: entries, horizon, lifetime. The count shows whether Redis lost any.
_PUBLISH_DRAFT = Script("""
if redis.call('ZCARD', KEYS[1]) ~= 2 * tonumber(ARGV[1]) then return redis.call('DEL', KEYS[1]) end
redis.call('ZADD', KEYS[1], 0, 'x' .. ARGV[2])
redis.call('UNLINK', KEYS[2])
redis.call('RENAME', KEYS[1], KEYS[2])
return redis.call('EXPIRE', KEYS[2], ARGV[3])
""")


class RankQuery(NamedTuple):
    board: int
    groups: Sequence[Audience]
    places: Sequence[Place]


class PendingChanges(NamedTuple):
    """The changes to a board that Postgres has since the horizon cached in Redis."""

    since: int
    rows: list[Row]


class Counts(NamedTuple):
    total: int
    ahead: list[int]
    """For each place in the query, the number of entries ahead of it."""


class RankCache:
    def __init__(
        self, database: Database, cache: Cache, background: Background, worker_id: str
    ) -> None:
        self._database = database
        self._cache = cache
        self._background = background
        self._draft = cache.key(f"ranks1-draft:{worker_id}")
        self._recent_boards = cache.key("ranks1-read")
        self._building = False
        self.recently_used = LRUCache[int, None](_MAX_REFRESHED)
        """The large boards that this worker has queried most recently."""

    async def pending_changes(self, boards: list[int]) -> dict[int, PendingChanges]:
        """Reads what `count` must apply first. Boards that are not cached are left out."""
        self.recently_used.update(dict.fromkeys(boards))
        return await self._changes(await self._horizons(boards, read=True))

    async def count(self, query: RankQuery, pending: Mapping[int, PendingChanges]) -> Counts | None:
        """None if the cache cannot answer yet; it then rebuilds itself in the background."""
        board, groups, places = query
        if board not in pending:
            return None
        since, rows = pending[board]
        horizon = rows[0].horizon
        if len(rows) == _MAX_CHANGES or horizon < since:  # Stale, or from another cluster.
            self._rebuild_soon(board)
            return None
        changes = [row for row in rows if row.player_id]
        ranges = [
            bound
            for end in (b"\xff", *map(_sort_key, places))
            for group in groups
            for bound in (bytes([group]), bytes([group]) + end)
        ]
        counts = await self._cache.run(
            _APPLY_AND_COUNT,
            [self._key(board)],
            [since, horizon, _TTL_S, len(changes), *_pairs(changes), *ranges],
        )
        if counts is None:
            return None
        step = len(groups)
        total, *ahead = (sum(counts[at : at + step]) for at in range(0, len(counts), step))
        return Counts(total, ahead)

    async def refresh_recent(self) -> None:
        """Updates recently read boards one by one, with pauses, so that no request waits long."""
        keys = [self._recent_boards, self._cache.key("ranks1-upkeep")]
        boards = await self._cache.run(
            _CLAIM_REFRESH, keys, [REFRESH_S, _REFRESH_FOR_S, _MAX_REFRESHED]
        )
        if not boards:
            return
        horizon = await self._database.value(_READ_HORIZON)
        for board, since in (await self._horizons([*map(int, boards)], read=False)).items():
            if since != horizon:
                pending = await self._changes({board: since})
                await self.count(RankQuery(board, [Audience.PEOPLE], []), pending)
                await asyncio.sleep(REFRESH_S / len(boards))

    async def _horizons(self, boards: list[int], *, read: bool) -> dict[int, int]:
        keys = [self._recent_boards, *map(self._key, boards)]
        stored = boards and await self._cache.run(_HORIZONS, keys, boards if read else [])
        since = {}
        for board, horizon in zip(boards, stored or (), strict=False):
            if horizon:
                since[board] = int(horizon)
            else:
                self._rebuild_soon(board)
        return since

    async def _changes(self, since: Mapping[int, int]) -> dict[int, PendingChanges]:
        pending = {board: PendingChanges(horizon, []) for board, horizon in since.items()}
        if since:
            for row in await self._database.rows(
                _CHANGES, boards=[*since], since=[*since.values()]
            ):
                pending[row.board].rows.append(row)
        return pending

    def _key(self, board: int) -> str:
        return self._cache.key(f"ranks1:{board}")

    def _rebuild_soon(self, board: int) -> None:
        if not self._building:
            self._building = True
            self._background.start(self._rebuild(board))

    async def _rebuild(self, board: int) -> None:
        try:
            horizon = await self._database.value(_READ_HORIZON)
            await self._cache.call("UNLINK", self._draft)
            # The scan can meet a player whose entry changes twice, or never. Their `boards_xid` is
            # past the horizon, so the first read corrects them, provided that they were added only
            # once.
            seen: set[str] = set()
            after = {"audience": -1, "score": 0, "achieved_at": _MIN_TIME, "player_id": ""}
            while rows := await self._database.rows(_CHUNK, board=board, **after):
                fresh = [row for row in rows if row.player_id not in seen]
                seen.update(row.player_id for row in fresh)
                added = await self._cache.run(
                    _ADD_TO_DRAFT, [self._draft], [_BUILD_TTL_S, *_pairs(fresh)]
                )
                if added is None:
                    return
                after = rows[-1]._asdict()
            await self._cache.run(
                _PUBLISH_DRAFT, [self._draft, self._key(board)], [len(seen), horizon, _TTL_S]
            )
        finally:
            self._building = False


def _sort_key(place: Place) -> bytes:
    microseconds = (place.at - _MIN_TIME) // timedelta.resolution
    return (place.score + 2**63).to_bytes(8) + microseconds.to_bytes(8) + place.id.encode()


def _pairs(rows: Sequence[Row]) -> list[str | bytes]:
    """Each row's player and member; the member is empty for a player who has no entry."""
    pairs: list[str | bytes] = []
    for row in rows:
        member = b""
        if row.audience is not None:
            place = Place(row.score, row.achieved_at, row.player_id)
            member = bytes([row.audience]) + _sort_key(place)
        pairs += (row.player_id, member)
    return pairs
