import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from pyramid_solitaire.cli.main import main
from pyramid_solitaire.rules import Passes, Position, parse_deck
from tests.rules.positions import deal
from tests.solver.known_verdicts import read_known_verdicts

PROGRAM = Path(sys.executable).with_name("pyramid-solitaire")
DECKS = "".join(" ".join(deal(seed).deck) + "\n" for seed in (1, 2, 3))


def as_pyramids(between=""):
    """Centred rows with the stock below, as other solvers save a deck."""
    lines = []
    for deck in map(str.split, DECKS.splitlines()):
        lines += (" ".join(deck[n * (n - 1) // 2 :][:n]).center(20) for n in range(1, 8))
        lines.append(between + " ".join(deck[28:]))
    return "\n".join(lines)


PYRAMID = as_pyramids().splitlines()[:8]


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, ["solve", *arguments], input=stdin, catch_exceptions=False)


@pytest.mark.skipif("PUBLIC_DECKS" not in os.environ, reason="PUBLIC_DECKS names no table")
@pytest.mark.parametrize("passes", Passes)
@pytest.mark.marathon
def test_every_public_deck_gets_its_known_verdict_and_every_solution_wins(passes):
    rows = read_known_verdicts(Path(os.environ["PUBLIC_DECKS"]))
    output = subprocess.check_output(
        [PROGRAM, "solve", "--passes", passes, "--decks", "-"],
        input="\n".join(row["deck"] for row in rows),
        text=True,
    )
    for row, line in zip(rows, output.splitlines(), strict=True):
        verdict, _, moves = line.partition("\t")
        assert verdict == row[passes], row["deck"]
        start = Position.deal(parse_deck(row["deck"]), passes)
        assert start.play_all(moves.split()).won == (verdict == "winnable"), row["deck"]


def test_each_seed_gets_one_line_in_order_and_nothing_else_is_printed():
    result = run("--passes", "1", "1", "32")
    loss, win = result.stdout.splitlines()
    verdict, moves = win.split("\t")
    assert (loss, verdict, result.stderr, result.exit_code) == ("unwinnable", "winnable", "", 0)
    assert deal(32, Passes.ONE).play_all(moves.split(" ")).won


def test_three_passes_are_the_default_and_a_mode_is_read_in_any_case():
    assert run("1").stdout == run("--passes", "3", "1").stdout != "unwinnable\n"
    assert run("--passes", "Unlimited", "1").stdout.startswith("winnable\t")


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param(DECKS, id="clean"),
        pytest.param("\ufeff" + DECKS.replace("\n", "\r\n"), id="Notepad"),
        pytest.param(DECKS.replace("\n", "\r"), id="CR"),
        pytest.param("\n \n" + DECKS.replace("\n", "\n\n").strip(), id="blank lines"),
        pytest.param(DECKS.replace(" ", ",") + ",,,\n", id="spreadsheet"),
        pytest.param(DECKS.replace(" ", "\t"), id="tabs"),
        pytest.param(as_pyramids(), id="pyramids"),
        pytest.param(as_pyramids("\n# Stock\n"), id="pyramids with gaps"),
        pytest.param(DECKS.replace(" ", "\n"), id="a card a line"),
        pytest.param("\n".join(f'"{line}"' for line in DECKS.splitlines()), id="quoted"),
        pytest.param("\n".join(json.dumps(line.split()) for line in DECKS.splitlines()), id="JSON"),
        pytest.param(DECKS.replace("T", "10").replace("H", "♥").lower(), id="typed"),
    ],
)
def test_decks_are_read_as_people_save_them(saved, tmp_path):
    file = tmp_path / "decks.txt"
    file.write_bytes(saved.encode())
    expected = run("1", "2", "3").stdout
    assert run("--decks", str(file)).stdout == expected
    assert run("--decks", "-", stdin=saved.encode()).stdout == expected


def test_a_deck_file_may_have_comments_and_be_utf_16():
    saved = f"# Three to try\n{DECKS}".encode("utf-16")
    assert run("--decks", "-", stdin=saved).stdout == run("1", "2", "3").stdout


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"\n{DECKS}AS 2S\n".encode(), ", line 5: a deck has 52 cards, but this one has 2"),
        (DECKS.replace("9C", "9X").encode(), ", line 1: '9X' is not a card"),
        (DECKS.replace("9C", "9S").encode(), ", line 1: the deck repeats 9S and lacks 9C"),
        (b"\xff" + DECKS.encode(), " is not UTF-8 text"),
        (b"\n", " holds no decks"),
        (DECKS.replace("9C", "", 1).encode(), ", line 1: a deck has 52 cards, but this one has 51"),
        (as_pyramids()[:-3].encode(), ", lines 17 to 24: a deck has 52 cards, but this one has 51"),
        ("\n".join(PYRAMID[7:] + PYRAMID[:7]).encode(), ", lines 1 to 8: put the pyramid first"),
        ("\n".join(PYRAMID[::-1]).encode(), ", lines 1 to 8: put the pyramid first"),
    ],
    ids=[
        "short",
        "no card",
        "repeat",
        "UTF-16",
        "empty",
        "51",
        "short pyramid",
        "stock first",
        "upturned",
    ],
)
def test_a_bad_file_is_refused_by_line_and_cause_before_any_result(content, cause, tmp_path):
    file = tmp_path / "decks.txt"
    file.write_bytes(content)
    result = run("--decks", str(file))
    assert (result.exit_code, result.stdout) == (1, "")
    assert f"{file}{cause}" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "either seeds or --decks"),
        (("1", "--decks", "-"), "either seeds or --decks"),
        (("1", "?!"), "seed '?!': a seed needs at least one"),
        (("--passes", "2", "1"), "use 1, 3 or unlimited"),
        (("--decks", "no-such-file"), "No such file"),
    ],
)
def test_bad_arguments_are_refused_by_cause(arguments, cause):
    result = run(*arguments)
    assert result.exit_code
    assert not result.stdout
    assert cause in result.stderr


def test_progress_shows_on_a_terminal_and_stays_out_of_the_results():
    screen, terminal = pty.openpty()
    try:
        output = subprocess.check_output([PROGRAM, "solve", "1", "2"], stderr=terminal, text=True)
        os.write(terminal, b"\n")  # So that reading cannot hang if no progress was shown.
        assert b"Solving" in os.read(screen, 4096)
    finally:
        os.close(screen)
        os.close(terminal)
    assert output == run("1", "2").stdout
