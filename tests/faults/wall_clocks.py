"""The wall clocks that the service can read, made to step. The machine's own is never touched."""

import json

from tests.support.stores import sql

# With `pg_catalog` last in the search path, this function answers in place of Postgres's own.
_STEPPING = (
    "CREATE SCHEMA stepped",
    "CREATE TABLE stepped.wall AS SELECT 0.0::float AS ahead_s",
    """CREATE FUNCTION stepped.clock_timestamp() RETURNS timestamptz LANGUAGE sql AS
        'SELECT pg_catalog.clock_timestamp() + make_interval(secs => ahead_s) FROM stepped.wall'""",
    "ALTER DATABASE postgres SET search_path = public, stepped, pg_catalog",
)


class WallClocks:
    def __init__(self, postgres, folder):
        self._postgres = postgres
        self.file = folder / "wall-clocks.json"
        """`meddling/sitecustomize.py` reads it in each worker."""
        self._ahead_s = {"all": 0}
        self._tell_workers()
        for statement in _STEPPING:
            sql(postgres.url, statement)

    def set_one(self, pid, ahead_s):
        self._ahead_s[pid] = ahead_s
        self._tell_workers()

    def set_all(self, ahead_s):
        """As on a host that runs both the workers and Postgres."""
        self._ahead_s = {"all": ahead_s}
        self._tell_workers()
        sql(self._postgres.url, "UPDATE stepped.wall SET ahead_s = $1", ahead_s)

    def is_noticed(self):
        """Whether the workers have found out how far Postgres's clock is from the true time."""
        [(ahead,)] = sql(self._postgres.url, "SELECT wall_at - steady_at FROM clock")
        return abs(ahead.total_seconds() - self._ahead_s["all"]) < 1

    def _tell_workers(self):
        draft = self.file.with_suffix(".new")
        draft.write_text(json.dumps(self._ahead_s))
        draft.replace(self.file)
