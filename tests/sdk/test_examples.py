"""The README's programs and the example bots, run as a reader would run them."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import pyramid_client
from pyramid_client import Client
from pyramid_client._operations import Namespace
from tests.support.guest import finished_race, play_out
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


def test_a_chat_bot_hosts_an_event_and_announces_its_results(stage, launch):
    ann, ben = stage.guest("Ann"), stage.guest("Ben")
    bot = launch(FOLDER / "examples/host.py", stage.url, "2", "3")
    first = {"code": re.fullmatch(r"Join at \S+/race/(\w+)\n", bot.stdout.readline())[1]}
    for player in (ann, ben):
        player.race(first, "join")

    def counting_down():
        race = ann.race({"code": ann.series(first)["latest_code"]})
        return race["status"] == "countdown" and race

    for order in (ann, ben), (ben, ann), (ben, ann):
        race = wait_until(counting_down)
        stage.wait(3)
        play_out(race, *order)
    assert output_of(bot, stage).splitlines() == [
        "Round 1 goes to Ann",
        "Round 2 goes to Ben",
        "Round 3 goes to Ben",
        "1. Ben, 5 points",
        "2. Ann, 4 points",
    ]


def test_a_chat_bot_prints_a_clubs_points_and_a_members_record(stage, launch, monkeypatch):
    ann, ben = stage.guest("Amber Ibis"), stage.guest("Swift Oryx")
    club = ann.post("/clubs", 201, name="Third floor")
    ben.post("/clubs/join", invite=club["invite"])
    finished_race(ann, ben, club_id=club["id"], rated=True)
    ben.resign(ben.deal(kind="ranked"))
    monkeypatch.setenv("PYRAMID_TOKEN", ann.post("/me/tokens", 201, scopes=["read"])["token"])
    bot = launch(FOLDER / "examples/standings.py", stage.url, "Third floor", "Swift Oryx")
    *board, record = output_of(bot, stage).splitlines()
    assert board == ["This week in Third floor", "1. Amber Ibis: 2", "2. Swift Oryx: 1"]
    assert re.fullmatch(r"Swift Oryx is rated 976 \(provisional\), #\d+ on skill", record)


def test_an_app_connects_a_player_opens_their_race_and_prints_its_result(stage, launch):
    ann, app = stage.guest("Ann"), launch(FOLDER / "examples/connect.py", stage.url)
    code = re.search(r"/connect/(\S+)", app.stdout.readline())[1]
    ann.post(f"/app-requests/{code}/approve")
    race = {"code": re.fullmatch(r"Ann, .*/race/(\w+)\n", app.stdout.readline())[1]}
    race = ann.race(race, "start")
    stage.wait(3)
    ann.resign(ann.race_game(race))
    first, second = output_of(app, stage).splitlines()
    assert re.fullmatch(r"1\. .+: \d+ cards in \d+ moves", first)
    assert second == "2. Ann: 0 cards in 0 moves"


def test_a_bot_takes_invitations_and_plays_a_race_and_its_rematch(stage, launch):
    bot, host = launch(FOLDER / "examples/rival.py", stage.url, "0.002"), stage.guest()
    assert bot.stdout.readline() == "Waiting for a challenge\n"
    (listed,) = wait_until(lambda: host.get("/bots")["items"])

    def played_by_the_bot(race):
        racers = [one for one in host.race(race)["players"] if one["id"] == listed["id"]]
        return any(one["status"] in ("won", "lost") and one["cleared"] for one in racers)

    race = host.race(host.post("/races", 201, format="party"), "invite", player_id=listed["id"])
    wait_until(lambda: any(racer["ready"] for racer in host.race(race)["players"]))
    host.race(race, "start")
    stage.wait(3)
    wait_until(lambda: played_by_the_bot(race))
    host.resign(host.race_game(race))
    rematch = host.race(race, "rematch", 201)
    wait_until(lambda: host.race(rematch)["status"] == "countdown")
    stage.wait(3)
    wait_until(lambda: played_by_the_bot(rematch))

    anytime = host.post("/races", 201, format="party", start="anytime")
    host.race(anytime, "invite", player_id=listed["id"])
    wait_until(lambda: played_by_the_bot(anytime))
