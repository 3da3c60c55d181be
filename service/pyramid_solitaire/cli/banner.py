"""What `serve` prints once it is ready: its addresses, a QR code, and advice for WSL."""

import ipaddress
import socket
from contextlib import suppress
from pathlib import Path

import click

from pyramid_solitaire.infra.lan import lan_address, wsl_networking_mode
from pyramid_solitaire.settings import Settings

_WSL_ADVICE = {
    "nat": (
        "Other devices cannot reach WSL in its default (NAT) mode. Put networkingMode=mirrored\n"
        "under [wsl2] in %UserProfile%\\.wslconfig, run `wsl --shutdown`, and start again.\n"
        'Or forward port {port} from Windows: see "On Windows" in docs/hosting.md.'
    ),
    "mirrored": (
        "If other devices get no answer, open port {port} in WSL's Hyper-V firewall:\n"
        'see "On Windows" in docs/hosting.md.'
    ),
}


def print_banner(listener: socket.socket, settings: Settings, data_dir: Path | None) -> None:
    lan = lan_url(listener)
    wsl_mode = wsl_networking_mode() if lan else None
    if wsl_mode == "nat":  # The address is a virtual machine's, which only Windows can reach.
        lan = None
    lines = {
        "On your network": lan,
        "Public address": settings.public_url,
        "API reference": f"{_local_url(listener)}/docs",
        "Data": data_dir,
    }
    click.echo(f"Pyramid solitaire is ready at {click.style(_local_url(listener), bold=True)}")
    for label, value in lines.items():
        if value:
            click.echo(f"  {label + ':':<17}{value}")
    if wsl_mode in _WSL_ADVICE and not settings.public_url:
        click.echo(_WSL_ADVICE[wsl_mode].format(port=listener.getsockname()[1]))
    if (lan or wsl_mode) and (link := settings.public_url or lan):
        import segno

        with suppress(UnicodeEncodeError):  # A terminal with no block characters.
            segno.make_qr(link).terminal(compact=True, border=2)
        click.echo()


def _local_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def lan_url(listener: socket.socket) -> str | None:
    host, port = listener.getsockname()[:2]
    if not ipaddress.ip_address(host).is_unspecified:
        return None if ipaddress.ip_address(host).is_loopback else _local_url(listener)
    address = lan_address()
    return f"http://{address}:{port}" if address else None
