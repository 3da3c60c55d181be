"""Folders of our own inside the temporary one, where any user may have taken the name first."""

import os
import stat
from pathlib import Path


def make_private_folder(folder: Path) -> None:
    """Unless it is there already."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    found = folder.lstat()
    if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.geteuid() or found.st_mode & 0o077:
        raise PermissionError(f"{folder} is not private to this user")
