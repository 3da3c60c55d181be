"""Who plays here: registering guests, and changing what is known of them."""

from datetime import timedelta

from sqlalchemy import bindparam, func, insert, select, update

from pyramid_solitaire import wire
from pyramid_solitaire.clock import Clock
from pyramid_solitaire.leaderboards.entries import lock_entrants, reclassify
from pyramid_solitaire.mint import Mint, is_id
from pyramid_solitaire.players.names import friendly_name
from pyramid_solitaire.players.tokens import Tokens
from pyramid_solitaire.store.database import Database, Queries
from pyramid_solitaire.store.statement import Statement, given, matches
from pyramid_solitaire.store.tables import players
from pyramid_solitaire.wire.errors import InvalidRequestError, NotFoundError

UNUSED_GUEST_LIFE = timedelta(days=30)

_INSERT = Statement(
    insert(players).values(given(players, "id", "name", "bot", "created_at", "sweep_at"))
)
_public = select(*players.c["id", "name", "bot"])
_READ = Statement(_public.where(*matches(players.c.id)))
_FIND = Statement(
    _public.where(
        func.strpos(func.lower(players.c.name), func.lower(bindparam("name"))) > 0,
        ~players.c.deleted,
    )
    .order_by(players.c.created_at.desc())
    .limit(200)
)
_RENAME = Statement(update(players).where(*matches(players.c.id)).values(given(players, "name")))


async def read_player(queries: Queries, player_id: str) -> wire.Player:
    return wire.Player(*(await queries.rows(_READ, id=player_id))[0])


class Roster:
    def __init__(self, database: Database, tokens: Tokens, mint: Mint, clock: Clock) -> None:
        self._database = database
        self._tokens = tokens
        self._mint = mint
        self._clock = clock

    async def register(self, form: wire.NewPlayer) -> wire.Registration:
        player = wire.Player(
            self._mint.id(), form.name or friendly_name(self._mint.random), form.bot
        )
        now = self._clock()
        async with self._database.transaction() as tx:
            await tx.rows(
                _INSERT,
                id=player.id,
                name=player.name,
                bot=player.bot,
                created_at=now,
                sweep_at=now + UNUSED_GUEST_LIFE,
            )
            issued = await self._tokens.insert(tx, player.id, label=None)
        return wire.Registration(player, issued.token)


async def change_player(
    database: Database,
    player_id: str,
    *,
    name: str | None = None,
    bot: bool | None = None,
    hidden: bool | None = None,
) -> wire.Player:
    async with database.transaction() as tx:
        found = await lock_entrants(tx, [player_id]) if is_id(player_id) else {}
        before = found.get(player_id)
        if before is None or before.deleted:
            raise NotFoundError("There is no player with this id")
        if before.bot and bot is False:
            raise InvalidRequestError("a bot cannot become a person again", "bot")
        after = before._replace(
            bot=bool(bot or before.bot), hidden=before.hidden if hidden is None else hidden
        )
        if after != before:
            await reclassify(tx, after)
        if name:
            await tx.rows(_RENAME, id=player_id, name=name)
        return await read_player(tx, player_id)


async def find_players(database: Database, name: str) -> list[wire.Player]:
    """The newest players whose name holds this text, in any letter case."""
    return [wire.Player(*row) for row in await database.rows(_FIND, name=name)]
