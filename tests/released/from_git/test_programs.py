"""The last release's documented programs, with its own clients, run on today's service."""

import os
import re
import subprocess
from contextlib import contextmanager
from datetime import UTC, datetime

import pytest

from tests.released.releases import LAST_COMMIT
from tests.released.trees import installed, python_of
from tests.support.serve import wait_until
from tests.support.stage import staged

USUAL_URL = "http://127.0.0.1:8000"


@pytest.fixture(scope="module")
def tree():
    return installed(LAST_COMMIT)


@pytest.fixture(scope="module")
def stage():
    with staged(lambda: datetime.now(UTC)) as stage:
        yield stage


def code_blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def output_of(*command, **options):
    return subprocess.check_output(command, text=True, timeout=120, **options)


@contextmanager
def launched(*command, **options):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process.stdout
        finally:
            process.kill()


def example(tree, name):
    return python_of(tree), tree / "clients/python/examples" / name


def resign_when_dealt(player, race):
    wait_until(lambda: player.race(race)["status"] == "running")
    player.resign(player.move(player.race_game(race), "draw"))


def test_the_guide_prints_what_it_says(tree, stage, tmp_path):
    blocks = code_blocks(tree / "docs/guide.md")
    (tmp_path / "racer.py").write_text(next(text for kind, text in blocks if kind == "python"))
    script = "".join(text for kind, text in blocks if kind == "sh").replace(USUAL_URL, stage.url)
    path = f"{python_of(tree).parent}{os.pathsep}{os.environ['PATH']}"
    printed = output_of("bash", "-euc", script, cwd=tmp_path, env={"PATH": path})
    promised = [line for kind, text in blocks if kind == "text" for line in text.splitlines()]
    assert promised
    for line in promised:
        found = re.search(".*?".join(map(re.escape, line.split("…"))), printed)
        assert found, f"{line}\nis not in\n{printed}"
        printed = printed[found.end() :]


def test_the_sdks_readme_prints_what_it_says(tree):
    blocks = code_blocks(tree / "clients/python/README.md")
    programs = [text for kind, text in blocks if kind == "python"]
    with staged(lambda: datetime.now(UTC)) as stage:  # A program prints a whole leaderboard.
        printed = [
            output_of(python_of(tree), "-c", program.replace(USUAL_URL, stage.url))
            for program in programs
        ]
    assert printed == [text for kind, text in blocks if kind == "text"] != []


def test_the_python_and_typescript_bots_race(tree, stage):
    node = python_of(tree), tree / "tools/node.py"
    package = tree / "clients/typescript"
    if not (package / "dist").exists():
        output_of(*node, "npm", "ci", "--no-audit", "--no-fund", cwd=tree / "clients")
        output_of(*node, "npm", "run", "prepack", cwd=package)
    host = stage.guest()
    race = host.post("/races", 201)
    with (
        launched(*example(tree, "bot.py"), stage.url, race["code"]) as python,
        launched(*node, "node", package / "examples/race.js", stage.url, race["code"]) as script,
    ):
        wait_until(lambda: sum(racer["ready"] for racer in host.race(race)["players"]) == 2)
        resign_when_dealt(host, host.race(race, "start"))
        printed = python.read() + script.read()
    racers = {racer["name"]: racer for racer in host.race(race)["players"]}
    assert "{cleared} of 28 cards in {moves} moves".format(**racers["Greedy Scarab"]) in printed
    assert "Came {rank} with {cleared} cards".format(**racers["Greedy"]) in printed


def test_one_bot_hosts_an_event_and_another_takes_an_invitation_to_it(tree, stage):
    ann = stage.guest("Ann")
    with (
        launched(*example(tree, "host.py"), stage.url, "2", "2") as host,
        launched(*example(tree, "rival.py"), stage.url, "0.002"),
    ):
        first = {"code": host.readline().split("/")[-1].strip()}
        (rival,) = wait_until(lambda: ann.get("/bots")["items"])
        ann.race(ann.race(first, "join"), "invite", player_id=rival["id"])
        resign_when_dealt(ann, first)
        resign_when_dealt(ann, {"code": wait_until(lambda: ann.race(first)["rematch_code"])})
        printed = host.read().splitlines()
    assert printed[:2] == ["Round 1 goes to Patient Heron", "Round 2 goes to Patient Heron"]
    assert printed[3:] == ["2. Ann, 0 points"]


def test_a_bot_prints_a_clubs_standings(tree, stage):
    ann = stage.guest("Ann")
    ann.post("/clubs", 201, name="Ours")
    env = {"PYRAMID_TOKEN": ann.post("/me/tokens", 201, scopes=["read"])["token"]}
    printed = output_of(*example(tree, "standings.py"), stage.url, "Ours", "Ann", env=env)
    assert printed == "No points yet in Ours\nAnn is rated nothing yet\n"
