"""Reveals a daily once its date is over and its last game has ended."""

import datetime

from sqlalchemy import bindparam, select, update

from pyramid_solitaire.store.database import Database
from pyramid_solitaire.store.statement import Statement, matches
from pyramid_solitaire.store.tables import dailies, games

_GAMES_AT_A_TIME = 1000

_LOCK_PAST = Statement(
    select(dailies.c.date, dailies.c.passes)
    .where(~dailies.c.revealed, dailies.c.date < bindparam("today"))
    .with_for_update(skip_locked=True)
)
_OPEN_GAME = Statement(
    select(games.c.id)
    .where(*matches(games.c.date, games.c.passes), ~games.c.revealed, games.c.finished_at.is_(None))
    .limit(1)
)
_REVEAL_DAILY = Statement(
    update(dailies).where(*matches(dailies.c.date, dailies.c.passes)).values(revealed=True)
)
_REVEAL_GAMES = Statement(f"""
    UPDATE games SET revealed = true, revision = revision + 1
    WHERE id = ANY(ARRAY(
        SELECT id FROM games JOIN dailies USING (date, passes)
        WHERE games.date < :today AND dailies.revealed AND NOT games.revealed
        LIMIT {_GAMES_AT_A_TIME} FOR NO KEY UPDATE OF games SKIP LOCKED
    ))
    RETURNING id
""")


async def reveal_past_dailies(database: Database, today: datetime.date) -> None:
    """Watchers find the change when they next compare with Postgres."""
    async with database.transaction() as tx:
        for daily in await tx.rows(_LOCK_PAST, today=today):
            if not await tx.row(_OPEN_GAME, **daily):
                await tx.rows(_REVEAL_DAILY, **daily)
    while len(await database.rows(_REVEAL_GAMES, today=today)) == _GAMES_AT_A_TIME:
        pass
