"""What stands between a service in WSL and the other devices on Windows's network."""

import shutil
import subprocess

ADVICE = {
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


def networking_mode() -> str | None:
    """None outside WSL. The kernel's name would not tell it from a container of Docker Desktop."""
    if not (program := shutil.which("wslinfo")):
        return None
    try:
        done = subprocess.run([program, "--networking-mode"], capture_output=True, timeout=5)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return done.stdout.decode(errors="replace").strip()
