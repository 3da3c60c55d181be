"""Installs programs from conda-forge into a cache folder.

The build hook runs this file before the package exists, so it imports nothing from the package.
"""

import asyncio
import fcntl
import os
import shutil
import subprocess
import sys
from pathlib import Path

from platformdirs import site_cache_path, user_cache_path

INSTALL_TIMEOUT_S = 600


class InstallError(Exception):
    pass


def cache_folder() -> Path:
    if chosen := os.environ.get("PYRAMID_CACHE_DIR"):
        return Path(chosen).expanduser().absolute()
    # Root runs Postgres as another user, who cannot reach programs under root's home.
    find = site_cache_path if os.geteuid() == 0 else user_cache_path
    return find("pyramid-solitaire")


def installed(package: str, version: int | str) -> Path | None:
    """The `bin` folder of a finished installation."""
    prefix = _prefix(package, version)
    return prefix / "bin" if os.access(prefix / ".complete", os.F_OK) else None


def install(package: str, version: int | str) -> Path:
    """The `bin` folder of the package, which is fetched unless the cache has it."""
    if folder := installed(package, version):
        return folder
    prefix = _prefix(package, version)
    umask = os.umask(0o022)  # Postgres's user has to read what root installs.
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with (prefix.parent / f"{prefix.name}.lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not installed(package, version):
                print(f"Installing {package} {version} into {prefix}, once.", file=sys.stderr)
                shutil.rmtree(prefix, ignore_errors=True)
                _fetch_in_child(f"{package}={version}", prefix, lock.fileno())
                (prefix / ".complete").touch()
    except (OSError, subprocess.TimeoutExpired) as error:
        raise InstallError(str(error)) from error
    finally:
        os.umask(umask)
    return prefix / "bin"


def _prefix(package: str, version: int | str) -> Path:
    return cache_folder() / f"{package}-{version}"


def _fetch_in_child(spec: str, prefix: Path, lock: int) -> None:
    """A child process frees the installer's memory and threads, and keeps the lock if we die."""
    child = subprocess.run(
        [sys.executable, "-P", __file__, spec, prefix],
        capture_output=True,
        text=True,
        timeout=INSTALL_TIMEOUT_S,
        pass_fds=[lock],
    )
    if child.returncode:
        raise InstallError(child.stderr.strip() or f"the installer ended with {child.returncode}")


async def _fetch(spec: str, prefix: Path) -> None:
    import rattler

    downloads = prefix.parent / "downloads"
    records = await rattler.solve(
        [os.environ.get("PYRAMID_CONDA_CHANNEL") or "conda-forge"],
        [spec],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)


if __name__ == "__main__":
    try:
        asyncio.run(_fetch(sys.argv[1], Path(sys.argv[2])))
    except Exception as error:  # rattler's errors share no base class.
        print(" ".join(str(error).split()), file=sys.stderr, flush=True)
        os._exit(1)
    os._exit(0)  # rattler's threads can crash an interpreter that is shutting down.
