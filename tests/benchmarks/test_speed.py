"""Keeps the benchmark in step with the service. No time is judged here."""

from contextlib import closing
from dataclasses import replace

import pytest

from benchmarks.speed import boards, rig, throughput
from benchmarks.speed.deals import winning_deals
from benchmarks.speed.fill import filled_data
from benchmarks.speed.node import generate
from benchmarks.speed.report import at_most, p99
from benchmarks.speed.sizes import QUICK
from pyramid_solitaire.games.store import game_from

GAMES = 400


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rig, "FOLDER", tmp_path_factory.mktemp("bench"))
        with rig.Rig(filled_data(GAMES), deal_stock=0) as running:
            yield running


def test_the_generator_wins_whole_games_and_postgres_holds_every_move_that_it_counted(service):
    deals = winning_deals(3)
    plan = {"contender": "ours", "deals": deals, "sockets": 3, "games_each": 1}
    run = generate("games", service, replace(QUICK, packages=False), **plan)

    assert run.findings == {"acknowledged": sum(len(deal["moves"]) for deal in deals), "won": 3}
    throughput.check_stored(service, [run])
    with pytest.raises(AssertionError, match="acknowledged"):
        throughput.check_stored(service, [run, run])


def test_filled_games_replay_and_are_on_every_board(service):
    rows = service.sql("SELECT * FROM games WHERE started_at < now() - interval '1 day'")
    assert len(rows) == GAMES
    assert all(game_from(row).position.cleared == row["cleared"] for row in rows)
    with closing(boards.Reader(service)) as reader:
        for board in boards.BOARDS:
            reader.warm(board)
            assert reader.people[board]


def test_a_figure_over_its_target_is_reported_as_missed():
    slowest_but_one = p99(range(1, 101))
    assert at_most("wait", slowest_but_one, 99, "ms").verdict == "met"
    assert at_most("wait", slowest_but_one, 98, "ms").verdict == "MISSED"
