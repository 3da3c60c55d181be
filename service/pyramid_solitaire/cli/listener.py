"""The socket that all workers accept on, and the addresses at which people can reach it."""

import errno
import ipaddress
import socket

import click
import psutil

# Bridges and tunnels, whose addresses a phone on the same Wi-Fi cannot reach.
VIRTUAL_INTERFACES = (
    *("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vbox", "podman", "cni", "lxc", "lxd"),
    *("tun", "utun", "tap", "wg", "zt", "tailscale", "dummy", "kube-", "flannel"),
)


def bind(host: str, port: int) -> socket.socket:
    """Not yet listening: until the service can answer, a proxy should be refused and move on."""
    try:
        found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise click.ClickException(f"--host: {host!r} is no address of this machine.") from error
    family, kind, protocol, _, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    try:
        listener = socket.socket(family, kind, protocol)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
    except OSError as error:
        raise _refusal(error, host, port) from error
    return listener


def listen(listener: socket.socket) -> None:
    try:
        listener.listen(socket.SOMAXCONN)
    except OSError as error:
        raise _refusal(error, *listener.getsockname()[:2]) from error


def local_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def lan_url(listener: socket.socket) -> str | None:
    """Read from the machine's interfaces; nothing is sent."""
    host, port = listener.getsockname()[:2]
    if not ipaddress.ip_address(host).is_unspecified:
        return None if ipaddress.ip_address(host).is_loopback else local_url(listener)
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    address = pick_lan_address(
        [
            (name, entry.address)
            for name, entries in psutil.net_if_addrs().items()
            for entry in entries
            if name in up and entry.family == socket.AF_INET
        ]
    )
    return f"http://{address}:{port}" if address else None


def pick_lan_address(interfaces: list[tuple[str, str]]) -> str | None:
    # A loopback interface may have other addresses too: WSL's has 10.255.255.254.
    loopbacks = {name for name, text in interfaces if ipaddress.ip_address(text).is_loopback}
    ranked = [
        (name.startswith(VIRTUAL_INTERFACES), address.is_link_local, not address.is_private, text)
        for name, text in interfaces
        if name not in loopbacks
        for address in [ipaddress.ip_address(text)]
    ]
    return min(ranked, key=lambda entry: entry[:3])[3] if ranked else None


def _refusal(error: OSError, host: str, port: int) -> click.ClickException:
    messages: dict[int | None, str] = {
        errno.EADDRINUSE: f"Port {port} is in use. Stop what holds it, or choose another --port.",
        errno.EACCES: f"This user may not listen on port {port}. Choose a --port above 1023.",
        errno.EADDRNOTAVAIL: f"--host: {host!r} is no address of this machine.",
    }
    return click.ClickException(
        messages.get(error.errno, f"Cannot listen on {host} port {port}: {error.strerror}.")
    )
