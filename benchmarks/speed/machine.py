"""The hardware and the versions that a run's figures belong to."""

import json
import os
import platform
import re
import subprocess
import tempfile
import time
from importlib.metadata import version
from pathlib import Path
from statistics import median

import psutil

from benchmarks.speed.folders import bench_folder
from benchmarks.speed.node import PEERS, node_environment
from pyramid_solitaire.cli.embedded.programs import find_postgres, find_redis


def describe_machine():
    packages = json.loads((PEERS / "package.json").read_text())["dependencies"]
    versions = {
        "pyramid-solitaire": version("pyramid-solitaire"),
        "Python": platform.python_version(),
        "Postgres": _version_of(find_postgres(None).path),
        "Redis": _version_of(find_redis(has_run=False).path),
        "Node": _version_of("node"),
        "boardgame.io": packages["boardgame.io"],
        "Colyseus": packages["@colyseus/core"],
    }
    return (
        f"{_processor()}, {os.cpu_count()} cores, {psutil.virtual_memory().total / 2**30:.0f} GiB, "
        f"{platform.system()} {platform.release()}. An fsync takes {_fsync_ms():.2f} ms. "
        f"Load average before the run: {os.getloadavg()[0]:.1f}.\n"
        + ", ".join(f"{name} {number}" for name, number in versions.items())
    )


def _version_of(program):
    text = subprocess.check_output([program, "--version"], env=node_environment(), text=True)
    return re.search(r"\d+(\.\d+)+", text)[0]


def _processor():
    info = Path("/proc/cpuinfo")
    named = info.exists() and re.search(r"model name\s*: (.*)", info.read_text())
    return named[1] if named else platform.machine()


def _fsync_ms():
    times = []
    with tempfile.TemporaryFile(dir=bench_folder(), buffering=0) as file:
        for _ in range(50):
            file.write(bytes(8192))
            began = time.perf_counter()
            os.fsync(file.fileno())
            times.append(1000 * (time.perf_counter() - began))
    return median(times)
