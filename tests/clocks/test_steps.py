"""A step of the wall clock changes nothing for players: not at once, nor when it is followed."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta
from email.utils import parsedate_to_datetime

import pytest
from asyncpg import CheckViolationError

from pyramid_solitaire.api import limits
from pyramid_solitaire.infra.clock import sync
from pyramid_solitaire.infra.clock.setter import FOLLOW_AFTER, FOLLOW_AFTER_IN_PLAY, NOTICE, PAUSE
from tests.clocks.steps import (
    DAY,
    HOUR,
    MINUTE,
    SECOND,
    YEAR,
    end_pause,
    pass_time,
    step,
    step_until_followed,
    sync_clocks,
    time_left,
    wall_ahead,
)
from tests.support.guest import running_race
from tests.support.serve import wait_until
from tests.support.stage import staged

STEPS = [-SECOND / 4, -30 * SECOND, -YEAR, SECOND / 4, DAY]
LASTING = [-HOUR, YEAR]


@pytest.fixture(scope="module")
def shared():
    with staged(bot_win_s=8) as stage:
        stage.add_worker()
        yield stage


@pytest.fixture
def stage(shared):
    """Two workers, on time and with no game in play."""
    assert not wall_ahead(shared)
    yield shared
    shared.wait(hours=2)


def about_ms(span):
    """Allows for the stage's clock advancing with each reading."""
    return pytest.approx(span / timedelta(milliseconds=1), abs=50)


@pytest.mark.parametrize("span", STEPS, ids=str)
def test_a_ranked_win_keeps_its_true_time_and_is_not_held(stage, span):
    guest = stage.guest()
    game = guest.deal(kind="ranked")
    first, *rest = stage.solution(game)
    guest.move(game, first)
    step(stage, span)
    stage.wait(40)
    game = guest.post("/games", 200, kind="ranked")
    won = guest.game(stage.workers[1].play(guest.token, game, rest))
    assert (won["status"], won["elapsed_ms"]) == ("won", about_ms(40 * SECOND))
    assert guest.board(period="day")["my_entry"]["value"] == guest.stats()["best_time_ms"]
    assert not won["held"]
    step(stage, -span)


@pytest.mark.parametrize("span", [-HOUR, DAY], ids=str)
def test_a_countdown_runs_on_and_the_first_to_finish_wins(stage, span):
    first, second = stage.guests(2)
    race = first.post("/races", 201)
    second.race(race, "join")
    first.race(race, "start")
    step(stage, span)
    assert first.race_game(race)["status"] == "waiting"
    stage.wait(3)
    first.win(first.race_game(race), seconds=10)
    step(stage, -span)
    second.on(stage.workers[1]).win(second.race_game(race), seconds=1)
    results = [(racer["id"], racer["elapsed_ms"]) for racer in first.race(race)["players"]]
    assert results == [(first.id, about_ms(10 * SECOND)), (second.id, about_ms(11 * SECOND))]


def test_a_day_forward_and_back_leaves_the_daily_secret_and_open(stage):
    guest = stage.guest()
    daily = guest.get("/daily/3")
    step(stage, DAY)
    stage.wait(10)
    step(stage, -DAY)
    assert guest.get("/daily/3") == daily
    assert guest.deal(kind="daily")["seed_hash"] == daily["seed_hash"]


def test_the_date_header_is_the_time_that_games_go_by(stage):
    step(stage, -HOUR)
    [date] = stage.nobody.request("GET", "/daily/3").headers.get_list("date")
    assert abs(parsedate_to_datetime(date) - stage.workers[0].services.clock()) < 2 * SECOND
    step(stage, HOUR)


@pytest.mark.parametrize("span", LASTING, ids=str)
def test_games_and_races_under_way_move_with_the_clock_when_it_is_set(stage, span):
    guest, rival, unused = stage.guests(3)
    race = running_race(guest, rival, time_limit_s=1800)
    lobby, anytime = guest.post("/races", 201), guest.post("/races", 201, start="anytime")
    games = [guest.deal(kind="ranked"), guest.deal(seed="1"), guest.race_game(race)]
    games = [guest.move(game, stage.solution(game)[0]) for game in games]
    with rival.on(stage.workers[1]).socket() as socket:
        seen = socket.ask("watch", race_code=race["code"])["race"]
        passed = step_until_followed(stage, span)
        pushed = socket.pushed("race", lambda now: now["ends_at"] != seen["ends_at"])
        assert {message["race"]["status"] for message in socket.received[1:]} == {"running"}

    assert time_left(pushed, "ends_at", stage) == 30 * MINUTE - passed
    assert time_left(guest.race(anytime), "ends_at", stage) == 7 * DAY - passed
    assert guest.race(lobby)["status"] == "lobby"
    for game in games:
        won = guest.play(game, stage.solution(game)[1:])
        assert (won["status"], won["elapsed_ms"]) == ("won", about_ms(passed))
        assert not won["held"]
    worker = stage.workers[0]
    worker.run(worker.services.eraser.sweep())
    unused.get("/me")
    stage.wait(60)
    assert guest.race(race)["status"] == "finished"


