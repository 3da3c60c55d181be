"""A Postgres that answers, but takes no writes: it is read-only, or its disk is full."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from time import monotonic
from typing import Any, TypeAlias

import asyncpg
from sqlalchemy import Executable, text

from pyramid_solitaire.infra.store_errors import OutageLog
from pyramid_solitaire.wire.errors import UnavailableError

Ask: TypeAlias = Callable[[Executable], Awaitable[Any]]

WRITE_REFUSALS = (asyncpg.ReadOnlySQLTransactionError, asyncpg.DiskFullError)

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
        self._refused_at = self._tried_at = float("-inf")

    def refused(self, error: BaseException) -> UnavailableError:
        self._outage.record(error)
        self._read_only = isinstance(error, asyncpg.ReadOnlySQLTransactionError)
        self._refused_at = monotonic()
        return self._refusal()

    async def check(self, ask: Ask) -> None:
        """Anyone may ask, so the disk is tried once a second at most."""
        if self._outage.ongoing:
            raise self._refusal()
        if monotonic() - self._tried_at < _RECHECK_S:
            await ask(_PING)
        else:
            await self._try(ask)

    async def watch(self, ask: Ask) -> None:
        """Only this ends the outage: reads get through all along, and so may a small write."""
        while True:
            await asyncio.sleep(_RECHECK_S)
            if not self._outage.ongoing:
                continue
            if self._read_only:
                self._reconnect()  # The primary may have moved, or only new sessions may write.
            with suppress(UnavailableError):
                await self._try(ask)
                if monotonic() - self._refused_at > _RECHECK_S / 2:
                    self._outage.end()

    async def _try(self, ask: Ask) -> None:
        self._tried_at = monotonic()
        if await ask(_IS_READ_ONLY):
            raise self.refused(asyncpg.ReadOnlySQLTransactionError("the database is read-only"))

    def _refusal(self) -> UnavailableError:
        cause = "is read-only" if self._read_only else "has no disk space left"
        return UnavailableError(f"The database {cause}, so nothing can be saved")
