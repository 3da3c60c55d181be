"""Finds the Postgres and Redis programs: conda-forge's, else the system's."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from pyramid_solitaire.cli.embedded import conda
from pyramid_solitaire.cli.embedded.errors import EmbeddedError

POSTGRES_MAJOR = 18
OLDEST_POSTGRES = 15
REDIS_MAJOR = 8
OLDEST_REDIS = 7

# Debian, Red Hat and Homebrew keep Postgres's server programs off the PATH.
POSTGRES_PATHS = (
    "usr/lib/postgresql/*/bin/postgres",
    "usr/pgsql-*/bin/postgres",
    "opt/homebrew/opt/postgresql@*/bin/postgres",
    "usr/local/opt/postgresql@*/bin/postgres",
)


@dataclass(frozen=True)
class Program:
    path: Path
    major: int


def find_postgres(data_major: int | None) -> Program:
    """Existing data is only opened by the major version that wrote it."""
    major = data_major or POSTGRES_MAJOR
    if folder := conda.installed("postgresql", major):
        return Program(folder / "postgres", major)
    paths = [path for pattern in POSTGRES_PATHS for path in Path("/").glob(pattern)]
    system = [
        program
        for program in _identify([shutil.which("postgres"), *paths])
        if program.major == data_major or (not data_major and program.major >= OLDEST_POSTGRES)
    ]
    if system and data_major:
        return system[0]
    try:
        return Program(conda.install("postgresql", major) / "postgres", major)
    except conda.InstallError as error:
        wanted = (
            f"PostgreSQL {data_major}, which wrote this data"
            if data_major
            else f"PostgreSQL {OLDEST_POSTGRES} or later (`apt install postgresql`, "
            f"`brew install postgresql@{POSTGRES_MAJOR}`)"
        )
        return _fall_back(system, error, f"Install {wanted}, or set PYRAMID_DATABASE_URL.")


def find_redis(*, has_run: bool) -> Program:
    if folder := conda.installed("redis-server", REDIS_MAJOR):
        return Program(folder / "redis-server", REDIS_MAJOR)
    found = _identify(shutil.which(name) for name in ("redis-server", "valkey-server"))
    system = [program for program in found if program.major >= OLDEST_REDIS]
    if system and has_run:  # A machine that is offline should not wait for a download each time.
        return system[0]
    try:
        return Program(conda.install("redis-server", REDIS_MAJOR) / "redis-server", REDIS_MAJOR)
    except conda.InstallError as error:
        advice = (
            f"Install Redis {OLDEST_REDIS} or later (`apt install redis-server`, "
            "`brew install redis`), or set PYRAMID_REDIS_URL."
        )
        return _fall_back(system, error, advice)


def _fall_back(system: list[Program], error: conda.InstallError, advice: str) -> Program:
    if not system:
        raise EmbeddedError(f"The download from conda-forge failed: {error}\n{advice}") from error
    print(f"The download failed ({error}), so {system[0].path} is used.", file=sys.stderr)
    return system[0]


def _identify(paths: Iterable[str | Path | None]) -> list[Program]:
    """Asks each program for its version, and returns the newest first."""
    programs = []
    for path in filter(None, paths):
        output = subprocess.run([path, "--version"], capture_output=True, text=True).stdout
        if version := re.search(r"(?:\(PostgreSQL\) |v=)(\d+)", output):
            # Debian's redis-server is a link to a program that looks at the name it was run by.
            real = Path(path).resolve() if Path(path).name == "postgres" else Path(path)
            programs.append(Program(real, int(version[1])))
    return sorted(programs, key=lambda program: -program.major)
