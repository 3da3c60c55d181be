"""The log of operators' actions. An action sets some fields, and undoing it restores them."""

from datetime import datetime
from typing import Any, TypeAlias

from msgspec import Struct
from sqlalchemy import delete, insert, select

from pyramid_solitaire.infra.postgres.clauses import among
from pyramid_solitaire.infra.postgres.database import Queries, Transaction
from pyramid_solitaire.infra.postgres.schema import operator_actions
from pyramid_solitaire.players.locks import LockedPlayer
from pyramid_solitaire.wire.errors import NotFoundError

MAX_LISTED = 200

Fields: TypeAlias = dict[str, Any]

_log = operator_actions.c
_ERASE = delete(operator_actions).where(among(_log.player_id, "ids"))


class Action(Struct, kw_only=True):
    number: int | None
    """None if there was nothing to change, and so nothing to record."""
    at: datetime
    command: str
    subject: str
    """`player`, `game`, `race` or `report`."""
    subject_id: str
    player_id: str | None
    """The player concerned, if any. Deleting the player deletes the action."""
    before: Fields
    after: Fields
    note: str | None = None
    undoes: int | None = None


async def record(tx: Transaction, action: Action) -> int:
    row = {name: getattr(action, name) for name in Action.__struct_fields__ if name != "number"}
    number: int = await tx.value(insert(operator_actions).returning(_log.number), **row)
    return number


async def read_action(queries: Queries, number: int) -> Action:
    query = select(operator_actions).where(_log.number == number)
    if not (0 < number < 2**31 and (row := await queries.row(query))):
        raise NotFoundError(f"There is no action {number}")
    return Action(**row._asdict())


async def latest_actions(queries: Queries, player_id: str | None = None) -> list[Action]:
    query = select(operator_actions).order_by(_log.number.desc()).limit(MAX_LISTED)
    query = query.where(_log.player_id == player_id) if player_id else query
    return [Action(**row._asdict()) for row in await queries.rows(query)]


async def hidden_before_ban(queries: Queries, player_id: str) -> bool:
    bans = select(_log.before).where(
        _log.player_id == player_id, _log.after.contains({"banned": True})
    )
    before = await queries.value(bans.order_by(_log.number.desc()).limit(1))
    return bool(before and before["hidden"])


async def erase_actions(tx: Transaction, player: LockedPlayer) -> None:
    await tx.execute(_ERASE, {"ids": [player.id]})
