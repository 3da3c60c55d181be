"""Tracks whether Postgres refuses writes, because it is read-only or its disk is full."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from time import monotonic
from typing import Any, TypeAlias

import asyncpg
from sqlalchemy import Executable, text

from pyramid_solitaire.infra.store_errors import OutageLog
from pyramid_solitaire.wire.errors import UnavailableError

Query: TypeAlias = Callable[[Executable], Awaitable[Any]]

WRITE_ERRORS = (asyncpg.ReadOnlySQLTransactionError, asyncpg.DiskFullError)

_RECHECK_S = 1

_PING = text("SELECT 1")
# The series outgrows `work_mem` and spills to a temporary file. That fails on a full disk as a
# write would, but needs no privilege and leaves nothing behind.
_IS_READ_ONLY = text("""
    SELECT current_setting('transaction_read_only') = 'on' OR count(*) = 0
    FROM set_config('work_mem', '64kB', true) AS small,
    LATERAL generate_series(length(small), 8000)
""")


class Writability:
    def __init__(self, reconnect: Callable[[], None]) -> None:
        self._reconnect = reconnect
        self._outage = OutageLog(
            "postgres", began="store takes no writes", ended="store takes writes"
        )
        self._read_only = False
        self._failed_at = self._probed_at = float("-inf")

    def record_error(self, error: BaseException) -> UnavailableError:
        self._outage.record(error)
        self._read_only = isinstance(error, asyncpg.ReadOnlySQLTransactionError)
        self._failed_at = monotonic()
        return self._error()

    async def check(self, query: Query) -> None:
        """`/readyz` is public, so the disk is probed at most once a second."""
        if self._outage.ongoing:
            raise self._error()
        if monotonic() - self._probed_at < _RECHECK_S:
            await query(_PING)
        else:
            await self._probe(query)

    async def watch(self, query: Query) -> None:
        """Only a probe ends the outage, because reads and even small writes succeed during it."""
        while True:
            await asyncio.sleep(_RECHECK_S)
            if not self._outage.ongoing:
                continue
            if self._read_only:
                self._reconnect()  # The primary may have moved, or only new sessions may write.
            with suppress(UnavailableError):
                await self._probe(query)
                if monotonic() - self._failed_at > _RECHECK_S / 2:
                    self._outage.end()

    async def _probe(self, query: Query) -> None:
        self._probed_at = monotonic()
        if await query(_IS_READ_ONLY):
            raise self.record_error(
                asyncpg.ReadOnlySQLTransactionError("the database is read-only")
            )

    def _error(self) -> UnavailableError:
        cause = "is read-only" if self._read_only else "has no disk space left"
        return UnavailableError(f"The database {cause}, so nothing can be saved")
