"""The TypeScript package, packed and installed outside the checkout, against the real service."""

import re
import shutil
import subprocess
from datetime import UTC, datetime

import pytest

from tests.sdk.node import ROOT, WITH_NODE, run
from tests.support.relay import relay_to
from tests.support.serve import wait_until
from tests.support.stage import staged

pytestmark = pytest.mark.installs


@pytest.fixture(scope="module")
def stage():
    with staged(lambda: datetime.now(UTC)) as stage:
        yield stage


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    (folder / "package.json").write_text('{"type": "module"}')
    run(ROOT / "clients/typescript", "npm", "pack", "--pack-destination", folder)
    run(folder, "npm", "install", "--prefer-offline", "--no-audit", *folder.glob("*.tgz"))
    return folder


def test_its_example_plays_a_race_from_node_through_a_cut_connection(stage, project):
    host = stage.guest()
    race = host.post("/races", 201, seed="pizza night")
    example = project / "node_modules/pyramid-solitaire-client/examples/race.js"
    with relay_to(stage.url) as relay:
        relay.round_trip_s = 0.02
        command = [*WITH_NODE, "node", example, relay.url, race["code"].lower()]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as bot:
            try:
                wait_until(lambda: any(racer["ready"] for racer in host.race(race)["players"]))
                host.race(race, "start")
                wait_until(lambda: any(racer["moves"] > 2 for racer in host.race(race)["players"]))
                relay.cut()
                host.resign(host.race_game(race))
                printed = bot.communicate(timeout=90)[0]
            finally:
                bot.kill()
    (result,) = (racer for racer in host.race(race)["players"] if racer["bot"])
    assert result["cleared"] > 0
    assert (bot.returncode, printed) == (0, f"Came 1 with {result['cleared']} cards\n")


def test_its_rules_give_the_servers_answers_on_random_games(stage, project):
    script = shutil.copy(ROOT / "clients/typescript/tests/compare-rules.js", project)
    assert set(run(project, "node", script, stage.url).split()) >= {
        *("covered", "no_passes_left", "not_in_play", "not_thirteen"),
        *("stock_empty", "stock_not_empty", "stuck"),
    }


def test_its_manuals_examples_run_agree_and_have_types(stage, project):
    manual = (project / "node_modules/pyramid-solitaire-client/README.md").read_text()
    counts = []
    for number, code in enumerate(re.findall(r"^```js\n(.*?)^```", manual, re.S | re.M)):
        file = project / f"manual{number}.js"
        file.write_text(code.replace("http://127.0.0.1:8000", stage.url))
        counts.append(int(re.search(r"\d+", run(project, "node", file))[0]))
    assert len(counts) == 2
    assert sum(counts) == 28
    (project / "use.ts").write_text(
        'import { Client } from "pyramid-solitaire-client";\n'
        'const cleared: number = (await new Client("").games.get("")).cleared;\n'
        "// @ts-expect-error\n"
        'new Client("").games.create({ passes: "2" });\n'
    )
    (project / "connect.ts").write_text(re.search(r"^```ts\n(.*?)^```", manual, re.S | re.M)[1])
    tsc = ROOT / "clients/node_modules/.bin/tsc"
    run(project, tsc, "--noEmit", "--strict", "--module", "nodenext", "use.ts", "connect.ts")
