"""How connections to Postgres are opened, kept and given up."""

import asyncio
import re
from time import monotonic
from typing import Any, TypeAlias

import asyncpg
from sqlalchemy import event
from sqlalchemy.exc import DisconnectionError
from sqlalchemy.ext.asyncio import create_async_engine
from sqlalchemy.pool import ConnectionPoolEntry

DriverConnection: TypeAlias = "asyncpg.Connection[asyncpg.Record]"

APPLICATION = "pyramid-solitaire"
"""The `application_name` of release 1.0's workers, and the start of every later one's."""
_APPLICATION_NAME = f"{APPLICATION} 2"

# Hosts put these in the URLs that they hand out. asyncpg has no use for them, and would pass them
# on to the server as settings, which it refuses.
_OTHER_DRIVERS_OPTIONS = re.compile(
    r"(channel_binding|connect_timeout|fallback_application_name|gssencmode|keepalives\w*"
    r"|load_balance_hosts|sslcompression|sslsni|tcp_user_timeout|pgbouncer|schema|supa)="
)

# Not among the start-up parameters, where a pooler would refuse them.
_SESSION_SETTINGS = """
    SET jit = off;
    -- Statements are planned once. One planned while a table was still small must not go on
    -- scanning it whole.
    SET enable_seqscan = off;
    SET plan_cache_mode = force_generic_plan;
    -- A worker that hangs or has given up must not keep its locks.
    SET statement_timeout = '{patience_s:.0f}s';
    SET idle_in_transaction_session_timeout = '{patience_s:.0f}s'
"""


async def connect(url: str) -> DriverConnection:
    """A connection of its own with no deadlines, for migrations and backups."""
    return await asyncpg.connect(_dsn(url), timeout=10)


class Connections:
    """A worker's connections: SQLAlchemy's pool, and one more that is reserved for moves.

    They are opened as they are needed, and kept.
    """

    def __init__(self, url: str, pooled: int, patience_s: float) -> None:
        self._url = url
        self._patience_s = patience_s
        self._reserved: DriverConnection | None = None
        self._reserved_at = self._trusted_since = 0.0
        self.turns = asyncio.Semaphore(pooled)
        """The pool lets a newcomer pass those who wait, so they queue here instead."""
        self.engine = create_async_engine(
            "postgresql+asyncpg://",
            async_creator=self._open,
            isolation_level="AUTOCOMMIT",  # A lone statement then needs no BEGIN and no COMMIT.
            hide_parameters=True,
            pool_size=pooled,
            max_overflow=0,
            pool_use_lifo=True,
        )
        event.listen(self.engine.sync_engine, "connect", _note_opening)
        event.listen(self.engine.sync_engine, "checkout", self._check)
        event.listen(self.engine.sync_engine, "close", _hang_up)

    async def reserved(self) -> DriverConnection:
        if self._reserved_at < self._trusted_since:
            self.drop_reserved()
        if self._reserved is None or self._reserved.is_closed():
            self._reserved, self._reserved_at = await self._open(), monotonic()
        return self._reserved

    def drop_reserved(self) -> None:
        if self._reserved:
            self._reserved.terminate()

    def distrust_all(self) -> None:
        """Each connection that is open now is replaced before its next use."""
        self._trusted_since = monotonic()

    async def close(self) -> None:
        self.drop_reserved()
        await self.engine.dispose()

    async def _open(self) -> DriverConnection:
        named = {"application_name": _APPLICATION_NAME}
        connection = await asyncpg.connect(_dsn(self._url), server_settings=named)
        try:
            await connection.execute(_SESSION_SETTINGS.format(patience_s=self._patience_s))
        except BaseException:
            connection.terminate()
            raise
        return connection

    def _check(self, connection: Any, entry: ConnectionPoolEntry, _: object) -> None:
        distrusted = entry.info["opened_at"] < self._trusted_since
        if distrusted or connection.driver_connection.is_closed():
            raise DisconnectionError


def _note_opening(_: object, entry: ConnectionPoolEntry) -> None:
    entry.info["opened_at"] = monotonic()


def _hang_up(connection: Any, *_: object) -> None:
    """SQLAlchemy would say goodbye, and so wait on the very server that is not answering."""
    connection.driver_connection.terminate()


def _dsn(url: str) -> str:
    address, _, query = url.replace("postgresql+asyncpg://", "postgresql://", 1).partition("?")
    kept = "&".join(part for part in query.split("&") if not _OTHER_DRIVERS_OPTIONS.match(part))
    return f"{address}?{kept}" if kept else address
