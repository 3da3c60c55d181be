"""Runs the real `pyramid-solitaire serve` on a free loopback port."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from pyramid_solitaire.cli.embedded.stores import EmbeddedStores

COMMAND = (sys.executable, "-m", "pyramid_solitaire")
INTERRUPTS_A_FINALISER = {"PYTHONPATH": str(Path(__file__).with_name("finaliser"))}
READY = re.compile(r"is ready at (http://\S+:(\d+))\n")


def wait_until(condition, timeout=60, pause=0.02):
    """The first true value of `condition()`. The timeout is only there to end a failing test."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false after {timeout} s"
        time.sleep(pause)
    return value


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Serve:
    """`with Serve(database_url=…, redis_url=…, workers=2) as service:`

    Keywords name settings, and reach the process as PYRAMID_* variables. A store without a URL is
    embedded, in `data_dir` or a temporary folder. After `stop` or `kill`, `start` serves the same
    data on the same port. `command` replaces the program; `popen` goes to `subprocess.Popen`.
    """

    def __init__(self, *flags, env=None, command=COMMAND, popen=None, **settings):
        self._scratch = tempfile.TemporaryDirectory(prefix="pyramid-serve-")
        self.data_dir = Path(settings.pop("data_dir", Path(self._scratch.name, "data")))
        self.port = settings.pop("port", 0)
        self.log_path = Path(self._scratch.name, "serve.log")
        self.log_path.touch()
        self.settings = {"data_dir": self.data_dir, **settings}
        self.url = self.process = self._last_log = None
        self._command = [*command, "serve", *map(str, flags)]
        self._env = env or {}
        self._popen = popen or {}

    @property
    def pid(self):
        return self.process.pid

    @property
    def socket_url(self):
        return f"{self.url.replace('http', 'ws', 1)}/api/v1/ws"

    @property
    def log(self):
        """Standard output and standard error, of every start so far."""
        if self._last_log is not None:
            return self._last_log
        return self.log_path.read_text(errors="replace")

    @property
    def environment(self):
        """What makes an operator's command work on this service's data."""
        settings = self.settings | {"port": self.port}
        named = {f"PYRAMID_{k.upper()}": str(v) for k, v in settings.items() if v is not None}
        inherited = {k: v for k, v in os.environ.items() if not re.fullmatch("PYRAMID_.*_URL", k)}
        return inherited | named | self._env

    def worker_pids(self):
        pids = []
        for child in psutil.Process(self.pid).children():
            with suppress(psutil.NoSuchProcess):
                if "pyramid_solitaire.cli.worker" in child.cmdline():
                    pids.append(child.pid)
        return pids

    def launch(self):
        """Starts the process without waiting for it."""
        self._log_start = len(self.log)
        with self.log_path.open("ab") as log:
            self.process = subprocess.Popen(
                self._command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=self.environment,
                **self._popen,
            )
        return self

    def wait_until_ready(self):
        def ready():
            assert self.process.poll() is None, f"serve ended:\n{self.log}"
            return READY.search(self.log, self._log_start)

        found = wait_until(ready, timeout=150)
        self.url, self.port = found[1], int(found[2])
        return self

    def start(self):
        return self.launch().wait_until_ready()

    def stop(self, how=signal.SIGTERM):
        """Shuts down gracefully, and gives the exit status."""
        self.process.send_signal(how)
        return self.process.wait(90)

    def kill(self):
        """`kill -9` of `serve` alone. Returns when its workers have noticed and gone."""
        workers = [psutil.Process(pid) for pid in self.worker_pids()]
        self.process.kill()
        self.process.wait()
        wait_until(lambda: not any(map(is_alive, workers)))

    def close(self):
        try:
            if self.process:
                self.stop()
        finally:
            if self.process:
                self.process.kill()
            if (self.data_dir / "users.lock").exists():
                with EmbeddedStores(self.data_dir).running([]):
                    pass  # The last to leave stops whatever a killed `serve` left running.
            self._last_log = self.log
            self._scratch.cleanup()

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.close()
            raise

    def __exit__(self, *_):
        self.close()
