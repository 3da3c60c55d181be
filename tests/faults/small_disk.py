"""A disk that can be filled without filling the machine's: a tmpfs in a namespace of our own.

An idle process holds the mount, and Postgres reaches it through that process's `/proc/PID/root`.
"""

import errno
import os
import shutil
import subprocess
from contextlib import contextmanager
from functools import cache
from pathlib import Path

_MIB = 128
_MOUNT_POINT = "/tmp"  # This hides the real one from the holder alone.
_MOUNT = f"mount -t tmpfs -o size={_MIB}m,mode=700 tmpfs {_MOUNT_POINT} && echo mounted && exec cat"
_HOLD = ["unshare", "--user", "--map-root-user", "--mount", "sh", "-c", _MOUNT]
_CHUNK = bytes(2**20)

NEEDS = "a full disk needs Linux, with user namespaces allowed"


@cache
def is_possible():
    return bool(shutil.which("unshare")) and not (
        subprocess.run(_HOLD, input=b"", capture_output=True, check=False).returncode
    )


@contextmanager
def on_a_small_disk(postgres):
    """Moves the tables and temporary files of a Postgres there. Its log of commits stays put,
    since Postgres stops when that has no room, which is the same as being killed."""
    owner = postgres.folder.stat()
    # Only the holder's own user may create files there, and that has to be Postgres.
    user = {"user": owner.st_uid, "group": owner.st_gid} if os.geteuid() == 0 else {}
    with subprocess.Popen(
        _HOLD, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd="/", **user
    ) as holder:
        assert holder.stdout.readline() == b"mounted\n", NEEDS
        disk, tables = Path(f"/proc/{holder.pid}/root{_MOUNT_POINT}"), postgres.folder / "base"
        postgres.stop()
        for step in (["cp", "-a", "base", disk], ["touch", disk / "ballast"]):
            subprocess.run(step, cwd=postgres.folder, check=True, **user)
        shutil.rmtree(tables)
        tables.symlink_to(disk / "base")
        postgres.start()
        try:
            yield SmallDisk(disk / "ballast")
        finally:
            postgres.stop()


class SmallDisk:
    def __init__(self, ballast):
        self._ballast = ballast

    def fill(self):
        try:
            with self._ballast.open("ab", buffering=0) as file:
                for _ in range(_MIB + 1):
                    file.write(_CHUNK)
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise

    @contextmanager
    def full(self):
        self.fill()
        try:
            yield
        finally:
            os.truncate(self._ballast, 0)
