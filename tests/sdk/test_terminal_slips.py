"""`pyramid-play slips`, and the review of an ended game."""

import os
import subprocess

from pyramid_client.terminal.render import render
from pyramid_client.terminal.table import Table
from tests.sdk.terminal import PROGRAM
from tests.support.lost_games import FATAL_SLIP


def practise(stage, player, typed, home):
    settings = {"PYRAMID_URL": stage.url, "PYRAMID_TOKEN": player.token, "XDG_CONFIG_HOME": home}
    command = [PROGRAM, "slips", "--passes", "1"]
    options = {"env": os.environ | settings, "capture_output": True, "text": True}
    return subprocess.run(command, input=typed, check=True, **options).stdout


def test_a_slip_is_dealt_and_the_answer_is_judged(stage, tmp_path):
    player = stage.guest()
    assert practise(stage, player, "", tmp_path) == "No slips in your recent games with 1 pass.\n"
    FATAL_SLIP.play(player)
    better = practise(stage, player, "nonsense\n4c+9d\n", tmp_path)
    assert "Better." in better
    assert "In the game: 4S+9D, 0% to win. It left 9C and 9S with only one Four" in better
    assert better.endswith("You chose better in 1 of 1 slip.\n")
    assert "The same move." in practise(stage, player, "4S+9D\n", tmp_path)
    for leaving in ("q\n", ""):
        assert "to win" not in practise(stage, player, leaving, tmp_path)


def test_a_review_tells_of_the_fatal_move_and_calls_no_small_chance_zero(connect, stage):
    player = stage.guest()
    client = connect(token=player.token)
    with client.socket() as socket:
        table = Table(client, socket)
        table.game = client.games.get(FATAL_SLIP.play(player)["id"])
        table.press("v")
        lines = ["".join(span.text for span in line) for line in render(table)]
    story = " ".join(lines)
    assert "Move 12 lost the game: 4S+9D left no way to win" in story
    assert "It left 9C and 9S with only one Four" in story
    assert " 0%" not in story
    assert max(map(len, lines)) <= 78
