"""Runs the solver in low-priority processes, so that moves come first."""

import asyncio
import ctypes
import math
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from pathlib import Path
from time import monotonic, sleep
from typing import Generic, TypeVar, TypeVarTuple

from cachetools import LRUCache

from pyramid_solitaire.infra.keyed_semaphore import KeyedSemaphore
from pyramid_solitaire.infra.metrics import SOLVER_JOBS
from pyramid_solitaire.wire.errors import UnavailableError

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")

_AUTOGROUP = Path("/proc/self/autogroup")
_PR_SET_PDEATHSIG = 1
_SESSION_NICENESS = "10"
"""Gets a tenth of a busy core. Nicer than this would starve the deal supply on a busy host."""


class SolverPool:
    def __init__(self, processes: int, queue: int, timeout_s: float = 20) -> None:
        self._timeout_s = timeout_s
        self.processes = processes
        self._capacity = processes + queue
        self._executor = self._new_executor()
        # One spare slot, so that no process sits idle while the worker submits its next job.
        self._submit_slots = asyncio.Semaphore(processes + 1)
        self._jobs = 0
        """Running or queued."""
        self._last_duration_s = 0.0

    @property
    def idle(self) -> bool:
        return not self._jobs

    async def run(self, job: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        if self._jobs >= self._capacity:
            raise self._busy_error()
        began = monotonic()
        self._jobs += 1
        SOLVER_JOBS.inc()
        try:
            async with asyncio.timeout(self._timeout_s), self._submit_slots:
                executor = self._executor
                return await asyncio.get_running_loop().run_in_executor(executor, job, *arguments)
        except TimeoutError:
            raise self._busy_error() from None
        except BrokenProcessPool:
            if self._executor is executor:
                self._executor = self._new_executor()
            raise UnavailableError("The solver is restarting") from None
        finally:
            self._jobs -= 1
            SOLVER_JOBS.dec()
            self._last_duration_s = monotonic() - began

    async def close(self) -> None:
        await asyncio.to_thread(self._executor.shutdown, cancel_futures=True)

    def _busy_error(self) -> UnavailableError:
        """The last job's duration estimates how long the full queue needs to drain."""
        return UnavailableError("The solver is busy", max(math.ceil(self._last_duration_s), 1))

    def _new_executor(self) -> ProcessPoolExecutor:
        # A fork would inherit the listening socket and the stores' connections.
        spawn = multiprocessing.get_context("spawn")
        return ProcessPoolExecutor(self.processes, spawn, initializer=_lower_priority)


class SolverCache(Generic[Result]):
    """An LRU cache of a pool's results. Concurrent requests for one key share one job."""

    def __init__(self, pool: SolverPool, size: int) -> None:
        self._pool = pool
        self._results: LRUCache[Hashable, Result] = LRUCache(size)
        self._locks = KeyedSemaphore()

    async def get(
        self, key: Hashable, job: Callable[[*Arguments], Result], *arguments: *Arguments
    ) -> Result:
        async with self._locks[key]:
            if key not in self._results:
                self._results[key] = await self._pool.run(job, *arguments)
            return self._results[key]


def _lower_priority() -> None:
    os.nice(19)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_worker, daemon=True).start()
    if os.access(_AUTOGROUP, os.W_OK):
        _lower_own_session()


def _lower_own_session() -> None:
    """Moves the solver to a session of its own, and lowers that session's priority.

    With autogrouping, Linux shares the cores equally between sessions and applies niceness only
    within a session. A solver in the worker's session would delay Postgres, and so every move.
    """
    # Once outside the worker's process group, a stopped solver would outlive the worker.
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    os.setsid()
    for _ in range(100):
        with suppress(BlockingIOError):  # Linux takes ten such changes a second.
            _AUTOGROUP.write_text(_SESSION_NICENESS)
            return
        sleep(0.1)


def _exit_with_worker() -> None:
    if worker := multiprocessing.parent_process():
        worker.join()
        os._exit(0)
