"""What time alone does to board entries: some lapse, and provisional ones become public."""

from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import bindparam, delete, select, update

from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.postgres.clauses import among
from pyramid_solitaire.infra.postgres.database import Database, Transaction
from pyramid_solitaire.infra.postgres.schema import board_entries
from pyramid_solitaire.leaderboards.entries import Audience
from pyramid_solitaire.players.locks import LockedPlayer, lock_players

_entry = board_entries.c
_is_due = _entry.due_at <= bindparam("now")
_DUE_PLAYERS = select(_entry.player_id).where(_is_due).order_by(_entry.due_at).limit(200)
_theirs = among(_entry.player_id, "ids"), _is_due
_PUBLISH = (
    update(board_entries)
    .where(*_theirs, _entry.audience.bitwise_and(Audience.PROVISIONAL) != 0)
    .values(audience=_entry.audience - Audience.PROVISIONAL, due_at=None)
)
_LAPSE = delete(board_entries).where(*_theirs)


async def settle_entries(tx: Transaction, players: Iterable[LockedPlayer], now: datetime) -> None:
    given = {"ids": [player.id for player in players], "now": now}
    await tx.execute(_PUBLISH, given)
    await tx.execute(_LAPSE, given)


async def settle_due_entries(database: Database, clock: Clock) -> None:
    while rows := await database.rows(_DUE_PLAYERS, now=(now := clock())):
        async with database.transaction() as tx:
            players = await lock_players(tx, {row.player_id for row in rows})
            await settle_entries(tx, players.values(), now)
        if not players:
            return
