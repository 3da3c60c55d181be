"""An embedded Postgres: one cluster in one folder, on a Unix socket and no port."""

import os
import pwd
import shutil
import signal
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import IO

from pyramid_solitaire.cli.embedded.errors import EmbeddedError
from pyramid_solitaire.cli.embedded.programs import Program, find_postgres
from pyramid_solitaire.cli.embedded.server import EmbeddedServer
from pyramid_solitaire.cli.embedded.sockets import socket_folder

ROLE = "pyramid"
OPEN_FILES = Path("/proc/self/fd")

# Given on the command line, which overrides every configuration file.
OPTIONS = {
    "listen_addresses": "",
    "port": "5432",
    "unix_socket_directories": ".",
    "unix_socket_permissions": "0700",
    "fsync": "on",
    "synchronous_commit": "on",
}

# Written once to postgresql.conf, where an operator can change them.
TUNING = """
max_connections = 300
timezone = 'UTC'
log_timezone = 'UTC'
log_checkpoints = off
log_error_verbosity = terse  # The detail of a failed row could hold a secret seed.
jit = off
"""


class EmbeddedPostgres(EmbeddedServer):
    name = "Postgres"
    process_names = ("postgres",)
    pid_file = "postmaster.pid"
    stop_signal = signal.SIGINT  # "Fast": SIGTERM would wait for every client to leave.

    def __init__(self, folder: Path, options: Mapping[str, str] | None = None) -> None:
        super().__init__(folder)
        self._options = OPTIONS | dict(options or {})
        if sys.platform == "darwin":  # There, every other method stops at the drive's cache.
            self._options["wal_sync_method"] = "fsync_writethrough"

    @property
    def url(self) -> str:
        return f"postgresql://{ROLE}@/postgres?host={socket_folder(self.folder)}&port=5432"

    @property
    def major(self) -> int | None:
        """The major version that wrote the data, or None before the first start."""
        version = self.folder / "PG_VERSION"
        return int(version.read_text()) if version.exists() else None

    def _spawn(self, log: IO[bytes]) -> subprocess.Popen[bytes]:
        program = find_postgres(self.major)
        if self.major is None:
            self._create_cluster(program, log)
        options = [f"--{name}={value}" for name, value in self._options.items()]
        return _run(program.path, self.folder, options, log)

    def _is_ready(self) -> bool:
        try:
            return (self.folder / self.pid_file).read_bytes().split()[-1:] == [b"ready"]
        except FileNotFoundError:
            return False

    def _create_cluster(self, program: Program, log: IO[bytes]) -> None:
        """Built in another folder and renamed, so an interruption leaves no half-made cluster."""
        if self.folder.exists() and any(self.folder.iterdir()):
            raise EmbeddedError(f"{self.folder} holds files, but no Postgres data.")
        for abandoned in self.folder.parent.glob(f"{self.folder.name}.new-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        staging = self.folder.with_name(f"{self.folder.name}.new-{os.getpid()}")
        staging.mkdir(mode=0o700)
        if os.geteuid() == 0:
            os.chown(staging, *_unprivileged_ids())
        arguments = [f"--username={ROLE}", "--auth=trust", "--encoding=UTF8", "--locale=C"]
        if program.major >= 17:  # Unicode case mapping that needs no locale from the system.
            arguments += ["--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
        if self._options["fsync"] == "off":
            arguments.append("--no-sync")
        if _run(program.path.with_name("initdb"), staging, arguments, log).wait():
            raise self._failure("could not create its data")
        with (staging / "postgresql.conf").open("a") as configuration:
            configuration.write(TUNING)
        staging.replace(self.folder)


def _unprivileged_ids() -> tuple[int, int]:
    for name in ("postgres", "_postgres", "nobody"):
        try:
            user = pwd.getpwnam(name)
        except KeyError:
            continue
        return user.pw_uid, user.pw_gid
    return 65534, 65534


def _run(
    program: Path, folder: Path, arguments: list[str], log: IO[bytes]
) -> subprocess.Popen[bytes]:
    """Postgres refuses root, so root runs it as the owner of the data."""
    as_root = os.geteuid() == 0
    if as_root and folder.stat().st_uid == 0:  # As after `cp -r` by root.
        for path in [folder, *folder.rglob("*")]:
            os.lchown(path, *_unprivileged_ids())
    owner = folder.stat()
    handle = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    # Passing the folder as an open descriptor lets it lie inside root's private folders.
    data = OPEN_FILES / str(handle) if as_root and OPEN_FILES.is_dir() else folder
    try:
        return subprocess.Popen(
            [program, "-D", data, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            cwd="/",
            env={"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC"},
            pass_fds=[handle],
            start_new_session=True,  # Ctrl-C must not stop it ahead of the workers.
            user=owner.st_uid if as_root else None,
            group=owner.st_gid if as_root else None,
            extra_groups=[] if as_root else None,
        )
    except PermissionError as error:
        raise EmbeddedError(
            f"Postgres runs as user {owner.st_uid}, who may not run {program}. "
            "Set PYRAMID_CACHE_DIR to a folder that every user can read."
        ) from error
    finally:
        os.close(handle)
