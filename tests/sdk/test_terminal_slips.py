"""`pyramid-play slips`."""

import os
import subprocess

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
