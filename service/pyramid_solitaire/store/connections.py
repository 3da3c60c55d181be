"""How connections to Postgres are opened, kept and given up."""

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
    """An engine that opens up to `most` connections as they are needed, and keeps them."""

    def __init__(self, url: str, most: int, patience_s: float) -> None:
        self._session_settings = _SESSION_SETTINGS.format(patience_s=patience_s)
        self._trusted_since = 0.0
        self.engine = create_async_engine(
            "postgresql+asyncpg://",
            connect_args={
                "dsn": _dsn(url),  # asyncpg knows more of libpq's options than SQLAlchemy does.
                "server_settings": {"application_name": _APPLICATION_NAME},
                "prepared_statement_cache_size": 500,
            },
            isolation_level="AUTOCOMMIT",  # A lone statement then needs no BEGIN and no COMMIT.
            hide_parameters=True,
            pool_size=most,
            max_overflow=0,
            pool_timeout=patience_s,
            pool_use_lifo=True,
        )
        event.listen(self.engine.sync_engine, "connect", self._set_up)
        event.listen(self.engine.sync_engine, "checkout", self._check)
        event.listen(self.engine.sync_engine, "close", _hang_up)

    def distrust_all(self) -> None:
        """Each connection that is open now will be replaced before it is used again."""
        self._trusted_since = monotonic()

    def _set_up(self, connection: Any, entry: ConnectionPoolEntry) -> None:
        entry.info["opened_at"] = monotonic()
        try:
            connection.run_async(lambda driver: driver.execute(self._session_settings))
        except BaseException:
            _hang_up(connection)
            raise

    def _check(self, connection: Any, entry: ConnectionPoolEntry, _: object) -> None:
        distrusted = entry.info["opened_at"] < self._trusted_since
        if distrusted or connection.driver_connection.is_closed():
            raise DisconnectionError


def _hang_up(connection: Any, *_: object) -> None:
    """SQLAlchemy would say goodbye, and so wait on the very server that is not answering."""
    connection.driver_connection.terminate()


def _dsn(url: str) -> str:
    address, _, query = url.replace("postgresql+asyncpg://", "postgresql://", 1).partition("?")
    kept = "&".join(part for part in query.split("&") if not _OTHER_DRIVERS_OPTIONS.match(part))
    return f"{address}?{kept}" if kept else address
