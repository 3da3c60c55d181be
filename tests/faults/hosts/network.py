"""Hosts as network namespaces on one bridge, in a sandbox that has no way to any other network."""

import os
import subprocess
import sys
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import psutil

from tests.support.serve import is_alive, wait_until

_INSIDE = "PYRAMID_IN_SANDBOX"
_rules = count()


def enter_sandbox(module, env):
    """Runs this program again in namespaces of its own. All that it starts there ends with it."""
    if not os.environ.get(_INSIDE):
        spaces = ["--user", "--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child"]
        reaper = ["bash", "-c", '"$@"; exit', "init"]
        command = ["unshare", *spaces, *reaper, sys.executable, "-m", module, *sys.argv[1:]]
        os.execvpe("unshare", command, os.environ | env | {_INSIDE: "yes"})


def _run(*command, **options):
    subprocess.run(list(map(str, command)), check=True, text=True, **options)


def build_bridge(address):
    """The caller's own namespace is a host too, at `address`."""
    assert set(psutil.net_if_addrs()) <= {"lo", "sit0", "tunl0"}, "this is not the sandbox"
    _run("ip", "link", "set", "lo", "up")
    _run("ip", "link", "add", "name", "lan", "up", "type", "bridge")
    _run("ip", "address", "add", f"{address}/24", "dev", "lan")


def _network_of(pid):
    return Path(f"/proc/{pid}/ns/net").readlink()


class Host:
    def __init__(self, name, address):
        self.name, self.address = name, address
        self._holder = subprocess.Popen(["unshare", "--net", "sleep", "infinity"])
        pid = self._holder.pid
        wait_until(lambda: _network_of(pid) != _network_of(os.getpid()))
        self.enter = ["nsenter", f"--net=/proc/{pid}/ns/net"]
        """The start of a command that is to run on this host."""
        _run("ip", "link", "add", "name", name, "type", "veth", "peer", "eth0", "netns", pid)
        _run("ip", "link", "set", name, "master", "lan", "up")
        _run(*self.enter, "ip", "address", "add", f"{address}/24", "dev", "eth0")
        for link in ("lo", "eth0"):
            _run(*self.enter, "ip", "link", "set", link, "up")

    def processes(self):
        network = _network_of(self._holder.pid)
        for process in psutil.process_iter():
            with suppress(OSError):
                if process.pid != self._holder.pid and _network_of(process.pid) == network:
                    yield process

    def kill(self, named=""):
        while doomed := [one for one in self.processes() if _name_of(one).startswith(named)]:
            for process in doomed:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            wait_until(lambda: not any(map(is_alive, doomed)))

    def cut_off(self, others=()):
        """From everyone, or only from `others`. Nobody is told: packets just vanish."""
        listed = ", ".join(other.address for other in others)
        return self._dropping(
            *(f"ip {end} {{ {listed} }}" * bool(others) for end in ("saddr", "daddr"))
        )

    def losing_packets(self, percent):
        chance = f"numgen random mod 100 < {percent}"
        return self._dropping(chance, None)

    @contextmanager
    def _dropping(self, incoming, outgoing):
        table = f"ip fault{next(_rules)}"
        chains = (("input", "iif", incoming), ("output", "oif", outgoing))
        rules = "\n".join(
            f"chain {hook} {{ type filter hook {hook} priority 0; {side} eth0 {which} drop; }}"
            for hook, side, which in chains
            if which is not None
        )
        _run(*self.enter, "nft", "-f", "-", input=f"table {table} {{\n{rules}\n}}\n")
        try:
            yield
        finally:
            _run(*self.enter, "nft", f"delete table {table}")


def _name_of(process):
    try:
        return process.name()
    except psutil.NoSuchProcess:
        return ""
