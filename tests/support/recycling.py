"""Hands one test's database, emptied, to the next test, with a worker's connections still open.

Creating a database, connecting, and compiling and planning each statement cost several times what
a short test does. A test that leaves anything behind but rows gets its database dropped.
"""

import asyncio
import threading
from contextlib import ExitStack, contextmanager

import asyncpg
import uvloop

from pyramid_solitaire import bootstrap
from pyramid_solitaire.infra.postgres.migrations import invalidate_caches
from tests.support import stores

_TABLES = """
    SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename <> 'alembic_version'
"""
_SEQUENCES = "SELECT sequencename FROM pg_sequences WHERE schemaname = 'public'"
# Changes with the schema or the database's settings, and while another session is at work.
_CONDITION = """
    SELECT
        (SELECT sum(xmin::text::bigint) FROM pg_class),
        (SELECT count(*) FROM pg_trigger),
        (SELECT count(*) FROM pg_db_role_setting WHERE setdatabase = this.oid),
        this.xmin::text,
        (SELECT sum(pg_relation_size(oid)) > 2e6 FROM pg_class
            WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace),
        EXISTS (SELECT FROM pg_stat_activity WHERE datid = this.oid AND pid <> pg_backend_pid()
            AND backend_type = 'client backend' AND state <> 'idle')
    FROM pg_database AS this WHERE datname = current_database()
"""

_idle = []


class LoopThread:
    """An event loop on a thread of its own."""

    def __init__(self):
        self.loop = uvloop.new_event_loop()
        self._thread = threading.Thread(target=self.loop.run_forever, daemon=True)
        self._thread.start()

    def start(self, work):
        return asyncio.run_coroutine_threadsafe(work, self.loop)

    def run(self, work):
        return self.start(work).result(60)

    def close(self):
        self.loop.call_soon_threadsafe(self.loop.stop)
        self._thread.join()
        self.loop.close()


class RecycledDatabase:
    """A migrated database, and the event loop and `Database` for a stage's first worker."""

    def __init__(self, prepare, connections):
        self._stack = stack = ExitStack()
        self.url = stack.enter_context(stores.fresh_database())
        prepare(self.url)

        loop, self._sql_lock = uvloop.new_event_loop(), threading.Lock()
        stack.callback(loop.close)
        self._run = loop.run_until_complete
        self._session = self._run(asyncpg.connect(self.url))
        stack.callback(lambda: self._run(self._session.close()))
        self._reset = self._run(self._save_rows())
        self._condition = self._run(self._session.fetchrow(_CONDITION))

        self.thread = LoopThread()
        stack.callback(self.thread.close)
        self.database = self.thread.run(_opened(self.url, connections))
        stack.callback(self.disconnect_worker)
        self._tasks = asyncio.all_tasks(self.thread.loop)

    def sql(self, statement, *arguments):
        """On a connection that stays open, unless another thread is using it."""
        if not self._sql_lock.acquire(blocking=False):
            return stores.sql(self.url, statement, *arguments)
        try:
            return self._run(self._session.fetch(statement, *arguments))
        finally:
            self._sql_lock.release()

    def disconnect_worker(self):
        if self.database:
            self.thread.run(self.database.__aexit__())
            self.database = None

    def recycle(self):
        """Empties the database for another test, and returns false if that would not be enough."""
        if not self.database or not asyncio.all_tasks(self.thread.loop) <= self._tasks:
            return False
        if self._run(self._session.fetchrow(_CONDITION)) != self._condition:
            return False
        self._run(self._session.execute(self._reset))
        self._run(invalidate_caches(self._session))
        return True

    def close(self):
        self._stack.close()

    async def _save_rows(self):
        """Returns the SQL that brings every table back to its present rows."""
        session = self._session
        tables = [name for (name,) in await session.fetch(_TABLES)]
        # In one statement, so that foreign keys are checked only once all tables are empty.
        deletes = ", ".join(f"from_{name} AS (DELETE FROM {name})" for name in tables)
        reset = [f"WITH {deletes} SELECT"]
        reset += [
            f"SELECT setval('{name}', 1, false)" for (name,) in await session.fetch(_SEQUENCES)
        ]
        for name in tables:
            if await session.fetch(f"SELECT FROM {name} LIMIT 1"):
                await session.execute(f"CREATE TEMP TABLE saved_{name} AS TABLE {name}")
                reset.append(f"INSERT INTO {name} TABLE saved_{name}")
        return "; ".join(reset)


async def _opened(url, connections):
    return await bootstrap.worker_database(url, connections).__aenter__()


@contextmanager
def recycled_database(prepare, connections):
    """`prepare` fills a new database. It and `connections` must be the same in every call."""
    if _idle:
        database = _idle.pop()
    else:
        database = RecycledDatabase(prepare, connections)
        stores.before_stopping(database.close)
    with ExitStack() as unless_recycled:
        unless_recycled.callback(database.close)
        yield database
        if database.recycle():
            unless_recycled.pop_all()
            _idle.append(database)
