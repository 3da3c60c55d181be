"""The TypeScript package, compiled in the checkout, against the real service."""

import json
import shutil
from datetime import UTC, datetime

import pytest

from tests.sdk.node import ROOT, run
from tests.support.stage import staged

PACKAGE, MODULES = ROOT / "clients/typescript", ROOT / "clients/node_modules"


@pytest.fixture(scope="module")
def run_script(tmp_path_factory):
    """Runs one of the package's test scripts, and returns the JSON that it prints."""
    folder = tmp_path_factory.mktemp("package")
    run(PACKAGE, MODULES / ".bin/tsc", "--noCheck", "--outDir", folder / "dist")
    shutil.copy(PACKAGE / "package.json", folder)
    (folder / "node_modules").symlink_to(MODULES)

    def run_script(name, *arguments):
        script = shutil.copy(PACKAGE / "tests" / name, folder)
        return json.loads(run(folder, "node", script, *arguments))

    return run_script


def test_a_club_whose_answer_is_lost_is_made_once(run_script, stage, relay):
    player = stage.guest()
    relay.lose_answers = 1
    lost, again, keyed, repeated = run_script("create-clubs.js", relay.url, player.token)
    assert (relay.lose_answers, keyed) == (0, repeated)
    listed = [club["id"] for club in player.get("/me/clubs")["items"]]
    assert sorted(listed) == sorted([lost, again, keyed])


def test_an_app_connects_under_a_sub_path(run_script, stage):
    worker, player = stage.add_worker(public_url="https://example.org/pyramid"), stage.guest()
    seen = run_script("connect-app.js", f"{worker.url}/pyramid", player.token)
    assert seen == {"denied": "access_denied", "player": player.id, "host": player.id}


def test_each_move_of_random_games_gives_the_fetched_game_mostly_from_short_replies(run_script):
    with staged(lambda: datetime.now(UTC)) as stage:
        seen = run_script("compare-games.js", stage.url)
    assert set(seen["met"]) >= {"draw", "recycle", "undo", "stuck", "open", "secret"}
    assert seen["short"] > 0.75 * seen["moves"]
