"""Games in Postgres. Whatever changes here is announced once it is committed."""

from collections.abc import Sequence
from functools import partial

from asyncpg import Record
from sqlalchemy import delete, select, update
from sqlalchemy.dialects.postgresql import insert

from pyramid_solitaire.games.game import Game, standing_log
from pyramid_solitaire.games.sessions import Sessions
from pyramid_solitaire.mint import is_id
from pyramid_solitaire.rules import Passes, Position
from pyramid_solitaire.store.database import Database, Queries, Transaction
from pyramid_solitaire.store.packing import pack_deck, unpack_deck
from pyramid_solitaire.store.statement import Statement, among, by_column, given, listed, matches
from pyramid_solitaire.store.tables import games
from pyramid_solitaire.wire.errors import NotFoundError

_PLAIN_FIELDS = tuple(name for name in Game.__struct_fields__ if name != "position")
_CHANGING = (
    "version", "revision", "log", "moves", "cleared", "elapsed_ms", "assisted", "first_attempt",
    "revealed", "end_reason", "finished_at", "expires_at", "due_at",
)  # fmt: skip

_one = select(games).where(*matches(games.c.id))
_READ = Statement(_one)
_LOCK = Statement(_one.with_for_update(key_share=True))
_LOCK_RACE = Statement(
    select(games)
    .where(*matches(games.c.race_code))
    .order_by(games.c.id)
    .with_for_update(key_share=True)
)
_READ_NEWER = Statement("""
    SELECT game.*
    FROM unnest(CAST(:ids AS text[]), CAST(:stamps AS int[])) AS known (id, stamp),
    LATERAL (SELECT * FROM games WHERE id = known.id LIMIT 1) AS game
    WHERE version + revision > stamp
""")
_INSERT = Statement(
    insert(games).values(given(games)).on_conflict_do_nothing().returning(games.c.id)
)
_LOCK_BEFORE = Statement("""
    SELECT game.id FROM unnest(
        CAST(:ids AS text[]), CAST(:stamps AS int[]), CAST(:previous AS bytea[])
    ) AS moved (id, stamp, previous), LATERAL (
        SELECT id FROM games WHERE id = moved.id AND version + revision = stamp - 1
            AND substr(log, length(log) - 5) = previous
        FOR NO KEY UPDATE SKIP LOCKED
    ) AS game
""")
_changed = listed(games, "id", *_CHANGING)
_SAVE = Statement(
    update(games)
    .where(among(games.c.id, "all_id"), games.c.id == _changed.c.id)
    .values({name: _changed.c[name] for name in _CHANGING})
)
_DELETE = Statement(delete(games).where(among(games.c.id, "ids")))


def no_such_game() -> NotFoundError:
    return NotFoundError("There is no such game, or it is not yours")


def game_from(row: Record) -> Game:
    dealt = Position.deal(unpack_deck(row["deck"]), Passes(row["passes"]))
    position = dealt.play_all(move for move, _ in standing_log(row["log"]))
    return Game(position=position, **{name: row[name] for name in _PLAIN_FIELDS})


def _columns(game: Game) -> dict[str, object]:
    return {
        **{name: getattr(game, name) for name in _PLAIN_FIELDS},
        "passes": game.passes,
        "cleared": game.position.cleared,
        "due_at": game.due_at,
    }


class GameStore:
    def __init__(self, database: Database, sessions: Sessions) -> None:
        self._database = database
        self._sessions = sessions

    async def find(self, game_id: str) -> Game | None:
        row = await self._database.row(_READ, id=game_id) if is_id(game_id) else None
        return game_from(row) if row else None

    async def read_own(self, player_id: str, game_id: str) -> Game:
        game = await self.find(game_id)
        if game is None or game.player_id != player_id:
            raise no_such_game()
        return game

    async def read_newer(self, stamps: dict[str, int]) -> list[Game]:
        rows = await self._database.rows(
            _READ_NEWER, ids=list(stamps), stamps=list(stamps.values())
        )
        return [game_from(row) for row in rows]

    async def lock(self, tx: Transaction, game_id: str) -> Game:
        row = await tx.row(_LOCK, id=game_id)
        if row is None:
            raise no_such_game()
        return self._current(row)

    async def lock_before(self, tx: Transaction, moved: Sequence[Game]) -> set[str]:
        """Locks those that are stored as they were before their last move. It never waits."""
        rows = await tx.rows(
            _LOCK_BEFORE,
            ids=[game.id for game in moved],
            stamps=[game.stamp for game in moved],
            previous=[game.previous_entry for game in moved],
        )
        return {row[0] for row in rows}

    async def lock_all_in(self, tx: Transaction, race_code: str) -> list[Game]:
        return [self._current(row) for row in await tx.rows(_LOCK_RACE, race_code=race_code)]

    async def insert(self, queries: Queries, game: Game) -> bool:
        """False if the player already has the one game of this sort that they may have."""
        if not await queries.row(_INSERT, deck=pack_deck(game.deck), **_columns(game)):
            return False
        queries.after_commit(partial(self._sessions.announce, game))
        return True

    async def save(self, tx: Transaction, *changed: Game) -> None:
        if changed:
            await tx.rows(_SAVE, **by_column([_columns(game) for game in changed]))
        for game in changed:
            tx.after_commit(partial(self._sessions.announce, game))

    async def delete(self, queries: Queries, game_ids: Sequence[str]) -> None:
        await queries.rows(_DELETE, ids=game_ids)

    def _current(self, row: Record) -> Game:
        """Saves replaying the log when this worker already holds the very same game."""
        known = self._sessions.held(row["id"])
        if known and known.stamp == row["version"] + row["revision"] and known.log == row["log"]:
            return known
        return game_from(row)
