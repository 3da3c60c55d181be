"""Opens, pools and closes connections to Postgres."""

from time import monotonic
from typing import Any

from sqlalchemy import event
from sqlalchemy.exc import DisconnectionError
from sqlalchemy.ext.asyncio import create_async_engine
from sqlalchemy.pool import ConnectionPoolEntry

from pyramid_solitaire.infra.postgres.primary import DriverConnection, connect_to_primary
from pyramid_solitaire.infra.postgres.server_defaults import reset_statements

# Sent as statements, because a pooler would refuse them as start-up parameters.
_SESSION_SETTINGS = """
    SET jit = off;
    -- Statements are planned once. A plan made while a table was small must not keep scanning the
    -- whole table as it grows.
    SET enable_seqscan = off;
    SET plan_cache_mode = force_generic_plan;
    -- A worker that hangs or has arguments up must not keep its locks.
    SET statement_timeout = '{timeout_s:.0f}s';
    SET idle_in_transaction_session_timeout = '{timeout_s:.0f}s'
"""


async def connect(url: str) -> DriverConnection:
    """An unpooled connection with no timeouts, for migrations and backups."""
    return await _open_session(url, "", timeout=10)


async def _open_session(url: str, settings: str, **options: Any) -> DriverConnection:
    connection = await connect_to_primary(url, **options)
    try:
        await connection.execute(reset_statements(connection) + settings)
    except BaseException:
        connection.terminate()
        raise
    return connection


class Connections:
    """A worker's connections: SQLAlchemy's pool, and one more that is reserved for moves.

    Connections are opened on demand, and stay open.
    """

    def __init__(self, url: str, pooled: int, timeout_s: float, application_name: str) -> None:
        self._url = url
        self._timeout_s = timeout_s
        self._application_name = application_name
        self._reserved: DriverConnection | None = None
        self._reserved_opened_at = self._invalidated_at = 0.0
        self._pooled: list[DriverConnection] = []
        self.engine = create_async_engine(
            "postgresql+asyncpg://",
            async_creator=self._open_pooled,
            isolation_level="AUTOCOMMIT",  # A lone statement then needs no BEGIN and no COMMIT.
            hide_parameters=True,
            pool_size=pooled,
            max_overflow=0,
        )
        event.listen(self.engine.sync_engine, "connect", _record_open_time)
        event.listen(self.engine.sync_engine, "checkout", self._reject_if_stale)
        event.listen(self.engine.sync_engine, "close", _terminate)
        event.listen(self.engine.sync_engine, "handle_error", _keep_pool_valid)

    @property
    def open_count(self) -> int:
        """Not counting the reserved connection."""
        return sum(not connection.is_closed() for connection in self._pooled)

    async def reserved(self, *, may_open: bool) -> "DriverConnection | None":
        if self._reserved_opened_at < self._invalidated_at:
            self.drop_reserved()
        if self._reserved is None or self._reserved.is_closed():
            if not may_open:
                return None
            self._reserved, self._reserved_opened_at = await self._open(), monotonic()
        return self._reserved

    def drop_reserved(self) -> None:
        if self._reserved:
            self._reserved.terminate()

    def invalidate_all(self) -> None:
        """Each connection that is open now is replaced before its next use."""
        self._invalidated_at = monotonic()

    async def close(self) -> None:
        self.drop_reserved()
        await self.engine.dispose()

    async def _open(self) -> DriverConnection:
        settings = _SESSION_SETTINGS.format(timeout_s=self._timeout_s)
        return await _open_session(self._url, settings, application_name=self._application_name)

    async def _open_pooled(self) -> DriverConnection:
        opened = await self._open()
        self._pooled = [opened, *(each for each in self._pooled if not each.is_closed())]
        return opened

    def _reject_if_stale(self, connection: Any, entry: ConnectionPoolEntry, _: object) -> None:
        is_stale = entry.info["opened_at"] < self._invalidated_at
        if is_stale or connection.driver_connection.is_closed():
            raise DisconnectionError


def _record_open_time(_: object, entry: ConnectionPoolEntry) -> None:
    entry.info["opened_at"] = monotonic()


def _keep_pool_valid(error: Any) -> None:
    """`invalidate_all` replaces SQLAlchemy's invalidation, which goes by the wall clock: after a
    step back, SQLAlchemy would open a new connection for every statement."""
    error.invalidate_pool_on_disconnect = False


def _terminate(connection: Any, *_: object) -> None:
    """SQLAlchemy's graceful close would wait for a server that may not be answering."""
    connection.driver_connection.terminate()
