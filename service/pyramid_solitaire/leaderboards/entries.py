"""Writes board entries. Every write needs an `Entrant`, which only locking the player gives."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from sqlalchemy import BigInteger, Text, cast, delete, func, select, update

from pyramid_solitaire.leaderboards.boards import Audience, Mark
from pyramid_solitaire.store.database import Transaction
from pyramid_solitaire.store.statement import Statement, among, given, matches
from pyramid_solitaire.store.tables import board_entries, players


class Entrant(NamedTuple):
    id: str
    bot: bool
    hidden: bool
    deleted: bool

    @property
    def audience(self) -> Audience:
        return Audience.of(bot=self.bot, hidden=self.hidden)


_in_order = select(players.c.id).where(among(players.c.id, "ids")).order_by(players.c.id)
_LOCK_IN_ORDER = Statement(_in_order.with_for_update(key_share=True))
_LOCK_FREE = Statement(_in_order.with_for_update(key_share=True, skip_locked=True))
# The stamp is how cached ranks find out whose entries to read again.
_STAMP = Statement(
    update(players)
    .where(among(players.c.id, "ids"))
    .values(boards_xid=cast(cast(func.pg_current_xact_id(), Text), BigInteger))
    .returning(*players.c[Entrant._fields])
)
_SET_FLAGS = Statement(
    update(players).where(*matches(players.c.id)).values(given(players, "bot", "hidden"))
)
_MOVE_ENTRIES = Statement(
    update(board_entries)
    .where(*matches(board_entries.c.player_id))
    .values(given(board_entries, "audience"))
)
_REMOVE = Statement(delete(board_entries).where(among(board_entries.c.player_id, "ids")))


def _upsert(on_conflict: str) -> Statement:
    return Statement(f"""
        INSERT INTO board_entries AS old (player_id, audience, board, score, achieved_at, game_id)
        SELECT * FROM unnest(
            CAST(:player_id AS text[]), CAST(:audience AS smallint[]), CAST(:board AS bigint[]),
            CAST(:score AS bigint[]), CAST(:achieved_at AS timestamptz[]), CAST(:game_id AS text[])
        )
        ON CONFLICT (player_id, board) DO UPDATE SET {on_conflict}
    """)


_TAKE_NEW = "score = excluded.score, achieved_at = excluded.achieved_at, game_id = excluded.game_id"

REPLACE = _upsert(_TAKE_NEW)
KEEP_BEST = _upsert(
    f"{_TAKE_NEW} WHERE (excluded.score, excluded.achieved_at) < (old.score, old.achieved_at)"
)
ADD = _upsert(
    "score = old.score + excluded.score,"
    " achieved_at = greatest(old.achieved_at, excluded.achieved_at)"
)


async def lock_entrants(tx: Transaction, player_ids: Collection[str]) -> dict[str, Entrant]:
    """Takes all the player locks that a transaction will need, at once and in id order."""
    # Locking within the update would deadlock: having waited, it goes back to the row's old
    # version and queues there behind those who now wait for it.
    if len(player_ids) > 1:
        await tx.rows(_LOCK_IN_ORDER, ids=list(player_ids))
    return await _stamp(tx, player_ids)


async def lock_free_entrants(tx: Transaction, player_ids: Collection[str]) -> dict[str, Entrant]:
    """Leaves out whoever is locked already, and so never waits."""
    return await _stamp(tx, [row[0] for row in await tx.rows(_LOCK_FREE, ids=list(player_ids))])


async def _stamp(tx: Transaction, player_ids: Collection[str]) -> dict[str, Entrant]:
    rows = await tx.rows(_STAMP, ids=list(player_ids))
    return {row["id"]: Entrant(*row) for row in rows}


async def enter(tx: Transaction, how: Statement, marks: Iterable[tuple[Entrant, Mark]]) -> None:
    """`how` is `REPLACE`, `KEEP_BEST` or `ADD`."""
    rows = [(entrant.id, entrant.audience, *mark) for entrant, mark in marks if not entrant.deleted]
    if rows:
        names = ("player_id", "audience", *Mark._fields)
        await tx.rows(how, **dict(zip(names, zip(*rows, strict=True), strict=True)))


async def reclassify(tx: Transaction, entrant: Entrant) -> None:
    """Stores changed `bot` and `hidden` flags, and moves the player's entries to match."""
    await tx.rows(_SET_FLAGS, id=entrant.id, bot=entrant.bot, hidden=entrant.hidden)
    await tx.rows(_MOVE_ENTRIES, player_id=entrant.id, audience=entrant.audience)


async def remove_entries(tx: Transaction, entrants: Iterable[Entrant]) -> None:
    await tx.rows(_REMOVE, ids=[entrant.id for entrant in entrants])
