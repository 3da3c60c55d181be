"""The listening socket that all workers share."""

import errno
import socket

import click


def bind(host: str, port: int) -> socket.socket:
    """Does not listen yet: until the service is up, a proxy should try another replica."""
    try:
        found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise click.ClickException(
            f"--host: {host!r} is not an address of this machine."
        ) from error
    family, kind, protocol, _, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    try:
        listener = socket.socket(family, kind, protocol)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
    except OSError as error:
        raise _explain(error, host, port) from error
    return listener


def listen(listener: socket.socket) -> None:
    try:
        listener.listen(socket.SOMAXCONN)
    except OSError as error:
        raise _explain(error, *listener.getsockname()[:2]) from error


def _explain(error: OSError, host: str, port: int) -> click.ClickException:
    messages: dict[int | None, str] = {
        errno.EADDRINUSE: f"Port {port} is in use. Stop what holds it, or choose another --port.",
        errno.EACCES: f"This user may not listen on port {port}. Choose a --port above 1023.",
        errno.EADDRNOTAVAIL: f"--host: {host!r} is not an address of this machine.",
    }
    return click.ClickException(
        messages.get(error.errno, f"Cannot listen on {host} port {port}: {error.strerror}.")
    )
