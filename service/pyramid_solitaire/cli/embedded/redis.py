"""An embedded Redis. It saves nothing, since all that it holds is rebuilt from Postgres."""

import signal
import socket
import subprocess
from pathlib import Path
from typing import IO

from pyramid_solitaire.cli.embedded.programs import find_redis
from pyramid_solitaire.cli.embedded.server import EmbeddedServer
from pyramid_solitaire.cli.embedded.sockets import socket_folder

SOCKET = "redis.sock"


class EmbeddedRedis(EmbeddedServer):
    name = "Redis"
    process_names = ("redis-server", "valkey-server")
    pid_file = "redis.pid"
    stop_signal = signal.SIGTERM

    @property
    def url(self) -> str:
        return f"unix://{self._socket}"

    @property
    def _socket(self) -> Path:
        return socket_folder(self.folder) / SOCKET

    def _spawn(self, log: IO[bytes]) -> subprocess.Popen[bytes]:
        program = find_redis(has_run=self.folder.exists())
        self.folder.mkdir(mode=0o700, exist_ok=True)
        options = {
            "port": "0",
            "unixsocket": SOCKET,
            "unixsocketperm": "700",
            "pidfile": self.pid_file,
            "save": "",
            "appendonly": "no",
        }
        return subprocess.Popen(
            [program.path, *(word for name in options for word in (f"--{name}", options[name]))],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            cwd=self.folder,
            env={"LC_ALL": "C"},  # Redis exits on a locale that the system lacks.
            start_new_session=True,
        )

    def _is_ready(self) -> bool:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(1)
            try:
                connection.connect(str(self._socket))
                connection.sendall(b"PING\r\n")
                return connection.recv(64).startswith(b"+PONG")
            except OSError:
                return False
