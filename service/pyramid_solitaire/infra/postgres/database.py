"""Runs statements on Postgres. Each call has a deadline, and an outage is an `UnavailableError`."""

import asyncio
import math
import re
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Hashable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext, suppress
from contextvars import Context
from typing import Any, TypeAlias, TypeVar, overload

import asyncpg
import sqlalchemy
import structlog
from sqlalchemy import CursorResult, Executable
from sqlalchemy.exc import DBAPIError

from pyramid_solitaire.infra.keyed_semaphore import KeyedSemaphore
from pyramid_solitaire.infra.postgres.application_names import WORKER
from pyramid_solitaire.infra.postgres.connections import Connection, Pool, driver_error
from pyramid_solitaire.infra.postgres.primary import DriverConnection
from pyramid_solitaire.infra.postgres.reads import Read, StaleReadError, combine_queries
from pyramid_solitaire.infra.postgres.watchdog import BUSY_FACTOR, Wait, Watchdog
from pyramid_solitaire.infra.postgres.writability import WRITE_ERRORS, Writability
from pyramid_solitaire.infra.postgres.writes import PendingWrites, Values, Write
from pyramid_solitaire.infra.store_errors import ErrorLog, OutageLog
from pyramid_solitaire.wire.errors import UnavailableError

log = structlog.get_logger()

Row: TypeAlias = sqlalchemy.Row[*tuple[Any, ...]]
Arguments: TypeAlias = Mapping[str, Any]
_Gate: TypeAlias = AbstractAsyncContextManager[None]
_A = TypeVar("_A")
_B = TypeVar("_B")
_C = TypeVar("_C")
_D = TypeVar("_D")
_E = TypeVar("_E")

_RETRY_S = 0.1
_OUTAGE_ERRORS = (
    OSError,  # Timeouts included.
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.InvalidTransactionStateError,  # Such as a transaction ended for idling.
)
_BUSY_ERRORS = (asyncpg.QueryCanceledError, asyncpg.LockNotAvailableError)


class Queries(ABC):
    """Somewhere to run statements: the database, or a transaction on it."""

    @abstractmethod
    async def execute(
        self, statement: Executable, arguments: Arguments | Sequence[Arguments] | None = None
    ) -> CursorResult[Any]:
        """Given a non-empty list of arguments, runs the statement for each, in one round trip."""

    @abstractmethod
    def after_commit(self, callback: Callable[[], object]) -> None:
        """Delays `callback`, such as a notification of a change, until the change is committed."""

    async def rows(self, statement: Executable, /, **arguments: object) -> Sequence[Row]:
        return (await self.execute(statement, arguments)).all()

    async def row(self, statement: Executable, /, **arguments: object) -> Row | None:
        return (await self.execute(statement, arguments)).first()

    async def value(self, statement: Executable, /, **arguments: object) -> Any:
        return (await self.execute(statement, arguments)).scalar()

    @overload
    async def read(self, a: Read[_A], /) -> _A: ...
    @overload
    async def read(self, a: Read[_A], b: Read[_B], /) -> tuple[_A, _B]: ...
    @overload
    async def read(self, a: Read[_A], b: Read[_B], c: Read[_C], /) -> tuple[_A, _B, _C]: ...
    @overload
    async def read(
        self, a: Read[_A], b: Read[_B], c: Read[_C], d: Read[_D], e: Read[_E], /
    ) -> tuple[_A, _B, _C, _D, _E]: ...
    async def read(self, *reads: Read[Any]) -> Any:
        """Runs the reads as one statement, and again if one of them was stale."""
        statement = combine_queries(*[each.query for each in reads])
        arguments = {name: value for each in reads for name, value in each.arguments.items()}
        while True:
            found = (await self.execute(statement, arguments)).one()
            with suppress(StaleReadError):
                values = [each.parse(rows) for each, rows in zip(reads, found, strict=True)]
                return tuple(values) if len(values) > 1 else values[0]

    async def write(self, write: Write, rows: Sequence[Values]) -> None:
        if rows:
            await self.execute(*PendingWrites({write: [*rows]}).take())


