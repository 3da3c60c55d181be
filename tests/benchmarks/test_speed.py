"""Keeps the benchmark in step with the service. No time is judged here."""

import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import click
import psutil
import pytest

from benchmarks.speed import (
    boards,
    builds,
    clubs,
    fill,
    folders,
    misbehaving,
    races,
    rig,
    throughput,
)
from benchmarks.speed.deals import winning_deals
from benchmarks.speed.fill import filled_data
from benchmarks.speed.node import generate
from benchmarks.speed.report import p99
from benchmarks.speed.rounds import comparison, turns
from benchmarks.speed.sizes import QUICK
from pyramid_solitaire.games.kinds import KINDS, Kinds
from pyramid_solitaire.games.store import game_from_row

GAMES = 400


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(folders, "FOLDER", tmp_path_factory.mktemp("bench"))
        with rig.Rig(filled_data(GAMES), deal_stock=0) as running:
            yield running


def test_the_generator_wins_whole_games_and_postgres_holds_every_move_that_it_counted(service):
    deals = winning_deals(3)
    size, plan = replace(QUICK, packages=False), {"deals": deals, "sockets": 3, "games_each": 1}
    runs = [generate("games", service, size, contender=way, **plan) for way in ("whole", "short")]

    for run in runs:
        assert run.findings == {"acknowledged": sum(len(deal["moves"]) for deal in deals), "won": 3}
    throughput.check_stored(service, runs)
    with pytest.raises(AssertionError, match="acknowledged"):
        throughput.check_stored(service, runs[:1])


def test_filled_games_replay_and_are_on_every_board(service):
    rows = service.sql("SELECT * FROM games WHERE started_at < now() - interval '1 day'")
    assert len(rows) == GAMES
    assert all(game_from_row(row, Kinds(KINDS)).position.cleared == row["cleared"] for row in rows)
    with closing(boards.Reader(service)) as reader:
        for board in boards.BOARDS:
            reader.warm(board)
            assert reader.people[board]


def test_the_filled_club_has_points_and_its_members_have_profiles(service):
    [(member,)] = service.sql("SELECT min(player_id) FROM club_members")
    with closing(boards.Reader(service)) as reader:
        path = f"/leaderboards/3?{clubs.QUERIES['points week']}&club={fill.CLUB_ID}"
        assert reader.get(path, member)[0]["total"] > 1
        assert reader.get(f"/players/{member}", member)[0]["modes"]["3"]["entries"]


def test_in_a_party_every_rival_sees_every_move(service):
    few = {"racers": 4, "head_start": 0, "pace_ms": 100, "race_seconds": 1, "warm_up_s": 0}
    size = replace(QUICK, saturate=False, packages=False, **few)
    calm = races.race(service, size, deals=[], parties=True).findings["calm"]
    assert calm["sightings"]["count"] == 3 * calm["sent"] > 0
    assert service.sql("SELECT FROM rooms WHERE format = 'party'")


@pytest.mark.installs
def test_in_a_race_on_colyseus_every_rival_sees_every_move(tmp_path):
    few = {"racers": 4, "head_start": 0, "pace_ms": 5, "race_seconds": 1, "warm_up_s": 0}
    findings = races.race_on_colyseus(tmp_path, replace(QUICK, solved_deals=1, **few)).findings
    assert findings["calm"]["sightings"]["count"] == 3 * findings["calm"]["sent"] > 0


@pytest.mark.installs
def test_ordinary_players_are_timed_beside_a_misbehaving_client(tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "FOLDER", tmp_path)
    few = {"ordinary_tables": 1, "misbehaving": "30 MiB header", "deal_stock": 0}
    table, _, failures = misbehaving.measure(replace(QUICK, **few))
    assert "of 431" in table
    assert failures.value == "0"


@pytest.mark.installs
def test_a_commit_is_served_from_its_own_copy_and_raced_without_a_saturated_spell(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(folders, "FOLDER", tmp_path)
    build = builds.export("HEAD")
    asked = "import sys, pyramid_solitaire; print(pyramid_solitaire.__file__); print(sys.version)"
    source, version = subprocess.check_output([build.python, "-c", asked], text=True).splitlines()
    assert source.startswith(str(tmp_path))
    assert version == sys.version

    few = {"racers": 4, "head_start": 0, "pace_ms": 200, "race_seconds": 1, "warm_up_s": 0}
    size = replace(QUICK, saturate=False, packages=False, **few)
    with rig.Rig(tmp_path / "data", deal_stock=0, build=build) as service:
        assert psutil.Process(*service.worker_pids()).cmdline()[0] == str(build.python)
        findings = races.race(service, size, deals=[]).findings
    assert "busy" not in findings
    assert findings["calm"]["sightings"]["count"] == 3 * findings["calm"]["sent"] > 0


def test_a_commit_that_does_not_exist_is_refused_by_name():
    with pytest.raises(click.ClickException, match="no commit --nowhere"):
        builds.export("--nowhere")


def test_every_other_round_is_run_in_reverse():
    assert "".join(turns("AB", rounds=4)) == "ABBAABBA"


def test_a_comparison_gives_medians_with_their_ranges_and_ours_over_theirs():
    runs = {builds.Build("new", None): [90, 10, 60], builds.Build("old", None): [30, 40, 20]}
    headings, _, row = comparison(runs, [("Rate", float, 0)]).splitlines()
    assert headings.replace(" ", "") == "|Median(range)|new|old|Ratio|"
    cells = [cell.strip() for cell in row.strip("|").split("|")]
    assert cells == ["Rate", "60 (10 to 90)", "30 (20 to 40)", "2.00 (0.25 to 3.00)"]


def test_the_p99_of_a_hundred_waits_is_the_slowest_but_one():
    assert p99(range(1, 101)) == 99
