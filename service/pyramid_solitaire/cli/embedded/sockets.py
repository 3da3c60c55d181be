"""A path to an embedded store's Unix socket that is short enough, and safe in a URL."""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path

from pyramid_solitaire.cli.embedded.errors import EmbeddedError
from pyramid_solitaire.cli.private_folders import make_private_folder

# A socket's path has at most 104 bytes on macOS; this leaves room for the socket's own name.
# Other characters mean something in one kind of URL or another: a comma splits Postgres hosts.
PLAIN_AND_SHORT = re.compile(r"[A-Za-z0-9/._-]{1,85}")


def socket_folder(folder: Path) -> Path:
    """The folder itself, or else a short symlink to it, which is created if it is missing."""
    if PLAIN_AND_SHORT.fullmatch(str(folder)):
        return folder
    link = _links_folder() / hashlib.sha256(bytes(folder)).hexdigest()[:24]
    with suppress(FileExistsError):
        link.symlink_to(folder)
    return link


def _links_folder() -> Path:
    # Not $TMPDIR, which may itself be long, and may differ between `serve` and other commands.
    folder = Path(f"/tmp/pyramid-solitaire-{os.geteuid()}")
    try:
        make_private_folder(folder)
    except PermissionError as error:
        raise EmbeddedError(
            f"{error}. Remove it, or use a data folder with a short path of letters and digits."
        ) from error
    return folder
