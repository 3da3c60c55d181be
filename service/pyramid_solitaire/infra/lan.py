"""The address at which other devices on the local network find this machine."""

import ipaddress
import shutil
import socket
import subprocess

import psutil
from cachetools.func import ttl_cache

# Bridges and tunnels, whose addresses a phone on the same Wi-Fi cannot reach.
_VIRTUAL_INTERFACES = (
    *("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vbox", "podman", "cni", "lxc", "lxd"),
    *("tun", "utun", "tap", "wg", "zt", "tailscale", "dummy", "kube-", "flannel"),
)


@ttl_cache(ttl=30)  # A laptop may change networks while it serves.
def reachable_lan_address() -> str | None:
    """None also behind WSL's NAT: that address is a virtual machine's, which only Windows sees."""
    return None if wsl_networking_mode() == "nat" else lan_address()


def lan_address() -> str | None:
    """Read from the machine's interfaces; nothing is sent."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    return pick_lan_address(
        [
            (name, entry.address)
            for name, entries in psutil.net_if_addrs().items()
            for entry in entries
            if name in up and entry.family == socket.AF_INET
        ]
    )


def pick_lan_address(interfaces: list[tuple[str, str]]) -> str | None:
    # A loopback interface may have other addresses too: WSL's has 10.255.255.254.
    loopbacks = {name for name, text in interfaces if ipaddress.ip_address(text).is_loopback}
    ranked = [
        (name.startswith(_VIRTUAL_INTERFACES), address.is_link_local, not address.is_private, text)
        for name, text in interfaces
        if name not in loopbacks
        for address in [ipaddress.ip_address(text)]
    ]
    return min(ranked, key=lambda entry: entry[:3])[3] if ranked else None


def wsl_networking_mode() -> str | None:
    """None outside WSL. The kernel's name is no guide, because Docker Desktop has the same one."""
    if not (program := shutil.which("wslinfo")):
        return None
    try:
        done = subprocess.run([program, "--networking-mode"], capture_output=True, timeout=5)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return done.stdout.decode(errors="replace").strip()
