"""Keeps the worker processes of one `serve` running."""

import os
import select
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

from pyramid_solitaire.cli.watchdog import CHECK_S, Watchdog
from pyramid_solitaire.cli.worker import GRACE_S, METRICS_FOLDER, READY
from pyramid_solitaire.settings import Settings

RETRY_S = 2


class Worker:
    def __init__(self, listener: socket.socket, metrics_folder: str) -> None:
        self._metrics_folder = metrics_folder
        self._pipe, theirs = socket.socketpair()
        with theirs:
            shared = [listener.fileno(), theirs.fileno()]
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "pyramid_solitaire.cli.worker", *map(str, shared)],
                stdin=subprocess.DEVNULL,
                env=os.environ | {METRICS_FOLDER: metrics_folder},
                pass_fds=shared,
                start_new_session=True,  # One group, so what it has started can go with it.
            )
        self._watchdog: Watchdog | None = Watchdog(self.process.pid)

    def begin(self, settings: Settings) -> None:
        """Not on the command line, where other users could read a password."""
        with suppress(OSError):
            self._pipe.sendall(settings.model_dump_json().encode() + b"\n")

    def becomes_ready(self, frozen_s: int) -> bool:
        while (said := self._listen(CHECK_S)) != b"":
            if said and READY in said:
                return True
            self._judge(frozen_s, heard=bool(said))
        return False

    def kill_if_frozen(self, frozen_s: int) -> None:
        self._judge(frozen_s, heard=bool(self._listen(0)))

    def _listen(self, timeout_s: float) -> bytes | None:
        """None if it says nothing, and empty if it has gone."""
        if not select.select([self._pipe], [], [], timeout_s)[0]:
            return None
        with suppress(OSError):
            return self._pipe.recv(65536)
        return b""

    def _judge(self, frozen_s: int, *, heard: bool) -> None:
        if not (frozen_s and self._watchdog):
            return
        self._watchdog.check(heard=heard)
        if self._watchdog.silent_s >= frozen_s:
            self._watchdog = None  # One that waits for a disk may take long to die.
            self.process.kill()
            structlog.get_logger().error("worker froze; killed it", pid=self.process.pid)

    def clean_up(self) -> None:
        """Ends the worker if it still runs, and whatever it has left behind."""
        self.process.kill()
        self.process.wait()
        # Not SIGKILL: multiprocessing's tracker outlives SIGTERM, to free the pool's semaphores.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGTERM)
            os.killpg(self.process.pid, signal.SIGCONT)  # They may have been stopped with it.
        self._pipe.close()
        # Its sockets and solver jobs would otherwise be counted for ever.
        mark_process_dead(self.process.pid, self._metrics_folder)  # type: ignore[no-untyped-call]


class Workers:
    """They are started ahead of the stores, and do their importing in the meantime."""

    def __init__(self, listener: socket.socket, count: int) -> None:
        self._listener = listener
        self._metrics = tempfile.TemporaryDirectory(prefix="pyramid-metrics-")
        self._workers = [Worker(listener, self._metrics.name) for _ in range(count)]

    def begin(self, settings: Settings) -> None:
        for worker in self._workers:
            worker.begin(settings)
        if not all(worker.becomes_ready(settings.frozen_worker_s) for worker in self._workers):
            raise click.ClickException("A worker could not start; the log above says why.")

    def supervise(self, settings: Settings) -> NoReturn:
        """Replaces each worker that dies or freezes, until a signal interrupts."""
        while True:
            time.sleep(CHECK_S)
            for worker in self._workers:
                worker.kill_if_frozen(settings.frozen_worker_s)
            for place, dead in enumerate(self._workers):
                if (status := dead.process.poll()) is None:
                    continue
                structlog.get_logger().error("worker died", pid=dead.process.pid, status=status)
                dead.clean_up()
                if status > 0:  # It failed by itself, and may well do so again.
                    time.sleep(RETRY_S)
                self._workers[place] = Worker(self._listener, self._metrics.name)
                self._workers[place].begin(settings)

    def stop(self) -> None:
        """Requests under way are finished, unless the operator interrupts again."""
        self._listener.close()
        workers, self._workers = self._workers, []
        deadline = time.monotonic() + GRACE_S + 5
        with suppress(KeyboardInterrupt, subprocess.TimeoutExpired):
            for worker in workers:
                worker.process.terminate()
            for worker in workers:
                worker.process.wait(deadline - time.monotonic())
        for worker in workers:
            worker.clean_up()
        self._metrics.cleanup()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
