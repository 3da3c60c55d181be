"""The embedded stores of one data folder, shared by `serve` and the operator's commands.

The first process to need the stores starts them, and the last stops them. The locks are `flock`s,
which the kernel frees when their holder dies, so a `kill -9` leaves nothing to unlock.
"""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from pyramid_solitaire.cli.embedded.errors import EmbeddedError
from pyramid_solitaire.cli.embedded.postgres import EmbeddedPostgres
from pyramid_solitaire.cli.embedded.redis import EmbeddedRedis
from pyramid_solitaire.cli.embedded.server import EmbeddedServer


class EmbeddedStores:
    def __init__(self, data_dir: Path) -> None:
        self.data_dir = data_dir.expanduser().resolve()
        self.postgres = EmbeddedPostgres(self.data_dir / "postgres")
        self.redis = EmbeddedRedis(self.data_dir / "redis")

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Fails if another `serve` is using the data folder."""
        with self._open("serve.lock") as lock:
            if not _try_exclusive(lock):
                lock.seek(0)
                raise EmbeddedError(
                    f"Another `serve` (process {lock.read().strip()}) is using {self.data_dir}. "
                    "Stop it, or choose another --data-dir."
                )
            lock.truncate(0)
            print(os.getpid(), file=lock, flush=True)
            yield

    @contextmanager
    def running(self, servers: list[EmbeddedServer]) -> Iterator[None]:
        with self._open("users.lock") as users:
            try:
                with self._start_stop_lock():
                    fcntl.flock(users, fcntl.LOCK_SH)
                    for server in servers:
                        server.launch()
                    for server in servers:
                        server.start()
                yield
            finally:
                with self._start_stop_lock():
                    if _try_exclusive(users):
                        self.redis.stop()
                        self.postgres.stop()
                    fcntl.flock(users, fcntl.LOCK_UN)

    def restart(self, server: EmbeddedServer) -> None:
        with self._start_stop_lock():
            server.start()

    @contextmanager
    def _start_stop_lock(self) -> Iterator[None]:
        with self._open("change.lock") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def _open(self, name: str) -> IO[str]:
        try:
            self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            return (self.data_dir / name).open("a+")
        except OSError as error:
            reason = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
            raise EmbeddedError(f"Cannot keep data in {self.data_dir}: {reason}.") from error


def _try_exclusive(lock: IO[str]) -> bool:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
