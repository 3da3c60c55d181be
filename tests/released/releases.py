"""What was recorded of each release: one folder, named for its version."""

import json
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent
ROOT = FOLDER.parent.parent


@dataclass(frozen=True)
class Release:
    version: str

    def __str__(self):
        return self.version

    @property
    def folder(self):
        return FOLDER / self.version

    @property
    def commit(self):
        return (self.folder / "commit").read_text().strip()

    @property
    def backup(self):
        return self.folder / "games.backup"

    def read(self, name):
        return json.loads((self.folder / f"{name}.json").read_text(encoding="utf-8"))


RELEASES = sorted(
    (Release(file.parent.name) for file in FOLDER.glob("*/commit")),
    key=lambda release: [int(number) for number in release.version.split(".")],
)