@pytest.mark.parametrize("span", [-HOUR, HOUR], ids=str)
def test_a_takeover_moves_with_the_clock_and_a_schedule_stays(stage, span):
    host, guest = stage.guests(2)
    agreed = (stage.clock() + 3 * HOUR).isoformat()
    event = host.post("/races", 201, format="event", scheduled_for=agreed)
    party = guest.race(host.post("/races", 201, format="party"), "join")
    guest.race(party, "ready")
    host.change(party)
    passed = step_until_followed(stage, span)

    assert time_left(guest.race(party), "takeover_at", stage) == 2 * MINUTE - passed
    assert host.race(event)["countdown_at"] == event["countdown_at"]
    stage.wait((3 * HOUR - span - passed - 2 * SECOND).total_seconds())
    assert host.race(event)["status"] == "lobby"
    stage.wait(3)
    assert host.race(event)["status"] == "countdown"


def test_a_hurried_racer_keeps_the_time_left_when_the_clock_is_set(stage):
    quick, slow = stage.guests(2)
    race = running_race(quick, slow, format="party", time_limit_s=FOLLOW_AFTER_IN_PLAY.seconds + 70)
    step(stage, -HOUR)
    pass_time(stage, FOLLOW_AFTER_IN_PLAY)
    quick.resign(quick.race_game(race))
    pass_time(stage, NOTICE)
    end_pause(stage)
    assert time_left(slow.race(race), "idle_ends_at", stage) == 45 * SECOND - NOTICE - PAUSE
    game = slow.move(slow.race_game(race), "draw")
    assert time_left(slow.race(race), "idle_ends_at", stage) == 45 * SECOND
    assert time_left(game, "expires_at", stage) == 70 * SECOND - NOTICE - PAUSE


@pytest.mark.parametrize("span", [-DAY, DAY], ids=str)
def test_a_long_wait_and_a_hosts_warning_keep_their_lengths_when_the_clock_is_set(stage, span):
    host, racer = stage.guests(2)
    waiting, closed = (running_race(host, racer, time_limit_s=3600) for _ in range(2))
    step(stage, span)
    pass_time(stage, FOLLOW_AFTER_IN_PLAY - 50 * SECOND)
    racer.move(racer.race_game(waiting), "draw")
    host.resign(host.race_game(waiting))
    stage.wait(50)
    sync_clocks(stage)
    racer.race(waiting)
    host.race(closed, "close")
    pass_time(stage, NOTICE)
    end_pause(stage)

    assert time_left(racer.race(waiting), "idle_ends_at", stage) == 70 * SECOND - NOTICE - PAUSE
    assert time_left(racer.race(closed), "ends_at", stage) == 15 * SECOND - NOTICE - PAUSE
    stage.wait(70)
    assert {host.race(race)["status"] for race in (waiting, closed)} == {"finished"}


def test_a_move_that_waits_through_the_pause_is_timed_as_it_came(stage, monkeypatch):
    guest, let_through = stage.guest(), threading.Event()
    game = guest.deal(kind="ranked")
    *moves, last = stage.solution(game)
    game = guest.play(game, moves)
    step(stage, -YEAR)
    pass_time(stage, FOLLOW_AFTER_IN_PLAY)
    other, waiting = stage.workers[1], []

    async def slow_fetch(game_id):
        waiting.append(game_id)
        await asyncio.to_thread(let_through.wait, 60)

    monkeypatch.setattr(other.services.sessions, "fetch", slow_fetch)
    with ThreadPoolExecutor(1) as thread:
        won = thread.submit(guest.on(other).move, game, last)
        wait_until(lambda: waiting)
        pass_time(stage, NOTICE)
        end_pause(stage)
        let_through.set()
    assert won.result()["elapsed_ms"] == about_ms(FOLLOW_AFTER_IN_PLAY)


def test_an_abandoned_game_still_ends_in_time_after_the_clock_is_set_back(stage):
    guest = stage.guest()
    game = guest.deal(kind="ranked")
    passed = step_until_followed(stage, -DAY)
    stage.wait((HOUR - passed).total_seconds() + 1)
    assert guest.game(game)["end_reason"] == "timeout"


def test_history_keeps_its_order_and_a_second_attempt_is_no_record_after_going_back(stage):
    guest, dealt = stage.guest(), []
    for seed in ("1", "giza", "1"):
        dealt.append(guest.move(guest.deal(seed=seed), "draw"))
        stage.wait(minutes=20)
    guest.resign(dealt[0])
    guest.resign(dealt[1])
    old_race = guest.race(guest.post("/races", 201), "close")
    cursor = guest.get("/me/games", limit=1)["next"]
    step_until_followed(stage, -35 * MINUTE)
    dealt.append(guest.win(guest.deal(seed="giza"), seconds=9))
    guest.resign(dealt[2])
    new_race = guest.post("/races", 201)

    assert [game["id"] for game in guest.get("/me/games")["items"]][::-1] == [
        game["id"] for game in dealt
    ]
    assert guest.get("/me/games", cursor=cursor)["items"][-1]["id"] == dealt[0]["id"]
    assert guest.stats()["best_time_ms"] is None
    assert guest.board(board="deal", seed="1")["my_entry"]["game_id"] == dealt[0]["id"]
    races = [race["code"] for race in guest.get("/me/races")["items"]]
    assert races == [new_race["code"], old_race["code"]]


