"""Commits new games and moves in batches, a move only if its game is as it was checked."""

import asyncio
from datetime import datetime
from functools import partial

import msgspec

from pyramid_solitaire.games.endings import Endings
from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.packing import ENTRY_BYTES
from pyramid_solitaire.games.sessions import Sessions
from pyramid_solitaire.games.store import INSERT_GAMES, game_row
from pyramid_solitaire.infra.metrics import COMMIT_SECONDS, MOVES
from pyramid_solitaire.infra.postgres.batcher import Batcher, Waiter
from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.infra.postgres.reads import Query, Read
from pyramid_solitaire.players.locks import SKIP_LOCKED, locked_players

# An equal stamp proves that the move was checked against the stored position and deadline. The
# previous log entry is compared too, in case a failover lost commits and a stamp was reused. Locked
# rows are skipped, so a batch never waits for a transaction or deadlocks with one.
_UNCHANGED = f"""
    json_to_recordset({{moved}}) AS moved (
        id text, stamp int, previous text, entry text, moves int, cleared int, elapsed_ms bigint,
        assisted boolean, expires_at timestamptz
    ), LATERAL (
        SELECT ctid, id FROM games WHERE id = moved.id AND version + revision = moved.stamp - 1
            AND substr(log, length(log) - {ENTRY_BYTES - 1}) = decode(moved.previous, 'base64')
        FOR NO KEY UPDATE SKIP LOCKED
    ) AS unchanged
"""
_LOCK = Query(f"SELECT unchanged.id FROM {_UNCHANGED.format(moved=':moved')}")
# `ctid` saves a second index look-up. The id is compared too, as partitions can share a `ctid`.
_APPEND = f"""
    UPDATE games SET
        log = log || decode(moved.entry, 'base64'), version = version + 1, moves = moved.moves,
        cleared = moved.cleared, elapsed_ms = moved.elapsed_ms, assisted = moved.assisted,
        expires_at = moved.expires_at
    FROM {_UNCHANGED.format(moved="$1")}
    WHERE games.ctid = unchanged.ctid AND games.id = unchanged.id
    RETURNING games.id
"""
_ADD = f"""
    {INSERT_GAMES.sql.replace(":games", "$2")}
    WHERE EXISTS (SELECT FROM players WHERE id = given.player_id FOR KEY SHARE SKIP LOCKED)
    RETURNING id
"""
_WRITE_MOVES = f"WITH appended AS ({_APPEND}) SELECT ARRAY(TABLE appended)"
_WRITE_MOVES_AND_GAMES = f"""
    WITH appended AS ({_APPEND}), added AS ({_ADD})
    SELECT ARRAY(TABLE appended UNION ALL TABLE added)
"""


class _Moved(msgspec.Struct, gc=False):
    """Moves are sent as JSON, which takes a third of the time that asyncpg needs for arrays."""

    id: str
    stamp: int
    previous: bytes
    entry: bytes
    moves: int
    cleared: int
    elapsed_ms: int
    assisted: bool
    expires_at: datetime


class MoveWriter:
    """Writes a batch of new games and ordinary moves as one statement on the reserved connection.

    Moves that end a game are batched in a separate transaction, so that updating statistics and
    leaderboards does not delay ordinary moves.
    """

    def __init__(self, database: Database, sessions: Sessions, endings: Endings) -> None:
        self._database = database
        self._sessions = sessions
        self._endings = endings
        self.appends = Batcher(self._append, max_size=500, window_s=0.003)
        self.last_moves = Batcher(self._end, max_size=100, window_s=0.01)

    def add(self, game: Game) -> asyncio.Future[Game | None]:
        """Commits a new game. Resolves to None if its player's row is gone, or being deleted."""
        return self.appends.submit((game, True))

    def write(self, game: Game, waiter: Waiter[Game | None]) -> bool:
        """Commits the latest move of `game`, unless a clashing one is waiting: then returns False.

        The result is None if the stored game is not the state before the move, or its row is
        locked. The move must not end a race's game.
        """
        if game.end_reason:
            return self.last_moves.add(game, game.player_id, waiter)
        return self.appends.add((game, False), game.id, waiter)

    async def _append(self, batch: list[tuple[Game, bool]]) -> list[Game | None]:
        """Each game comes with whether it is new."""
        statement, arguments = _WRITE_MOVES, [_as_json([game for game, new in batch if not new])]
        if rows := [game_row(game) for game, new in batch if new]:
            statement = _WRITE_MOVES_AND_GAMES
            arguments.append(msgspec.json.encode(rows).decode())
        with COMMIT_SECONDS.time():
            # On asyncpg directly, which costs a third of what SQLAlchemy's engine does.
            async with self._database.reserved() as connection:
                written = set(await connection.fetchval(statement, *arguments))
        MOVES.inc(len(written) - sum(row["id"] in written for row in rows))
        stored = [game if game.id in written else None for game, _ in batch]
        self._sessions.announce(*filter(None, stored))
        return stored

    async def _end(self, games: list[Game]) -> list[Game | None]:
        async with self._database.transaction() as tx:
            locked, players = await tx.read(
                Read(_LOCK, lambda rows: {row[0] for row in rows}, moved=_as_json(games)),
                locked_players([game.player_id for game in games], SKIP_LOCKED),
            )
            lockable = [game for game in games if game.id in locked and game.player_id in players]
            recorded = {game.id: game for game in await self._endings.record(tx, lockable, players)}
            tx.after_commit(partial(MOVES.inc, len(recorded)))
        return [recorded.get(game.id) for game in games]


def _as_json(games: list[Game]) -> str:
    moved = [
        _Moved(
            game.id,
            game.stamp,
            game.log[-2 * ENTRY_BYTES : -ENTRY_BYTES],
            game.log[-ENTRY_BYTES:],
            game.moves,
            game.position.cleared,
            game.elapsed_ms,
            game.assisted,
            game.expires_at,
        )
        for game in games
    ]
    return msgspec.json.encode(moved).decode()
