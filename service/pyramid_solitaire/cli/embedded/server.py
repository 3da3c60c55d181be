"""The base class of the embedded stores. A store's processes are found by their working folder."""

import math
import os
import signal
import subprocess
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import IO, ClassVar, Self

import psutil

from pyramid_solitaire.cli.embedded.errors import EmbeddedError

START_TIMEOUT_S = 300  # Postgres may have a long log to replay after a crash.
STOP_TIMEOUT_S = 60
POLL_S = 0.01
MAX_LOG_BYTES = 10_000_000


class EmbeddedServer(ABC):
    """The state is on disk, so any process can adopt or stop a server that another started."""

    name: ClassVar[str]
    process_names: ClassVar[tuple[str, ...]]
    pid_file: ClassVar[str]
    stop_signal: ClassVar[signal.Signals]

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.log = self.folder.with_name(f"{self.folder.name}.log")
        self._child: subprocess.Popen[bytes] | None = None

    @property
    @abstractmethod
    def url(self) -> str:
        """The same across restarts."""

    @abstractmethod
    def _spawn(self, log: IO[bytes]) -> subprocess.Popen[bytes]: ...

    @abstractmethod
    def _is_ready(self) -> bool: ...

    @property
    def pid(self) -> int | None:
        """None if the server is not running."""
        if self._child and self._child.poll() is None:
            return self._child.pid
        try:
            process = psutil.Process(int((self.folder / self.pid_file).read_bytes().split()[0]))
        except (OSError, ValueError, IndexError, psutil.Error):
            return None
        return process.pid if self._owns(process) else None

    def launch(self) -> None:
        """Spawns the server unless it is running, and does not wait for it."""
        if self.pid:
            return
        if (self.folder / self.pid_file).exists():
            self.kill()  # It crashed, and may have left children that keep the data open.
        self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if self.log.exists() and self.log.stat().st_size > MAX_LOG_BYTES:
            self.log.replace(f"{self.log}.old")
        with open(self.log, "ab", opener=lambda path, flags: os.open(path, flags, 0o600)) as log:
            self._child = self._spawn(log)

    def start(self) -> None:
        """Starts or adopts the server, and returns once it answers."""
        deadline = time.monotonic() + START_TIMEOUT_S
        # Retry: an adopted server may be shutting down, and a dead one's shared memory lingers.
        for _ in range(3):
            self.launch()
            while self.pid:
                if self._is_ready():
                    return
                if time.monotonic() > deadline:
                    raise self._failure(f"is not ready after {START_TIMEOUT_S} s")
                time.sleep(POLL_S)
            time.sleep(0.1)
        raise self._failure("stopped while starting")

    def stop(self) -> None:
        """A clean shutdown, also of a frozen server. Returns once its processes have ended."""
        if pid := self.pid:
            with suppress(psutil.NoSuchProcess):
                main = psutil.Process(pid)
                main.send_signal(self.stop_signal)
                for process in [main, *main.children()]:
                    with suppress(psutil.NoSuchProcess):
                        process.resume()
                _wait_until_ended([main], STOP_TIMEOUT_S)
        self.kill()

    def kill(self) -> None:
        """A crash: SIGKILL for the server and all its processes. Returns once they have ended."""
        # Postgres's children outlive it, and it may fork more while they are being listed.
        while processes := self._processes():
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            _wait_until_ended(processes)
        for stale in [*self.folder.glob(".s.*.lock"), self.folder / self.pid_file]:
            stale.unlink(missing_ok=True)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def _processes(self) -> list[psutil.Process]:
        main = self.pid  # A server that has just been spawned has not entered its folder yet.
        return [each for each in psutil.process_iter() if each.pid == main or self._owns(each)]

    def _owns(self, process: psutil.Process) -> bool:
        """A pid alone proves nothing: after a crash or a reboot it may be another program's."""
        try:
            return process.name() in self.process_names and self.folder.samefile(process.cwd())
        except (psutil.Error, OSError):
            return False

    def _failure(self, what: str) -> EmbeddedError:
        tail = self.log.read_text(errors="replace").splitlines()[-6:]
        return EmbeddedError("\n  ".join([f"{self.name} {what}. The end of {self.log}:", *tail]))


def _wait_until_ended(processes: list[psutil.Process], timeout_s: float = math.inf) -> None:
    """Watches the processes themselves, since they lose their pid file and folder as they exit.

    psutil's `wait` counts a zombie as alive until its parent has reaped it.
    """
    deadline = time.monotonic() + timeout_s
    while not all(map(_has_ended, processes)) and time.monotonic() < deadline:
        time.sleep(POLL_S)


def _has_ended(process: psutil.Process) -> bool:
    try:
        # Linux shows a zombie once the main thread exits, but files stay open until the last does.
        return not process.is_running() or (
            process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
        )
    except psutil.NoSuchProcess:
        return True
