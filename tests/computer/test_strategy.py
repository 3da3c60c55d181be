import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.strategy.__main__ import MEASURED
from benchmarks.strategy.measure import effect
from pyramid_solitaire.computer.player import Player
from pyramid_solitaire.computer.tips import GUIDE, TIPS
from pyramid_solitaire.computer.view import View
from pyramid_solitaire.rules import DRAW, PLACES, Passes, Position
from tests.rules.positions import deal, table

TIP = {tip.id: tip for tip in TIPS}


def simulate(output, hash_seed="1"):
    options = ["--deals", "100", "--games", "6", "--output", output]
    subprocess.run(
        [sys.executable, "-m", "benchmarks.strategy", *options],
        cwd=Path(__file__).parents[2],
        env={**os.environ, "PYTHONHASHSEED": hash_seed},
        check=True,
    )
    return json.loads(output.read_text())


@pytest.fixture(scope="module")
def figures(tmp_path_factory):
    return simulate(tmp_path_factory.mktemp("strategy") / "figures.json")


def test_the_simulation_gives_the_same_figures_on_every_run(figures, tmp_path):
    assert figures == simulate(tmp_path / "again.json", hash_seed="2")
    assert any(tip["effect"]["3"]["points"] for tip in figures["tips"])


def test_the_published_guide_has_the_tips_as_they_are_worded_now():
    published = json.loads(MEASURED.read_text())["tips"]
    assert [(tip["id"], tip["phase"], tip["title"], tip["advice"]) for tip in published] == [
        (tip.id, tip.phase, tip.title, tip.advice) for tip in TIPS
    ]


@pytest.mark.parametrize("passes", Passes)
def test_the_guided_player_follows_the_tips_that_were_measured_to_help(passes):
    published = json.loads(MEASURED.read_text())["tips"]
    helpful = [tip["id"] for tip in published if tip["effect"][passes]["verdict"] == "helps"]
    assert [tip.id for tip in GUIDE[passes]] == helpful


def test_a_simulated_player_cannot_see_the_order_of_the_stock():
    deck = deal(1).deck
    other = deck[: PLACES + 3] + deck[PLACES + 3 :][::-1]
    first, second = (Position.deal(d, Passes.THREE).play_all([DRAW] * 3) for d in (deck, other))
    assert View.of(first) == View.of(second)


def test_minding_resting_partners_saves_the_only_partner_of_the_top_card():
    # The free 6H must wait for the 7S beside it, or else the 6S on top is left without a partner.
    position = table({0: "6S", 1: "6H", 2: "7S", 5: "2C"}, stock="7C JC")
    assert not Player("").wins(position)
    assert Player("", [TIP["resting-on-partner"]]).wins(position)
    assert Player("", [TIP["keep-one-for-the-apex"]]).wins(position)


def test_a_tip_counts_only_when_its_effect_is_beyond_the_margin():
    without = [0] * 50 + [1] * 50
    assert effect([1] * 100, without) == {"points": 50.0, "margin": 9.8, "verdict": "helps"}
    assert effect([0] * 100, without)["verdict"] == "harms"
    assert effect([1, *without[1:]], without)["verdict"] == "none"
