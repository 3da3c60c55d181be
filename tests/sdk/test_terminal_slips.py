"""`pyramid-play slips`, and the review of an ended game."""

import os
import subprocess

from pyramid_client.terminal.render import render
from pyramid_client.terminal.review import describe_review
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
    better = practise(stage, player, "nonsense\n9d 4c\n", tmp_path)
    assert better.count("Type a number from 1 to") == 1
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


def test_a_review_does_not_say_that_an_unwinnable_deal_could_be_won(connect):
    client = connect()
    client.token = client.players.create().token
    game = client.games.resign(client.games.move(client.games.create(seed="1", passes=1), "3D+TC"))
    assert client.games.review(game).verdict == "unwinnable"
    assert "you had seen still left a chance" in describe_review(client.games.analysis(game))
