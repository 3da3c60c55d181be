"""The TypeScript package works out each game from a short reply. It has to be the server's."""

import json
import shutil
from datetime import UTC, datetime

from tests.sdk.node import ROOT, run
from tests.support.stage import staged

PACKAGE, MODULES = ROOT / "clients/typescript", ROOT / "clients/node_modules"


def test_each_move_of_random_games_gives_the_fetched_game_mostly_from_short_replies(tmp_path):
    run(PACKAGE, MODULES / ".bin/tsc", "--noCheck", "--outDir", tmp_path / "dist")
    shutil.copy(PACKAGE / "package.json", tmp_path)
    (tmp_path / "node_modules").symlink_to(MODULES)
    script = shutil.copy(PACKAGE / "tests/compare-games.js", tmp_path)
    with staged(lambda: datetime.now(UTC)) as stage:
        seen = json.loads(run(tmp_path, "node", script, stage.url))
    assert set(seen["met"]) >= {"draw", "recycle", "undo", "stuck", "open", "secret"}
    assert seen["short"] > 0.75 * seen["moves"]
