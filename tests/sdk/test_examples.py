"""The README's programs and the example bot, run as a reader would run them."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import pyramid_client
from pyramid_client import Client
from pyramid_client._operations import Namespace
from tests.support.serve import wait_until

FOLDER = Path(__file__).parents[2] / "clients/python"
BOT = FOLDER / "examples/bot.py"
README = (FOLDER / "README.md").read_text("utf-8")
PROGRAMS = re.findall(r"^```python\n(.*?)^```\s+^```text\n(.*?)^```", README, re.S | re.M)


@pytest.fixture
def launch():
    launched = []

    def launch(*arguments):
        command = [sys.executable, *arguments]
        launched.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        return launched[-1]

    yield launch
    for process in launched:
        process.kill()
        process.wait()
        process.stdout.close()


def output_of(process, stage):
    """The stage's clock stands still, so this ends any countdown that the program waits for."""

    def ended():
        if stage.sql("SELECT FROM races WHERE starts_at > $1", stage.clock()):
            stage.wait(3)
        return process.poll() is not None

    wait_until(ended, pause=0.1)
    assert process.returncode == 0
    return process.stdout.read()


@pytest.mark.parametrize(("program", "promised"), PROGRAMS, ids=range(len(PROGRAMS)))
def test_a_program_in_the_readme_prints_what_it_says(program, promised, stage, launch):
    process = launch("-c", program.replace("http://127.0.0.1:8000", stage.url))
    printed = output_of(process, stage)
    assert printed == promised


def test_the_readme_shows_each_programs_output_and_names_every_method_and_error():
    assert len(PROGRAMS) == README.count("```python") > 0
    with Client() as client:
        namespaces = {name: at for name, at in vars(client).items() if isinstance(at, Namespace)}
    for name, namespace in namespaces.items():
        row = re.search(rf"^\| `{name}` \|(.*)", README, re.M)[1]
        assert set(re.findall(r"\w+", row)) == {m for m in dir(namespace) if m[0] != "_"}
    errors = [name for name in pyramid_client.__all__ if name.endswith("Error")]
    assert [name for name in errors if f"`{name}`" not in README] == []


def test_two_bots_race_each_other_to_the_end(stage, launch):
    host = stage.guest()
    race = host.post("/races", 201)
    bots = [launch(BOT, stage.url, code) for code in (race["code"], race["code"].lower())]
    wait_until(lambda: sum(racer["ready"] for racer in host.race(race)["players"]) == 2)
    host.race(race, "start")
    printed = [output_of(bot, stage) for bot in bots]
    host.resign(host.race_game(race))
    race = host.race(race)
    assert race["status"] == "finished"
    for racer, output in zip(race["players"][:2], printed, strict=True):
        assert racer["bot"]
        assert output.endswith(f"{racer['cleared']} of 28 cards in {racer['moves']} moves\n")


def test_the_bot_races_alone_without_a_code(stage, launch):
    code = re.search(r"/race/(\w+)", output_of(launch(BOT, stage.url), stage))[1]
    assert stage.nobody.get(f"/races/{code}")["status"] == "finished"
