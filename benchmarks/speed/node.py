"""Runs the JavaScript side: the load generator and the peers' servers."""

import json
import runpy
import socket
import subprocess
import threading
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from functools import cache
from typing import NamedTuple

import psutil

from benchmarks.speed.folders import ROOT
from tests.support.serve import wait_until

PEERS = ROOT / "benchmarks/peers"
LONGEST_RUN_S = 900


class Reading(NamedTuple):
    at: float
    cpu_s: dict[str, float]
    server_rss: int


class Run(NamedTuple):
    findings: dict
    readings: dict[str, list[Reading]]
    """By the name of the generator's mark."""

    def cpu_s(self, part, window=""):
        return sum(
            end.cpu_s.get(part, 0) - start.cpu_s.get(part, 0) for start, end in self._spans(window)
        )

    def share_of_core(self, part, window=""):
        return self.cpu_s(part, window) / sum(b.at - a.at for a, b in self._spans(window))

    def _spans(self, window):
        edges = (self.readings[f"{window} {edge}".strip()] for edge in ("begin", "end"))
        return zip(*edges, strict=True)


@cache
def node_environment():
    environment = runpy.run_path(str(ROOT / "tools/node.py"))["environment_with_node"]()
    return environment | {"NODE_ENV": "production"}


def run_in_peers(*command):
    subprocess.run(command, cwd=PEERS, env=node_environment(), check=True)


def install_packages():
    installed = PEERS / "node_modules/.package-lock.json"
    locked_at = (PEERS / "package-lock.json").stat().st_mtime
    if not installed.exists() or installed.stat().st_mtime < locked_at:
        run_in_peers("npm", "ci", "--ignore-scripts", "--silent")


def generate(scenario, server, size, **plan):
    """Runs a scenario of `peers/generator` against a `Rig` or a `Peer`."""
    if size.packages:
        install_packages()
    plan |= {"scenario": scenario, "port": server.port, "packages": size.packages}
    processes, readings = server.processes(), defaultdict(list)
    with _node("generator/main.js", stdin=subprocess.PIPE, stdout=subprocess.PIPE) as generator:
        print(json.dumps(plan), file=generator.stdin, flush=True)
        for line in generator.stdout:
            message = json.loads(line)
            if "findings" in message:
                return Run(message["findings"], readings)
            parts = processes() | {"generator": [psutil.Process(generator.pid)]}
            readings[message["mark"]].append(_read(parts))
            with suppress(BrokenPipeError):  # Its last mark may be followed at once by its end.
                generator.stdin.buffer.raw.write(b"\n")
    raise RuntimeError(f"The generator gave up. The server's log has {server.complaints()[-5:]}")


class Peer(NamedTuple):
    port: int
    pid: int
    postgres: object

    def processes(self):
        stores = [psutil.Process(self.postgres.pid)] if self.postgres else []
        return lambda: {
            "server": [psutil.Process(self.pid)],
            "postgres": [one for main in stores for one in (main, *main.children())],
        }

    def complaints(self):
        return []


@contextmanager
def peer(name, postgres=None):
    install_packages()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    stores = [postgres.url] if postgres else []

    def listens():
        assert server.poll() is None, f"{name} ended"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with _node(f"{name}-server.js", str(port), *stores, stdout=subprocess.DEVNULL) as server:
        wait_until(listens)
        yield Peer(port, server.pid, postgres)


@contextmanager
def _node(*arguments, **pipes):
    command = ["node", *arguments]
    with subprocess.Popen(command, cwd=PEERS, env=node_environment(), text=True, **pipes) as node:
        watchdog = threading.Timer(LONGEST_RUN_S, node.kill)
        watchdog.start()
        try:
            yield node
        finally:
            watchdog.cancel()
            node.kill()


def _read(parts):
    cpu_s = {part: sum(map(_cpu_s, processes)) for part, processes in parts.items()}
    return Reading(time.monotonic(), cpu_s, parts["server"][0].memory_info().rss)


def _cpu_s(process):
    """Its own, and that of its children that have ended."""
    try:
        return sum(process.cpu_times()[:4])
    except psutil.NoSuchProcess:
        return 0
