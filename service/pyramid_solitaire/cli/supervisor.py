"""Starts, replaces and stops the worker processes of one `serve`.

uvicorn's `Multiprocess` cannot keep these promises of docs/hosting.md:

- A worker whose event loop is blocked is replaced. uvicorn's ping is answered by another thread.
- A dead worker is replaced at once. uvicorn waits out its whole timeout if one dies during a ping.
- A second signal cuts the shutdown short. uvicorn waits for its workers without a limit.
- Workers exit and free the port when `serve` is killed. uvicorn's go on serving.
"""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from typing import NoReturn, Self

import click
import structlog
from prometheus_client.multiprocess import mark_process_dead

from pyramid_solitaire.cli.freeze_detector import CHECK_INTERVAL_S, FreezeDetector
from pyramid_solitaire.cli.worker import METRICS_FOLDER_VARIABLE, READY, SHUTDOWN_GRACE_S
from pyramid_solitaire.settings import Settings

_CRASH_BACKOFF_S = 2

log = structlog.get_logger()


class WorkerProcess:
    def __init__(self, listener: socket.socket, metrics_folder: str) -> None:
        self._metrics_folder = metrics_folder
        self._pipe, workers_end = socket.socketpair()
        with workers_end:
            fds = [listener.fileno(), workers_end.fileno()]
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "pyramid_solitaire.cli.worker", *map(str, fds)],
                stdin=subprocess.DEVNULL,
                env=os.environ | {METRICS_FOLDER_VARIABLE: metrics_folder},
                pass_fds=fds,
                start_new_session=True,  # So that one signal to its group ends its children too.
            )
        self._freeze_detector: FreezeDetector | None = FreezeDetector(self.process.pid)
        self.ready = False

    def configure(self, settings: Settings) -> None:
        """Through the pipe, because other users could read a password on the command line."""
        with suppress(OSError):
            self._pipe.sendall(settings.model_dump_json().encode() + b"\n")

    def check(self, frozen_s: int) -> None:
        """Reads the worker's heartbeats, and kills the worker if it is frozen."""
        received = b""
        with suppress(OSError):  # Nothing has arrived, or the worker has died.
            received = self._pipe.recv(65536, socket.MSG_DONTWAIT)
        self.ready |= READY in received
        if not (frozen_s and self._freeze_detector):
            return
        self._freeze_detector.check(heartbeat=bool(received))
        if self._freeze_detector.frozen_s >= frozen_s:
            self._freeze_detector = None  # Log once: a process that waits for a disk dies slowly.
            self.process.kill()
            log.error("worker froze; killed it", pid=self.process.pid)

    def clean_up(self) -> None:
        """Kills the worker if it still runs, and ends its children."""
        self.process.kill()
        self.process.wait()
        # Not SIGKILL: multiprocessing's tracker survives SIGTERM, to free the pool's semaphores.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGTERM)
            os.killpg(self.process.pid, signal.SIGCONT)  # The children may be stopped too.
        self._pipe.close()
        # The gauges would otherwise count its sockets and solver jobs for ever.
        mark_process_dead(self.process.pid, self._metrics_folder)  # type: ignore[no-untyped-call]


class Supervisor:
    """Launches the workers at once, so that they import their modules while the stores start."""

    def __init__(self, listener: socket.socket, count: int) -> None:
        self._listener = listener
        self._metrics = tempfile.TemporaryDirectory(prefix="pyramid-metrics-")
        self._workers = [WorkerProcess(listener, self._metrics.name) for _ in range(count)]

    def start(self, settings: Settings) -> None:
        """Returns when every worker accepts requests."""
        for worker in self._workers:
            worker.configure(settings)
        while not all(worker.ready for worker in self._workers):
            self._check_workers(settings)
            if any(worker.process.poll() is not None for worker in self._workers):
                raise click.ClickException("A worker could not start; the log above says why.")

    def supervise(self, settings: Settings) -> NoReturn:
        """Replaces each worker that dies or freezes, until a signal interrupts."""
        while True:
            self._check_workers(settings)
            for index, worker in enumerate(self._workers):
                if (status := worker.process.poll()) is None:
                    continue
                log.error("worker died", pid=worker.process.pid, status=status)
                worker.clean_up()
                if status > 0:  # It exited by itself, and may well do so again.
                    time.sleep(_CRASH_BACKOFF_S)
                self._workers[index] = WorkerProcess(self._listener, self._metrics.name)
                self._workers[index].configure(settings)

    def stop(self) -> None:
        """Lets requests in progress finish, unless the operator interrupts again."""
        self._listener.close()
        workers, self._workers = self._workers, []
        deadline = time.monotonic() + SHUTDOWN_GRACE_S + 5
        with suppress(KeyboardInterrupt, subprocess.TimeoutExpired):
            for worker in workers:
                worker.process.terminate()
            for worker in workers:
                worker.process.wait(deadline - time.monotonic())
        for worker in workers:
            worker.clean_up()
        self._metrics.cleanup()

    def _check_workers(self, settings: Settings) -> None:
        time.sleep(CHECK_INTERVAL_S)
        for worker in self._workers:
            worker.check(settings.frozen_worker_s)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
