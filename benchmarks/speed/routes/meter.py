"""Reads what a service spends: CPU time from the kernel, and statements from Postgres."""

import asyncio
import resource
import sys
import time
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

import asyncpg
import psutil

from pyramid_solitaire.cli.embedded.postgres import EmbeddedPostgres

_CALLS = "SELECT queryid, sum(calls)::bigint FROM pg_stat_statements(false) GROUP BY queryid"
_TEXTS = "SELECT queryid, query FROM pg_stat_statements"
_TRANSACTION_CONTROL = ("BEGIN", "COMMIT", "ROLLBACK", "START TRANSACTION")


class Cost(NamedTuple):
    worker_us: float = 0
    postgres_us: float = 0
    others_us: float = 0
    """The worker's children, and commands."""
    wait_us: float = 0
    statements: float = 0
    transaction_control: float = 0
    """BEGIN, COMMIT and ROLLBACK, which `statements` includes."""

    @property
    def cpu_us(self):
        return self.worker_us + self.postgres_us + self.others_us

    def __add__(self, other):
        return Cost(*map(sum, zip(self, other, strict=True)))

    def __mul__(self, factor):
        return Cost(*(part * factor for part in self))

    def __truediv__(self, count):
        return self * (1 / count)


class Reading(NamedTuple):
    at: float
    worker_s: float
    postgres_s: float
    others_s: float
    calls: Counter
    """By query id."""


def preload_statement_counter(data_dir):
    """Call before the service starts: Postgres loads this library only at start-up."""
    postgres = EmbeddedPostgres(data_dir / "postgres", {"fsync": "off"})
    if postgres.major is None:
        with postgres:
            pass
    with (postgres.folder / "postgresql.conf").open("a") as configuration:
        print("shared_preload_libraries = 'pg_stat_statements'", file=configuration)


class Meter:
    """Leaves out background jobs, which it learns by watching the service idle."""

    def __init__(self, rig):
        self._processes = rig.processes()
        self._runner = asyncio.Runner()
        self._connection = self._runner.run(asyncpg.connect(rig.stores.postgres.url))
        self._fetch("CREATE EXTENSION IF NOT EXISTS pg_stat_statements")
        self.texts = dict(self._fetch(_TEXTS))
        self._background = set()
        self._idle_second = Cost()

    def close(self):
        self._runner.run(self._connection.close())
        self._runner.close()

    def read(self):
        parts, own = self._processes(), self._connection.get_server_pid()
        calls = Counter(dict(self._fetch(_CALLS)))
        postgres_s = sum(_cpu_s(one) for one in parts["postgres"] if one.pid != own)
        ended_backends_s = sum(parts["postgres"][0].cpu_times()[2:4])
        commands_s = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        return Reading(
            at=time.monotonic(),
            worker_s=_cpu_s(*parts["server"]),
            postgres_s=postgres_s + ended_backends_s,
            others_s=sum(map(_cpu_s, parts["solver"])) + commands_s,
            calls=calls,
        )

    def learn_idling_since(self, start):
        end = self.read()
        self._background = {
            query for query in self._calls(start, end) if not self._is_transaction_control(query)
        }
        self._idle_second = self._cost(start, end)._replace(others_us=0) / (end.at - start.at)

    def spent_since(self, start):
        """The cost, and how often each statement ran."""
        end = self.read()
        cost = self._cost(start, end) + self._idle_second * -(end.at - start.at)
        return cost, {self.texts[query]: n for query, n in self._calls(start, end).items()}

    def _cost(self, start, end):
        calls = self._calls(start, end)
        control = sum(n for query, n in calls.items() if self._is_transaction_control(query))
        return Cost(
            worker_us=1e6 * (end.worker_s - start.worker_s),
            postgres_us=1e6 * (end.postgres_s - start.postgres_s),
            others_us=1e6 * (end.others_s - start.others_s),
            statements=calls.total(),
            transaction_control=control,
        )

    def _calls(self, start, end):
        calls = end.calls - start.calls
        if calls.keys() - self.texts.keys():
            self.texts |= dict(self._fetch(_TEXTS))
        return Counter(
            {
                query: count
                for query, count in calls.items()
                if query not in self._background and "pg_stat_statements" not in self.texts[query]
            }
        )

    def _is_transaction_control(self, query):
        return self.texts[query].upper().startswith(_TRANSACTION_CONTROL)

    def _fetch(self, statement):
        return self._runner.run(self._connection.fetch(statement))


def _cpu_s(process):
    with suppress(OSError, psutil.NoSuchProcess):
        if sys.platform == "linux":
            # The id that `clock_getcpuclockid` gives. Here psutil counts only in ticks of 10 ms.
            return time.clock_gettime(~process.pid << 3 | 2)
        return sum(process.cpu_times()[:2])
    return 0
