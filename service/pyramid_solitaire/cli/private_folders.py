"""Private folders inside the temporary folder, where another user may have taken the name."""

import os
import stat
from pathlib import Path


def make_private_folder(folder: Path) -> None:
    """Accepts an existing folder only if it is this user's and private."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    found = folder.lstat()
    if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.geteuid() or found.st_mode & 0o077:
        raise PermissionError(f"{folder} is not private to this user")
