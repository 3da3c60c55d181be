"""How connections to Postgres are opened, kept and given up."""

from time import monotonic
from typing import Any

from sqlalchemy import event
from sqlalchemy.exc import DisconnectionError
from sqlalchemy.ext.asyncio import create_async_engine
from sqlalchemy.pool import ConnectionPoolEntry

from pyramid_solitaire.infra.postgres.primary import DriverConnection, connect_to_primary
from pyramid_solitaire.infra.postgres.server_defaults import overrides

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
    return await _open_session(url, "", timeout=10)


async def _open_session(url: str, settings: str, **options: Any) -> DriverConnection:
    connection = await connect_to_primary(url, **options)
    try:
        await connection.execute(overrides(connection) + settings)
    except BaseException:
        connection.terminate()
        raise
    return connection


class Connections:
    """A worker's connections: SQLAlchemy's pool, and one more that is reserved for moves.

    They are opened as they are needed, and kept.
    """

    def __init__(self, url: str, pooled: int, patience_s: float, application_name: str) -> None:
        self._url = url
        self._patience_s = patience_s
        self._application_name = application_name
        self._reserved: DriverConnection | None = None
        self._reserved_at = self._trusted_since = 0.0
        self._pooled: list[DriverConnection] = []
        self.engine = create_async_engine(
            "postgresql+asyncpg://",
            async_creator=self._open_pooled,
            isolation_level="AUTOCOMMIT",  # A lone statement then needs no BEGIN and no COMMIT.
            hide_parameters=True,
            pool_size=pooled,
            max_overflow=0,
        )
        event.listen(self.engine.sync_engine, "connect", _note_opening)
        event.listen(self.engine.sync_engine, "checkout", self._check)
        event.listen(self.engine.sync_engine, "close", _hang_up)
        event.listen(self.engine.sync_engine, "handle_error", _spare_the_pool)

    @property
    def pooled(self) -> int:
        """How many of the pool's are open."""
        return sum(not connection.is_closed() for connection in self._pooled)

    async def reserved(self, *, may_open: bool) -> "DriverConnection | None":
        if self._reserved_at < self._trusted_since:
            self.drop_reserved()
        if self._reserved is None or self._reserved.is_closed():
            if not may_open:
                return None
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
        settings = _SESSION_SETTINGS.format(patience_s=self._patience_s)
        return await _open_session(self._url, settings, application_name=self._application_name)

    async def _open_pooled(self) -> DriverConnection:
        opened = await self._open()
        self._pooled = [opened, *(each for each in self._pooled if not each.is_closed())]
        return opened

    def _check(self, connection: Any, entry: ConnectionPoolEntry, _: object) -> None:
        distrusted = entry.info["opened_at"] < self._trusted_since
        if distrusted or connection.driver_connection.is_closed():
            raise DisconnectionError


def _note_opening(_: object, entry: ConnectionPoolEntry) -> None:
    entry.info["opened_at"] = monotonic()


def _spare_the_pool(error: Any) -> None:
    """`distrust_all` does this job. SQLAlchemy goes by the wall clock, so after a step back it
    would open a new connection for every statement."""
    error.invalidate_pool_on_disconnect = False


def _hang_up(connection: Any, *_: object) -> None:
    """SQLAlchemy would say goodbye, and so wait on the very server that is not answering."""
    connection.driver_connection.terminate()
