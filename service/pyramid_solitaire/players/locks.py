"""Row locks on players. Writing a player's statistics or board entries takes a `LockedPlayer`."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, TypeAlias

from pyramid_solitaire.infra.postgres.database import Transaction
from pyramid_solitaire.infra.postgres.reads import Query, Read, Rows, StaleReadError
from pyramid_solitaire.infra.postgres.schema import stats

_STATS = [str(each.key) for each in stats.c]  # msgspec takes no subclass of `str` as a key.


@dataclass(slots=True)
class LockedPlayer:
    """A player whose row this transaction has locked. Keep it in step with the rows."""

    id: str
    bot: bool
    hidden: bool
    deleted: bool
    private: bool
    stats: dict[str, dict[str, Any]]
    """Their rows of `stats`, by pass mode. Only the holder of this lock changes those."""


LockedPlayers: TypeAlias = dict[str, LockedPlayer]


def lock_query(condition: str = "true", *, wait: bool = True) -> Query:
    """Locks nobody unless the SQL `condition` holds, and without `wait` skips the locked.

    The rank cache uses `boards_xid` to find the players whose entries may have changed.
    """
    # By `ctid`, the update finds only the rows that did not change after the statement began. By
    # id, it would return to a row's old version and queue behind its waiters, which deadlocks.
    ctes = f"""
        locked AS (
            SELECT id, bot, hidden, deleted, private, ctid FROM players
            WHERE id = ANY(:player_ids) AND {condition}
            ORDER BY id FOR NO KEY UPDATE {"" if wait else "SKIP LOCKED"}
        ), stamped AS (
            UPDATE players SET boards_xid = CAST(CAST(pg_current_xact_id() AS text) AS bigint)
            WHERE ctid = ANY(ARRAY(SELECT ctid FROM locked)) RETURNING id
        )
    """
    select = f"""
        SELECT id IN (SELECT id FROM stamped), id, bot, hidden, deleted, private,
            ARRAY(SELECT ROW({", ".join(_STATS)}) FROM stats WHERE player_id = locked.id)
        FROM locked
    """
    return Query(select, ctes)


_LOCK = lock_query()
SKIP_LOCKED = lock_query(wait=False)


def locked_players(player_ids: Collection[str], query: Query = _LOCK) -> Read[LockedPlayers]:
    """Read it once a transaction, with every player needed. Locks in id order against deadlocks."""
    return Read(query, _players_from, player_ids=list(player_ids))


async def lock_players(tx: Transaction, player_ids: Collection[str]) -> LockedPlayers:
    return await tx.read(locked_players(player_ids)) if player_ids else {}


def _players_from(rows: Rows) -> LockedPlayers:
    found = {}
    for is_fresh, player_id, bot, hidden, deleted, private, stats_rows in rows:
        if not is_fresh:
            raise StaleReadError
        named = [dict(zip(_STATS, row, strict=True)) for row in stats_rows]
        by_mode = {row["passes"]: row for row in named}
        found[player_id] = LockedPlayer(player_id, bot, hidden, deleted, private, by_mode)
    return found
