"""Who plays here: registering guests, finding them, and changing their rows."""

from collections.abc import Collection, Sequence
from datetime import timedelta

from msgspec import to_builtins
from sqlalchemy import bindparam, func, insert, select, update

from pyramid_solitaire import wire
from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.ids import RandomIds, is_id
from pyramid_solitaire.infra.postgres.clauses import among, matches
from pyramid_solitaire.infra.postgres.database import Database, Queries, Transaction
from pyramid_solitaire.infra.postgres.schema import players
from pyramid_solitaire.players.locks import LockedPlayer
from pyramid_solitaire.players.name_rules import NameRules
from pyramid_solitaire.players.names import friendly_name
from pyramid_solitaire.players.tokens import Tokens
from pyramid_solitaire.wire.errors import NotFoundError

UNUSED_GUEST_LIFE = timedelta(days=30)

_INSERT = insert(players)
_UPDATE = update(players).where(players.c.id == bindparam("player_id"))
_public = select(*players.c["id", "name", "bot"])
_READ = _public.where(*matches(players.c.id))
_READ_LIVING = _READ.add_columns(players.c.invites).where(~players.c.deleted)
_BANNED = select(players.c.id).where(among(players.c.id, "ids"), players.c.banned)
_LOCKED_NAME = select(players.c.name).where(*matches(players.c.id), players.c.name_locked)
_VISIBLE_NAME = select(players.c.name).where(
    *matches(players.c.id), ~players.c.hidden, ~players.c.deleted
)


class Roster:
    def __init__(
        self,
        database: Database,
        tokens: Tokens,
        name_rules: NameRules,
        ids: RandomIds,
        clock: Clock,
    ) -> None:
        self._name_rules = name_rules
        self._database = database
        self._tokens = tokens
        self._ids = ids
        self._clock = clock

    async def register(self, form: wire.NewPlayer) -> wire.Registration:
        self._name_rules.check_player(form.name)
        name = form.name or friendly_name(self._ids.random)
        player, now = wire.Player(self._ids.id(), name, form.bot, "friends"), self._clock()
        row = to_builtins(player) | {"created_at": now}
        async with self._database.transaction() as tx:
            await tx.execute(_INSERT, row | {"sweep_at": now + UNUSED_GUEST_LIFE})
            issued = await self._tokens.insert(tx, player.id, label=None)
        return wire.Registration(player, issued.token)


async def read_player(queries: Queries, player_id: str) -> wire.Player:
    return wire.Player(*(await queries.rows(_READ, id=player_id))[0])


async def read_living(queries: Queries, player_id: str) -> wire.Player:
    """With what only they may see."""
    row = await queries.row(_READ_LIVING, id=player_id) if is_id(player_id) else None
    if row is None:
        raise no_such_player()
    return wire.Player(*row)


async def visible_name(queries: Queries, player_id: str) -> str | None:
    """None for one who is hidden or deleted."""
    name: str | None = await queries.value(_VISIBLE_NAME, id=player_id)
    return name


async def locked_name(queries: Queries, player_id: str) -> str | None:
    """The name that the operator has given the player, while that holds."""
    name: str | None = await queries.value(_LOCKED_NAME, id=player_id)
    return name


async def banned_among(queries: Queries, player_ids: Collection[str]) -> set[str]:
    return {row.id for row in await queries.rows(_BANNED, ids=list(player_ids))}


def no_such_player() -> NotFoundError:
    return NotFoundError("There is no player with this id")


async def find_players(database: Database, name: str) -> list[wire.Player]:
    """The newest players whose name holds this text, in any letter case."""
    holds_it = func.strpos(func.lower(players.c.name), func.lower(name)) > 0
    newest = _public.where(holds_it, ~players.c.deleted).order_by(players.c.created_at.desc())
    return [wire.Player(*row) for row in await database.rows(newest.limit(200))]


async def player_ids_after(database: Database, last_id: str, most: int) -> Sequence[str]:
    later = select(players.c.id).where(players.c.id > last_id).order_by(players.c.id)
    return (await database.execute(later.limit(most))).scalars().all()


async def update_player(tx: Transaction, entrant: LockedPlayer, **columns: object) -> None:
    """Stores the entrant's flags, and any other columns that are given."""
    flags = {"bot": entrant.bot, "hidden": entrant.hidden, "deleted": entrant.deleted}
    await tx.execute(_UPDATE, {"player_id": entrant.id, **flags, **columns})
