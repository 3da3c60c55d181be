"""Runs the solver in low-priority processes, so that it never slows a move."""

import asyncio
import math
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from time import monotonic
from typing import TypeVar, TypeVarTuple

from pyramid_solitaire.metrics import SOLVER_JOBS
from pyramid_solitaire.wire.errors import UnavailableError

_PATIENCE_S = 20

Answer = TypeVar("Answer")
Arguments = TypeVarTuple("Arguments")


class SolverPool:
    def __init__(self, processes: int, queue: int) -> None:
        self._processes = processes
        self._capacity = processes + queue
        self._executors = {True: self._new_executor(), False: self._new_executor()}
        self._jobs = {True: 0, False: 0}
        """Under way or waiting, by whether they are urgent."""
        self._recent_wait_s = 0.0

    @property
    def idle(self) -> bool:
        return not any(self._jobs.values())

    async def run(
        self, job: Callable[[*Arguments], Answer], *arguments: *Arguments, urgent: bool = False
    ) -> Answer:
        """Urgent jobs have a queue and processes of their own, so neither kind holds the other up.

        A search cannot be interrupted, and one for a new deal may take seconds.
        """
        if self._jobs[urgent] >= self._capacity:
            raise self._busy()
        executor, began = self._executors[urgent], monotonic()
        self._jobs[urgent] += 1
        SOLVER_JOBS.inc()
        try:
            async with asyncio.timeout(_PATIENCE_S):
                return await asyncio.get_running_loop().run_in_executor(executor, job, *arguments)
        except TimeoutError:
            raise self._busy() from None
        except BrokenProcessPool:
            if self._executors[urgent] is executor:
                self._executors[urgent] = self._new_executor()
            raise UnavailableError("The solver is restarting") from None
        finally:
            self._jobs[urgent] -= 1
            SOLVER_JOBS.dec()
            self._recent_wait_s = monotonic() - began

    async def close(self) -> None:
        for executor in self._executors.values():
            await asyncio.to_thread(executor.shutdown, cancel_futures=True)

    def _busy(self) -> UnavailableError:
        """The last job's time in the queue is how long a full queue takes to drain."""
        return UnavailableError("The solver is busy", max(math.ceil(self._recent_wait_s), 1))

    def _new_executor(self) -> ProcessPoolExecutor:
        # A fork would inherit the listening socket and the stores' connections.
        spawn = multiprocessing.get_context("spawn")
        return ProcessPoolExecutor(self._processes, spawn, initializer=_step_aside)


def _step_aside() -> None:
    os.nice(19)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_worker, daemon=True).start()


def _exit_with_worker() -> None:
    if worker := multiprocessing.parent_process():
        worker.join()
        os._exit(0)