class Transaction(Queries):
    """Begins with its first statement. If it only writes, in one statement, that commits itself."""

    def __init__(self, connection: Connection, begin: str) -> None:
        self.connection = connection
        self.has_begun = False
        self.commit_callbacks: list[Callable[[], object]] = []
        self._begin = begin
        self._pending = PendingWrites()

    async def execute(
        self, statement: Executable, arguments: Arguments | Sequence[Arguments] | None = None
    ) -> CursorResult[Any]:
        if not self.has_begun:
            self.has_begun = True
            await self.connection.driver.execute(self._begin)
        if self._pending.are_needed_by(statement):
            await self.execute(*self._pending.take())
        return await self.connection.engine.execute(statement, arguments)

    async def write(self, write: Write, rows: Sequence[Values]) -> None:
        """Keeps the rows until the commit, or until a statement names a table with kept rows.

        All that is kept is then sent as one statement.
        """
        if rows:
            if self._pending.clashes_with(write):
                await self.execute(*self._pending.take())
            self._pending.setdefault(write, []).extend(rows)

    async def commit(self) -> None:
        if self._pending:
            await self.connection.engine.execute(*self._pending.take())
        if self.has_begun:
            await self.connection.driver.execute("COMMIT")

    def after_commit(self, callback: Callable[[], object]) -> None:
        self.commit_callbacks.append(callback)


