"""Locks players. Whatever writes their statistics or board entries has to show a `LockedPlayer`."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import BigInteger, ColumnElement, Text, Update, any_, cast, func, select, update

from pyramid_solitaire.infra.postgres.clauses import among
from pyramid_solitaire.infra.postgres.database import Transaction
from pyramid_solitaire.infra.postgres.schema import players


@dataclass(slots=True)
class LockedPlayer:
    """A player whose row this transaction has locked. Whoever changes the row keeps this true."""

    id: str
    bot: bool
    hidden: bool
    deleted: bool


def _locking(which: ColumnElement[bool]) -> Update:
    """`boards_xid` is how cached ranks find out whose entries to read again."""
    return (
        update(players)
        .where(which)
        .values(boards_xid=cast(cast(func.pg_current_xact_id(), Text), BigInteger))
        .returning(*players.c["id", "bot", "hidden", "deleted"])
    )


_in_order = select(players.c.id).where(among(players.c.id, "ids")).order_by(players.c.id)
_free = _in_order.with_for_update(key_share=True, skip_locked=True).correlate(None)
_LOCK_IN_ORDER = _in_order.with_for_update(key_share=True)
_TAKE = _locking(among(players.c.id, "ids"))
_TAKE_FREE = _locking(players.c.id == any_(func.array(_free.scalar_subquery())))


async def lock_players(tx: Transaction, player_ids: Collection[str]) -> dict[str, LockedPlayer]:
    """Takes all the player locks that a transaction will need, at once and in id order."""
    # Locking within the update would deadlock: having waited, it goes back to the row's old
    # version and queues there behind those who now wait for it.
    if len(player_ids) > 1:
        await tx.rows(_LOCK_IN_ORDER, ids=list(player_ids))
    return await _take(tx, _TAKE, player_ids)


async def try_lock_players(tx: Transaction, player_ids: Collection[str]) -> dict[str, LockedPlayer]:
    """Leaves out whoever is locked already, and so never waits."""
    return await _take(tx, _TAKE_FREE, player_ids)


async def _take(
    tx: Transaction, statement: Update, player_ids: Collection[str]
) -> dict[str, LockedPlayer]:
    rows = await tx.rows(statement, ids=list(player_ids)) if player_ids else ()
    return {row.id: LockedPlayer(*row) for row in rows}