def test_a_rebuild_makes_no_streak_of_wins_that_a_loss_came_between(stage):
    guest = stage.guest()
    guest.win(guest.deal(kind="ranked"), seconds=40)
    stage.wait(hours=1)
    guest.resign(guest.deal(kind="ranked"))
    step_until_followed(stage, -30 * MINUTE)
    guest.win(guest.deal(kind="ranked"), seconds=40)
    stage.operate("rebuild_leaderboards")
    assert guest.board(board="streak")["my_entry"]["value"] == 1


@pytest.mark.parametrize("span", [-DAY, DAY], ids=str)
def test_a_rematchs_wait_and_a_hosts_absence_keep_their_lengths(stage, span):
    host, friend = stage.guests(2)
    race = running_race(host, friend)
    for one in (host, friend):
        one.resign(one.race_game(race))
    step(stage, span)
    pass_time(stage, FOLLOW_AFTER_IN_PLAY)
    pass_time(stage, NOTICE - SECOND)
    friend.race(race)
    rematch, lobby = host.race(race, "rematch", 201), host.post("/races", 201)
    friend.race(lobby, "join")
    pass_time(stage, SECOND)
    end_pause(stage)

    assert "10 s left" in host.race(rematch, "start", "rematch_waiting")["detail"]
    assert friend.race(lobby)["players"][0]["connected"]
    stage.wait(10)
    host.race(rematch, "start")
    friend.race(lobby, "start", "not_host")
    stage.wait(140)
    friend.race(lobby, "start")


def test_play_waits_in_the_pause_which_is_put_off_while_a_game_is_timed(stage):
    guest = stage.guest()
    ranked, practice = guest.deal(kind="ranked"), guest.deal(seed="1")
    step(stage, HOUR)
    pass_time(stage, FOLLOW_AFTER)
    pass_time(stage, NOTICE + PAUSE)
    guest.resign(ranked)
    sync_clocks(stage)
    pass_time(stage, NOTICE)
    for worker in stage.workers:
        assert "being set" in guest.on(worker).move(practice, "draw", "unavailable")["detail"]
    assert wall_ahead(stage) == HOUR
    end_pause(stage)
    guest.move(practice, "draw")


def test_a_pause_is_called_off_when_the_wall_clock_is_put_right(stage):
    step(stage, DAY)
    pass_time(stage, FOLLOW_AFTER)
    assert stage.sql("SELECT FROM clock WHERE pause_at IS NOT NULL")
    step(stage, -DAY)
    pass_time(stage, NOTICE)
    stage.guest().deal(seed="1")


def test_play_goes_on_if_the_clock_cannot_be_set(stage):
    guest = stage.guest()
    game = guest.deal(seed="1")
    stage.sql("ALTER TABLE games ADD CONSTRAINT stuck CHECK (revision = 0) NOT VALID")
    step(stage, DAY)
    pass_time(stage, FOLLOW_AFTER)
    pass_time(stage, NOTICE)
    with suppress(CheckViolationError):  # Unless a worker's own round meets it first.
        pass_time(stage, PAUSE)
    wait_until(lambda: guest.request("POST", "/games").status_code == 201)
    assert wall_ahead(stage) == DAY
    guest.move(game, "draw")
    step(stage, -DAY)
    stage.sql("ALTER TABLE games DROP CONSTRAINT stuck")


def test_a_worker_that_may_have_missed_a_pause_times_nothing(stage, monkeypatch):
    guest = stage.guest()
    game = guest.deal(seed="1")
    with monkeypatch.context() as patch:
        patch.setattr(sync, "TRUST_S", -1)
        sync_clocks(stage)
        guest.move(game, "draw", "unavailable")
    sync_clocks(stage)
    guest.move(game, "draw")


@pytest.mark.parametrize("redis", [{}, {"redis_url": "unix:///nonexistent/redis.sock"}])
def test_a_rate_limit_neither_tightens_nor_lapses(redis):
    with staged(rate_limits=True, **redis) as stage:
        guest = stage.guest()
        game = guest.move(guest.deal(seed="1"), "draw")
        for _ in range(limits.NEW_TOKENS.by_player.uses):
            guest.post("/me/tokens", 201)
        step(stage, -HOUR)
        assert guest.post("/me/tokens", "rate_limited")["retry_after_s"] == 120
        game = guest.move(game, "undo")
        pass_time(stage, FOLLOW_AFTER)
        pass_time(stage, NOTICE)
        end_pause(stage)
        assert guest.post("/me/tokens", "rate_limited")["retry_after_s"] == 120 - 69
        guest.move(game, "draw")
