"""The commands that the guide and the /docs page show, run against the real service."""

import html
import os
import re
import shutil
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest

from pyramid_solitaire.api.reference import examples
from tests.contract.documents import ASYNCAPI, DOCS, OPENAPI, OPERATIONS
from tests.support.stage import staged

USUAL_URL = "http://127.0.0.1:8000"
needs_curl = pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")


@pytest.fixture(scope="module")
def stage():
    with staged(lambda: datetime.now(UTC)) as stage:
        yield stage


@pytest.fixture(scope="module")
def page(stage):
    return stage.workers[0].http.get(f"{stage.url}/docs")


def run(script, stage, folder, **variables):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-euc", script.replace(USUAL_URL, stage.url)],
        cwd=folder,
        env={"PATH": path, **variables},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def commands_on(page, caption):
    blocks = re.findall(rf"<figcaption>{caption}.*?<pre[^>]*>(.*?)</pre>", page.text, re.S)
    return [html.unescape(re.sub(r"<.*?>", "", block)) for block in blocks]


@needs_curl
def test_the_guides_commands_print_what_it_says(stage, tmp_path):
    guide = (DOCS / "guide.md").read_text("utf-8")
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", guide, re.S | re.M)
    (program,) = [text for kind, text in blocks if kind == "python"]
    (tmp_path / "racer.py").write_text(program)
    printed = run("".join(text for kind, text in blocks if kind == "sh"), stage, tmp_path)
    promised = [line for kind, text in blocks if kind == "text" for line in text.splitlines()]
    assert len(promised) > 5
    at = 0
    for line in promised:
        found = re.compile(".*?".join(map(re.escape, line.split("…")))).search(printed, at)
        assert found, f"{line}\nis not in\n{printed[at:]}"
        at = found.end()


@needs_curl
def test_the_readmes_calls_deal_a_game_and_read_a_board(stage, tmp_path):
    readme = (DOCS.parent / "README.md").read_text("utf-8")
    printed = run(re.search(r"^```sh\n(API=.*?)^```", readme, re.S | re.M)[1], stage, tmp_path)
    assert '"seed":"pizza-night"' in printed
    assert '"board":"fastest"' in printed


@needs_curl
@pytest.mark.skipif(not shutil.which("jq"), reason="jq is not installed")
def test_the_pages_first_move_is_accepted(page, stage, tmp_path):
    (script,) = commands_on(page, "A first move")
    assert '"cleared": 2' in run(script, stage, tmp_path)


@needs_curl
def test_the_pages_curl_for_each_route_succeeds(page, stage, tmp_path):
    guest, friend = stage.guests(2)
    friend.patch("/me", invites="anyone")
    in_order = sorted(OPERATIONS, key=lambda name: page.text.index(f' id="{name}"'))
    commands = dict(zip(in_order, commands_on(page, "Request"), strict=True))
    for name in sorted(commands, key=lambda name: name == "delete_me"):
        command = commands[name].replace(examples.FRIEND.id, friend.id)
        if examples.DEVICE_LINK.link in command:
            link = guest.post("/me/device-links", 201)["link"]
            command = command.replace(examples.DEVICE_LINK.link, link)
        variables = {"TOKEN": guest.token, "PLAYER": friend.id}
        if "$GAME" in command:
            game = guest.deal(seed="pizza night")
            if name in ("get_replay", "get_review", "get_analysis", "get_game_picture"):
                guest.resign(guest.move(game, "draw"))
            variables["GAME"] = game["id"]
        if "$RACE" in command:
            race = guest.post("/races", 201, seed="pizza night", open_tables=True)
            if name in ("rematch_race", "next_round"):
                guest.resign(guest.race_game(guest.race(race, "start")))
            if name == "lift_bar":
                guest.remove(race, friend)
            variables["RACE"] = race["code"]
        if "$CLUB" in command or "INVITE" in command or examples.CLUB.invite in command:
            club = guest.post("/clubs", 201, name="Ours")
            friend.post("/clubs/join", invite=club["invite"])
            if name == "lift_club_bar":
                guest.delete(f"/clubs/{club['id']}/members/{friend.id}")
            command = command.replace(examples.CLUB.invite, club["invite"])
            variables |= {"CLUB": club["id"], "INVITE": club["invite"]}
        if "$TOKEN_ID" in command:
            variables["TOKEN_ID"] = guest.post("/me/tokens", 201)["id"]
        answer = run(f"{command} -s -w '\\n%{{http_code}}'", stage, tmp_path, **variables)
        assert answer[-3:] in ("200", "201", "204"), (command, answer)


def test_the_page_has_an_anchor_for_every_route_message_and_error_and_no_dead_link(page):
    anchors = re.findall(r' id="(.*?)"', page.text)
    assert len(anchors) == len(set(anchors))
    types = [error["value"]["type"] for error in OPENAPI["components"]["examples"].values()]
    wanted = {
        *OPERATIONS,
        *(f"message-{name}" for name in ASYNCAPI["components"]["messages"]),
        *(kind.removeprefix("/docs#") for kind in types),
        *re.findall(r'href="#(.*?)"', page.text),
    }
    assert wanted <= set(anchors)


def test_the_page_may_load_nothing_from_anywhere(page):
    assert page.headers["content-type"] == "text/html; charset=utf-8"
    assert page.headers["content-security-policy"].startswith("default-src 'none'; ")
    assert "unsafe" not in page.headers["content-security-policy"]
    assert not re.search(r' src=|href="(https?:)?//|url\(|@import', page.text)
