"""A short run has to come out clean, and each check has to notice when its evidence is spoiled."""

from collections import Counter
from copy import deepcopy
from datetime import timedelta

import pytest

from pyramid_solitaire.games.packing import ENTRY_BYTES, pack_entry
from pyramid_solitaire.rules import DRAW, RECYCLE
from tests.faults import small_disk
from tests.faults.checker import check
from tests.faults.cluster import running_cluster
from tests.faults.history import Broken
from tests.faults.nemesis import TARGETS
from tests.faults.trial import Plan, run_trial

pytestmark = pytest.mark.marathon

EACH_FAULT = {kind: 1 for kinds in TARGETS for kind in kinds} | {
    "cut_sockets": 5,
    "step_one_clock": 3,
    "step_all_clocks": 2,
    "fill_disk": int(small_disk.is_possible()),
}
SHORT = Plan(
    seconds=14,
    faults=EACH_FAULT,
    freeze_s=4,
    think_s=0.03,
    soloists=3,
    together_groups=2,
    anytime_groups=1,
    evenings=1,
    board_readers=1,
)


@pytest.fixture(scope="module")
def report():
    with running_cluster(small_disk=small_disk.is_possible()) as cluster:
        return run_trial(cluster, SHORT, seed=1)


def test_every_promise_holds_through_every_kind_of_fault(report):
    assert not report.violations, str(report)
    assert report.injected == +Counter(EACH_FAULT)
    of_races = "rating changes", "events heard", "tables looked at"
    for work in ("moves acknowledged", "answers of 503", "board pages read", *of_races):
        assert report.counts[work], str(report)


@pytest.mark.skipif(not small_disk.is_possible(), reason=small_disk.NEEDS)
def test_postgres_really_ran_out_of_space(report):
    assert any("no disk space" in seen.refusal for seen in report.evidence.history.unwritable)


def test_workers_that_acknowledge_before_the_commit_are_caught():
    plan = Plan(
        seconds=3,
        faults={"kill_postgres": 1},
        think_s=0.01,
        soloists=0,
        together_groups=0,
        anytime_groups=0,
        evenings=0,
        board_readers=0,
    )
    with running_cluster(hasty=True, deal_stock=0) as cluster:
        report = run_trial(cluster, plan, seed=1)
    assert Broken.LOST in {violation.broken for violation in report.violations}, str(report)


def drawing_game(evidence):
    """A probe's game: draw, undo, draw, undo."""
    games = [game for game in evidence.rows["games"] if game["moves"] < 2]
    return max(games, key=lambda game: len(game["log"]))


def lose_a_move(evidence):
    game = drawing_game(evidence)
    game["log"] = game["log"][:-ENTRY_BYTES]


def draw_twice(evidence):
    game = drawing_game(evidence)
    game["log"] = game["log"][:ENTRY_BYTES] + game["log"]


def store_an_illegal_move(evidence):
    drawing_game(evidence)["log"] = pack_entry(RECYCLE, 0) + pack_entry(DRAW, 1)


def miscount_cleared_cards(evidence):
    drawing_game(evidence)["cleared"] += 1


def show_a_version_that_was_never_stored(evidence):
    game = drawing_game(evidence)
    evidence.history.shown[game["id"]].add((game["version"] + 1, 0))


def finish_a_race_twice(evidence):
    evidence.rows["finishes"].append(evidence.rows["finishes"][0])


def never_finish_a_race(evidence):
    evidence.rows["finishes"].pop()


def rate_a_race_wrongly(evidence):
    seat = next(seat for seat in evidence.rows["entries"] if seat["rating_change"] is not None)
    seat["rating_change"] += 1


def misscore_a_series(evidence):
    next(one for one in evidence.series.values() if one["standings"])["standings"][0]["points"] += 1


def show_a_table_that_never_was(evidence):
    next(iter(evidence.history.piles_shown.values())).add(0)


def tell_of_a_finish_twice(evidence):
    events = evidence.rows["events"]
    events.append(next(event for event in events if event["type"] == "race_finished"))


def skip_an_event(evidence):
    evidence.history.feeds[0][-1].pop(0)


def repeat_an_event(evidence):
    heard = evidence.history.feeds[0][-1]
    heard.append(heard[-1])


def count_a_loss_twice(evidence):
    next(iter(evidence.stats.values()))["3"]["lost"] += 1


def drop_a_board_entry(evidence):
    next(pages[0] for pages in evidence.boards.values() if pages[0]["items"])["items"].pop()


def misplace_the_viewer(evidence):
    page = next(pages[0] for pages in evidence.boards.values() if pages[0]["my_entry"])
    page["my_entry"]["rank"] += 1


def leave_a_watcher_behind(evidence):
    game = drawing_game(evidence)
    evidence.history.last_seen.append((game["id"], (game["version"] - 1, True)))


def push_an_older_version(evidence):
    evidence.history.see_in_order({"id": "game", "version": 3}, {"game": 4})


def answer_500(evidence):
    evidence.history.refused({"status": 500, "code": "internal"}, floor=0)


def answer_503_with_no_time_to_retry(evidence):
    evidence.history.refused({"status": 503, "code": "unavailable"}, floor=0)


def time_a_game_by_a_stepped_clock(evidence):
    drawing_game(evidence)["started_at"] -= timedelta(seconds=3)


def stay_ready_without_writes(evidence):
    evidence.history.unwritable[0].readiness.append({"status": "ok"})


def log_one_refusal_again_and_again(evidence):
    seen = evidence.history.unwritable.pop()
    flapping = seen.log + '{"event": "store takes no writes"}\n' * (seen.workers + 1)
    evidence.history.unwritable.append(seen._replace(log=flapping))


def log_an_error(evidence):
    evidence.log += '{"event": "unexpected error", "level": "error"}\n'


@pytest.mark.parametrize(
    ("spoil", "broken"),
    [
        (lose_a_move, Broken.LOST),
        (draw_twice, Broken.UNSENT),
        (store_an_illegal_move, Broken.REPLAY),
        (miscount_cleared_cards, Broken.REPLAY),
        (show_a_version_that_was_never_stored, Broken.SNAPSHOT),
        (finish_a_race_twice, Broken.RACE),
        (never_finish_a_race, Broken.RACE),
        (rate_a_race_wrongly, Broken.RATING),
        (misscore_a_series, Broken.SERIES),
        (show_a_table_that_never_was, Broken.SNAPSHOT),
        (tell_of_a_finish_twice, Broken.FEED),
        (skip_an_event, Broken.FEED),
        (repeat_an_event, Broken.FEED),
        (count_a_loss_twice, Broken.STATS),
        (drop_a_board_entry, Broken.BOARD),
        (misplace_the_viewer, Broken.BOARD),
        (leave_a_watcher_behind, Broken.WATCHER),
        (push_an_older_version, Broken.BACKWARDS),
        (answer_500, Broken.CRASH),
        (answer_503_with_no_time_to_retry, Broken.ANSWER),
        (time_a_game_by_a_stepped_clock, Broken.TIME),
        (stay_ready_without_writes, Broken.UNWRITABLE),
        (log_one_refusal_again_and_again, Broken.UNWRITABLE),
        (log_an_error, Broken.CRASH),
    ],
)
def test_the_checker_notices_spoiled_evidence(report, spoil, broken):
    evidence = deepcopy(report.evidence)
    spoil(evidence)
    assert broken in {found.broken for found in set(check(evidence)) - set(report.violations)}
