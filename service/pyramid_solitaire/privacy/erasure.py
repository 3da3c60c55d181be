"""Deletes players who ask for it, and guests who never played."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import bindparam, delete, exists, func, select, update

from pyramid_solitaire.clock import Clock
from pyramid_solitaire.games.store import GameStore
from pyramid_solitaire.leaderboards.entries import lock_entrants, remove_entries
from pyramid_solitaire.players.names import DELETED_NAME
from pyramid_solitaire.players.roster import UNUSED_GUEST_LIFE
from pyramid_solitaire.players.tokens import Tokens
from pyramid_solitaire.races.lobbies import Lobbies
from pyramid_solitaire.races.reading import RaceReader
from pyramid_solitaire.store.database import Database
from pyramid_solitaire.store.statement import Statement, among, given, matches
from pyramid_solitaire.store.tables import games, players, seats, stats, tokens

# Cached ranks learn of a deletion from the player's row, so it outlives them.
_PLACEHOLDER_LIFE = timedelta(days=2)
_AT_A_TIME = 500

_FORGET = Statement(
    update(players)
    .where(*matches(players.c.id))
    .values(name=DELETED_NAME, deleted=True, hidden=True, **given(players, "sweep_at"))
)
_DELETE_STATS = Statement(delete(stats).where(*matches(stats.c.player_id)))
_SOLO_GAMES = Statement(
    select(games.c.id)
    .where(*matches(games.c.player_id), games.c.race_code.is_(None))
    .limit(_AT_A_TIME)
)
_due = (
    select(players.c.id)
    .where(players.c.sweep_at <= bindparam("now"))
    .order_by(players.c.sweep_at)
    .limit(_AT_A_TIME)
    .with_for_update(key_share=True, skip_locked=True)
    .cte("due")
)
_CLAIM_DUE = Statement(
    update(players)
    .where(players.c.id == _due.c.id)
    .values(given(players, "sweep_at"))
    .returning(players.c.id, players.c.deleted)
)
# Someone who has made a second token, such as a recovery key, means to come back.
_DELETE_UNUSED = Statement(
    delete(players).where(
        among(players.c.id, "ids"),
        ~exists().where(games.c.player_id == players.c.id),
        ~exists().where(seats.c.player_id == players.c.id),
        select(func.count()).where(tokens.c.player_id == players.c.id).scalar_subquery() < 2,
    )
)


@dataclass
class Eraser:
    database: Database
    tokens: Tokens
    games: GameStore
    races: RaceReader
    lobbies: Lobbies
    clock: Clock

    async def erase(self, player_id: str) -> None:
        """Race games stay, under a placeholder name, because they are rivals' results too."""
        for code in await self.races.unfinished_codes(player_id):
            await self.lobbies.leave(player_id, code)
        async with self.database.transaction() as tx:
            entrants = await lock_entrants(tx, [player_id])
            await remove_entries(tx, entrants.values())
            await tx.rows(_DELETE_STATS, player_id=player_id)
            await tx.rows(_FORGET, id=player_id, sweep_at=self.clock() + _PLACEHOLDER_LIFE)
            await self.tokens.revoke_all(tx, player_id)
        await self._delete_solo_games(player_id)

    async def sweep(self) -> None:
        """Drops unused guests, and finishes any erasure that a crash cut short."""
        now = self.clock()
        while due := await self.database.rows(
            _CLAIM_DUE, now=now, sweep_at=now + UNUSED_GUEST_LIFE
        ):
            for player_id, deleted in due:
                if deleted:
                    await self._delete_solo_games(player_id)
            await self.database.rows(_DELETE_UNUSED, ids=[row["id"] for row in due])

    async def _delete_solo_games(self, player_id: str) -> None:
        while rows := await self.database.rows(_SOLO_GAMES, player_id=player_id):
            await self.games.delete(self.database, [row["id"] for row in rows])
