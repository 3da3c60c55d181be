"""Puts the web client and the migrations into the wheel, and the client into the sdist."""

import runpy
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SOURCES = "clients"
CARD_ART = "service/pyramid_solitaire/api/pictures/card_art"  # The web client imports it.
BUILT = "service/pyramid_solitaire/web"


class WebClientHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="pyramid-build-")
        if version == "editable":  # An editable install reads both from the checkout.
            return
        root = Path(self.root)
        is_from_sdist = (root / "PKG-INFO").exists()
        client = root / BUILT if is_from_sdist else self._build_client(root)
        if not (client / "index.html").exists():
            raise SystemExit(f"The web client is missing: there is no {BUILT}/index.html.")
        if self.target_name == "sdist":
            build_data["force_include"][str(client)] = BUILT
        else:
            build_data["force_include"][str(client)] = "pyramid_solitaire/web"
            build_data["force_include"][str(root / "migrations")] = "pyramid_solitaire/migrations"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()

    def _build_client(self, root: Path) -> Path:
        """Builds in a copy, so that no stale bundle is shipped and the checkout is not changed."""
        if not (root / SOURCES / "web/package.json").exists():
            raise SystemExit(f"The web client is missing: there is no {SOURCES}/web/package.json.")
        copy = Path(self._scratch.name)
        ignore = shutil.ignore_patterns("node_modules", "python")
        shutil.copytree(root / SOURCES, copy / SOURCES, ignore=ignore)
        shutil.copytree(root / CARD_ART, copy / CARD_ART)
        environment = runpy.run_path(str(root / "tools/node.py"))["environment_with_node"]()
        for command in (
            ["npm", "ci", "--include=dev", "--prefer-offline", "--no-audit", "--no-fund"],
            ["npm", "run", "build"],
        ):
            subprocess.run(command, cwd=copy / SOURCES, env=environment, check=True)
        return copy / BUILT
