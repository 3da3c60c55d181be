"""Makes sure that the browser tests find a `chromium`, on the PATH or in the given folder.

Usage: python tools/chromium.py .tools/bin
"""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

OTHER_NAMES = (
    "chromium-browser",
    "google-chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)


def main(folder: Path) -> None:
    if shutil.which("chromium"):
        return
    browser = next(filter(None, map(shutil.which, OTHER_NAMES)), None)
    if not browser and _install_with_apt():
        return
    browser = browser or _install_with_playwright()
    if not browser:
        sys.exit("The browser tests need Chromium. Install it, say by `sudo apt install chromium`.")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "chromium").write_text(f'#!/bin/sh\nexec {shlex.quote(browser)} "$@"\n')
    (folder / "chromium").chmod(0o755)


def _install_with_apt() -> bool:
    """Debian only: Ubuntu's package is a stub for a snap."""
    release = Path("/etc/os-release")
    if os.geteuid() != 0 or not release.exists() or "\nID=debian\n" not in release.read_text():
        return False
    script = "apt-get update -qq && apt-get install -qq -y --no-install-recommends chromium"
    environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    return subprocess.run(["sh", "-c", script], env=environment).returncode == 0


def _install_with_playwright() -> str | None:
    from playwright.sync_api import sync_playwright

    libraries = ["--with-deps"] if os.geteuid() == 0 else []
    command = [sys.executable, "-m", "playwright", "install", "--no-shell", *libraries, "chromium"]
    if subprocess.run(command).returncode:
        return None
    with sync_playwright() as playwright:
        return playwright.chromium.executable_path


if __name__ == "__main__":
    main(Path(sys.argv[1]))
