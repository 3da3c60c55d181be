"""The log of operators' actions. An action sets some fields, and undoing it restores them."""

from datetime import datetime
from typing import Any, TypeAlias

from sqlalchemy import ColumnElement, delete, exists, func, insert, select, update

from pyramid_solitaire import wire
from pyramid_solitaire.infra.postgres.clauses import among
from pyramid_solitaire.infra.postgres.database import Queries, Transaction
from pyramid_solitaire.infra.postgres.schema import clubs, operator_actions, players
from pyramid_solitaire.moderation.rows import fields_of
from pyramid_solitaire.players.locks import LockedPlayer
from pyramid_solitaire.wire.admin import MAX_LISTED
from pyramid_solitaire.wire.errors import NotFoundError

Fields: TypeAlias = dict[str, Any]

_log, _later = operator_actions.c, operator_actions.alias().c
_ERASE = delete(operator_actions).where(among(_log.player_id, "ids"))
_NO_TITLE = {"title": None, "title_author_id": None}
_LATEST = (
    select(
        operator_actions,
        func.coalesce(
            select(players.c.name).where(players.c.id == _log.player_id).scalar_subquery(),
            select(clubs.c.name).where(clubs.c.id == _log.subject_id).scalar_subquery(),
        ).label("name"),
        exists().where(_later.undoes == _log.number).label("undone"),
    )
    .order_by(_log.number.desc())
    .limit(MAX_LISTED)
)


async def record(tx: Transaction, at: datetime, columns: Fields) -> wire.OperatorAction:
    number = await tx.value(insert(operator_actions).returning(_log.number), at=at, **columns)
    return await read_action(tx, number)


async def read_action(queries: Queries, number: int) -> wire.OperatorAction:
    if not (0 < number < 2**31 and (found := await _read(queries, _log.number == number))):
        raise NotFoundError(f"There is no action {number}")
    return found[0]


async def latest_actions(queries: Queries, **wanted: str) -> list[wire.OperatorAction]:
    """`wanted` gives the values of some columns, such as `player_id`."""
    return await _read(queries, *(_log[name] == value for name, value in wanted.items()))


async def hidden_before_ban(queries: Queries, player_id: str) -> bool:
    bans = select(_log.before).where(
        _log.player_id == player_id, _log.after.contains({"banned": True})
    )
    before = await queries.value(bans.order_by(_log.number.desc()).limit(1))
    return bool(before and before["hidden"])


async def erase_actions(tx: Transaction, player: LockedPlayer) -> None:
    await tx.execute(_ERASE, {"ids": [player.id]})
    # An action on a race stays, but without the title that they wrote.
    for fields in (_log.before, _log.after):
        theirs = update(operator_actions).where(fields.contains({"title_author_id": player.id}))
        await tx.execute(theirs.values({fields: fields.concat(_NO_TITLE)}))


async def _read(queries: Queries, *conditions: ColumnElement[bool]) -> list[wire.OperatorAction]:
    return [
        wire.OperatorAction(**fields_of(row))
        for row in await queries.rows(_LATEST.where(*conditions))
    ]
