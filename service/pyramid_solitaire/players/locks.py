"""Row locks on players. Writing a player's statistics or board entries takes a `LockedPlayer`."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import BigInteger, ColumnElement, Text, Update, any_, cast, func, select, update

from pyramid_solitaire.infra.postgres.clauses import among
from pyramid_solitaire.infra.postgres.database import Transaction
from pyramid_solitaire.infra.postgres.schema import players


@dataclass(slots=True)
class LockedPlayer:
    """A player whose row this transaction has locked. Keep it in step with the row."""

    id: str
    bot: bool
    hidden: bool
    deleted: bool


def _stamp_boards_xid(condition: ColumnElement[bool]) -> Update:
    """The rank cache uses `boards_xid` to find the players whose entries may have changed."""
    return (
        update(players)
        .where(condition)
        .values(boards_xid=cast(cast(func.pg_current_xact_id(), Text), BigInteger))
        .returning(*players.c["id", "bot", "hidden", "deleted"])
    )


_in_order = select(players.c.id).where(among(players.c.id, "ids")).order_by(players.c.id)
_unlocked = _in_order.with_for_update(key_share=True, skip_locked=True).correlate(None)
_LOCK_IN_ORDER = _in_order.with_for_update(key_share=True)
_LOCK = _stamp_boards_xid(among(players.c.id, "ids"))
_LOCK_UNLOCKED = _stamp_boards_xid(players.c.id == any_(func.array(_unlocked.scalar_subquery())))


async def lock_players(tx: Transaction, player_ids: Collection[str]) -> dict[str, LockedPlayer]:
    """Call once a transaction, with every player it needs. Locks in id order against deadlocks."""
    # Lock with a SELECT first. An UPDATE that has waited for a lock returns to the row's old
    # version and queues behind the transactions now waiting for it, which deadlocks.
    if len(player_ids) > 1:
        await tx.rows(_LOCK_IN_ORDER, ids=list(player_ids))
    return await _lock(tx, _LOCK, player_ids)


async def try_lock_players(tx: Transaction, player_ids: Collection[str]) -> dict[str, LockedPlayer]:
    """Never waits: players whose rows are already locked are left out of the result."""
    return await _lock(tx, _LOCK_UNLOCKED, player_ids)


async def _lock(
    tx: Transaction, statement: Update, player_ids: Collection[str]
) -> dict[str, LockedPlayer]:
    rows = await tx.rows(statement, ids=list(player_ids)) if player_ids else ()
    return {row.id: LockedPlayer(*row) for row in rows}
