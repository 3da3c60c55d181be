"""Commits the moves that leave their games open, many in one statement."""

import asyncio
from datetime import datetime

import msgspec

from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.sessions import Sessions
from pyramid_solitaire.metrics import COMMIT_SECONDS, MOVES
from pyramid_solitaire.store.batches import Batches
from pyramid_solitaire.store.database import Database
from pyramid_solitaire.store.packing import ENTRY_BYTES
from pyramid_solitaire.store.statement import Statement

_MOST_IN_A_BATCH = 500

# An equal stamp proves that the move was checked against the stored position and deadline. The
# entry before it is compared too, in case a failover lost commits and a stamp was used again.
# Locked rows are skipped, so a batch never waits on a transaction and never deadlocks with one.
_APPEND = Statement("""
    UPDATE games SET
        log = log || decode(batch.entry, 'base64'), version = version + 1, moves = batch.moves,
        cleared = batch.cleared, elapsed_ms = batch.elapsed_ms, assisted = batch.assisted,
        expires_at = batch.expires_at
    FROM json_to_recordset(:rows) AS batch (
        id text, stamp int, previous text, entry text, moves int, cleared int, elapsed_ms bigint,
        assisted boolean, expires_at timestamptz
    ), LATERAL (
        SELECT ctid FROM games WHERE id = batch.id AND version + revision = batch.stamp - 1
            AND substr(log, length(log) - 5) = decode(batch.previous, 'base64')
        FOR NO KEY UPDATE SKIP LOCKED
    ) AS unchanged
    WHERE games.ctid = unchanged.ctid
    RETURNING games.id
""")


class _Row(msgspec.Struct, gc=False):
    """Rows travel as JSON, which takes a third of the time that asyncpg needs for arrays."""

    id: str
    stamp: int
    previous: bytes
    entry: bytes
    moves: int
    cleared: int
    elapsed_ms: int
    assisted: bool
    expires_at: datetime


class Appends:
    def __init__(self, database: Database, sessions: Sessions) -> None:
        self._database = database
        self._sessions = sessions
        self.batches = Batches(self._commit, _MOST_IN_A_BATCH)

    def append(self, game: Game) -> asyncio.Future[Game | None]:
        """Commits the last move of `game`. None if the stored game is not the one before it."""
        return self.batches.join(game.id, game)

    async def _commit(self, games: list[Game]) -> dict[str, Game]:
        batch = [
            _Row(
                game.id,
                game.stamp,
                game.previous_entry,
                game.log[-ENTRY_BYTES:],
                game.moves,
                game.position.cleared,
                game.elapsed_ms,
                game.assisted,
                game.expires_at,
            )
            for game in games
        ]
        with COMMIT_SECONDS.time():
            rows = await self._database.rows(_APPEND, rows=msgspec.json.encode(batch).decode())
        asked = {game.id: game for game in games}
        stored = {row[0]: asked[row[0]] for row in rows}
        MOVES.inc(len(stored))
        for game in stored.values():
            self._sessions.announce(game)
        return stored
