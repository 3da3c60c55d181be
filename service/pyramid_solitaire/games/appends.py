"""Group commit: all moves that arrive while one statement runs go into the next."""

import asyncio
from typing import NamedTuple

from pyramid_solitaire.games.game import Game
from pyramid_solitaire.games.sessions import Sessions
from pyramid_solitaire.metrics import COMMIT_SECONDS, MOVES
from pyramid_solitaire.store.database import Database
from pyramid_solitaire.store.packing import ENTRY_BYTES
from pyramid_solitaire.store.statement import Statement

_MOST_IN_A_BATCH = 500

# An equal stamp proves that the move was checked against the stored position and deadline.
# Locked rows are skipped, so a batch never waits on a transaction and never deadlocks with one.
_APPEND = Statement("""
    UPDATE games SET
        log = log || batch.entry, version = version + 1, moves = batch.moves,
        cleared = batch.cleared, elapsed_ms = batch.elapsed_ms, assisted = batch.assisted,
        expires_at = batch.expires_at
    FROM unnest(
        CAST(:ids AS text[]), CAST(:stamps AS int[]), CAST(:entries AS bytea[]),
        CAST(:moves AS int[]), CAST(:cleared AS int[]), CAST(:elapsed_ms AS bigint[]),
        CAST(:assisted AS boolean[]), CAST(:expires_at AS timestamptz[])
    ) AS batch (id, stamp, entry, moves, cleared, elapsed_ms, assisted, expires_at),
    LATERAL (
        SELECT id FROM games WHERE id = batch.id AND version + revision = batch.stamp - 1
        FOR NO KEY UPDATE SKIP LOCKED
    ) AS unchanged
    WHERE games.id = unchanged.id
    RETURNING games.id
""")


class _Append(NamedTuple):
    game: Game
    stored: asyncio.Future[bool]


class Appends:
    def __init__(self, database: Database, sessions: Sessions) -> None:
        self._database = database
        self._sessions = sessions
        self._waiting: dict[str, _Append] = {}
        self._arrived = asyncio.Event()

    def append(self, game: Game) -> asyncio.Future[bool]:
        """Commits the last move of `game`. False if the stored game is not the one before it."""
        stored: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        if game.id in self._waiting:
            stored.set_result(False)
        else:
            self._waiting[game.id] = _Append(game, stored)
            self._arrived.set()
        return stored

    async def run(self) -> None:
        while True:
            await self._arrived.wait()
            batch = [self._waiting.pop(key) for key in list(self._waiting)[:_MOST_IN_A_BATCH]]
            if not self._waiting:
                self._arrived.clear()
            try:
                with COMMIT_SECONDS.time():
                    stored = await self._commit([append.game for append in batch])
            except Exception as error:
                # Those that queued behind it would only wait out a second deadline.
                batch += self._waiting.values()
                self._waiting.clear()
                self._arrived.clear()
                for append in batch:
                    if not append.stored.done():
                        append.stored.set_exception(error)
                continue
            MOVES.inc(len(stored))
            for game, future in batch:
                if not future.done():
                    future.set_result(game.id in stored)
                if game.id in stored:
                    self._sessions.announce(game)

    async def _commit(self, games: list[Game]) -> set[str]:
        rows = await self._database.rows(
            _APPEND,
            ids=[game.id for game in games],
            stamps=[game.stamp for game in games],
            entries=[game.log[-ENTRY_BYTES:] for game in games],
            moves=[game.moves for game in games],
            cleared=[game.position.cleared for game in games],
            elapsed_ms=[game.elapsed_ms for game in games],
            assisted=[game.assisted for game in games],
            expires_at=[game.expires_at for game in games],
        )
        return {row[0] for row in rows}