class Database(Queries):
    """A statement that is run outside `transaction` commits at once."""

    def __init__(
        self, url: str, connections: int, deadline_s: float, application_name: str = WORKER
    ) -> None:
        """`connections` includes the connection reserved for moves, so it must be 2 or more."""
        self._busy_errors = ErrorLog("postgres")
        timeout_s = deadline_s * BUSY_FACTOR
        self._pool = Pool(
            url, connections - 1, timeout_s, application_name, self._busy_errors.record
        )
        self._row_locks = KeyedSemaphore()
        self._statement_limits = KeyedSemaphore(limit=math.ceil(connections / 3))
        """One statement may use a third of the connections, so a slow one cannot take them all."""
        self._reserved_lock = asyncio.Lock()
        self._watchdog = Watchdog(deadline_s, self._ping_soon)
        self._outage = OutageLog("postgres")
        self._writability = Writability(self._pool.invalidate_all)
        self._tasks: list[asyncio.Task[None]] = []
        self._ping_task: asyncio.Task[None] | None = None
        self._failing_fast = False
        """Set while Postgres is silent. Until it answers the ping, other calls fail at once."""

    async def __aenter__(self) -> "Database":
        watchers = self._watchdog.run(), self._writability.watch(self.value)
        self._tasks = [asyncio.create_task(each, context=Context()) for each in watchers]
        return self

    async def __aexit__(self, *_: object) -> None:
        tasks = [*self._tasks, *filter(None, [self._ping_task])]
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        self._pool.close()

    async def execute(
        self, statement: Executable, arguments: Arguments | Sequence[Arguments] | None = None
    ) -> CursorResult[Any]:
        async with self._connected(self._statement_limits[id(statement)]) as connection:
            return await connection.engine.execute(statement, arguments)

    async def fetch(self, sql: str, *arguments: object) -> Sequence[asyncpg.Record]:
        """Runs SQL on asyncpg itself, at half the cost. For a statement that most requests run."""
        async with self._connected(nullcontext()) as connection:
            return await connection.driver.fetch(sql, *arguments)

    def after_commit(self, callback: Callable[[], object]) -> None:
        callback()

    async def check(self) -> None:
        """Raises unless Postgres answers and accepts writes."""
        await self._writability.check(self.value)

    @asynccontextmanager
    async def reserved(self) -> AsyncIterator[DriverConnection]:
        """The connection reserved for moves, so that they never queue behind other statements."""
        async with self._connected(self._reserved_lock, reserved=True) as connection:
            yield connection.driver

    def transaction(self, lock_key: Hashable = None) -> AbstractAsyncContextManager[Transaction]:
        """Lock races first, then games, then players in id order.

        `lock_key` identifies the row that is locked first. A worker's transactions with the same
        key wait for each other before they take a connection, so a busy row cannot drain the pool.
        """
        row_lock = self._row_locks[lock_key] if lock_key else nullcontext()
        return self._begin(row_lock, "BEGIN ISOLATION LEVEL READ COMMITTED")

    def snapshot(self) -> AbstractAsyncContextManager[Queries]:
        """A read-only transaction whose statements all see the same snapshot."""
        limit = self._statement_limits["snapshots"]
        return self._begin(limit, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")

    @asynccontextmanager
    async def _begin(self, gate: _Gate, begin: str) -> AsyncIterator[Transaction]:
        async with self._connected(gate) as connection:
            transaction = Transaction(connection, begin)
            try:
                yield transaction
                await transaction.commit()
            except BaseException as error:
                is_usable = not (_breaks_connection(error) or connection.driver.is_closed())
                if is_usable and transaction.has_begun:
                    await connection.driver.execute("ROLLBACK")
                raise
            finally:
                del transaction.connection  # So that a late statement fails.
        for callback in transaction.commit_callbacks:
            callback()

    @asynccontextmanager
    async def _connected(self, gate: _Gate, *, reserved: bool = False) -> AsyncIterator[Connection]:
        """Passes the gate and takes a connection. One deadline covers that and the body."""
        if self._failing_fast and self._ping_task is not asyncio.current_task():
            # Otherwise each of a socket's queued moves would wait for a full deadline, and
            # abandoned connections would pile up for Postgres to accept when it comes back.
            self._outage.record(TimeoutError())
            raise _unavailable()
        wait = Wait(asyncio.timeout(None), extendable=not reserved)
        self._watchdog.waits.add(wait)
        try:
            async with wait.timeout, gate:
                own = await self._pool.reserved() if reserved else None
                connection = own or await self._pool.acquire()
                wait.connected_tick = wait.ticks
                try:
                    yield connection
                except BaseException as error:
                    if _breaks_connection(error):
                        connection.driver.terminate()
                    raise
                finally:
                    if not own:
                        self._pool.release(connection)
        except (DBAPIError, asyncpg.PostgresError, *_OUTAGE_ERRORS) as error:
            raise self._translate_error(driver_error(error), wait) from None
        finally:
            self._watchdog.waits.discard(wait)
        self._failing_fast = False
        self._watchdog.answered()
        self._outage.end()

    def _translate_error(self, error: BaseException, wait: Wait) -> BaseException:
        if isinstance(error, asyncpg.TransactionRollbackError):
            # A deadlock is our bug and not an outage, but a retry will succeed.
            log.error("transaction rolled back", exc_info=error)
            return UnavailableError("This clashed with another change")
        if isinstance(error, WRITE_ERRORS):
            return self._writability.record_error(error)
        timed_out, silent = isinstance(error, TimeoutError), self._watchdog.postgres_silent
        queued = wait.extendable and wait.connected_tick is None
        if isinstance(error, _BUSY_ERRORS) or (timed_out and queued and not silent):
            self._busy_errors.record(error)
            return UnavailableError("The database is too busy")
        if not isinstance(error, _OUTAGE_ERRORS):
            return _without_values(error)
        self._outage.record(error)
        # After a failover the idle connections are dead too, and each would cost a deadline to try.
        self._pool.invalidate_all()
        if timed_out and silent:
            self._failing_fast = True
            self._ping_soon()
        return _unavailable()

    def _ping_soon(self) -> None:
        if not self._ping_task:
            self._ping_task = asyncio.create_task(self._ping(), context=Context())

    async def _ping(self) -> None:
        """Uses the reserved connection, because all the others may be waiting for locks."""
        try:
            while True:
                with suppress(UnavailableError):
                    async with self.reserved() as connection:
                        await connection.execute("SELECT 1")
                if not self._failing_fast:
                    return
                await asyncio.sleep(_RETRY_S)
        finally:
            self._ping_task, self._failing_fast = None, False


def _breaks_connection(error: BaseException) -> bool:
    error = driver_error(error)
    lost = isinstance(error, (asyncio.CancelledError, *_OUTAGE_ERRORS))
    return lost and not isinstance(error, (*_BUSY_ERRORS, *WRITE_ERRORS))


def _without_values(error: BaseException) -> BaseException:
    """Strips the row or argument that an error quotes, so that no secret seed is logged."""
    message = str(error.args[0])
    if isinstance(error, asyncpg.DataError):
        message = re.split('[:"]', message)[0]
    return type(error)(message).with_traceback(error.__traceback__)


def _unavailable() -> UnavailableError:
    return UnavailableError("The database is not answering")
