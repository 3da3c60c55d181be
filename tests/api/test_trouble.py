"""Trouble stays where it is: a busy race, slow reads and a rush for deals hold up nobody else."""

import asyncio
from contextlib import contextmanager
from functools import partial

import pytest
from sqlalchemy import text
from structlog.testing import capture_logs

from pyramid_solitaire import wire
from pyramid_solitaire.infra.postgres.connections import connect
from pyramid_solitaire.players.tokens import Caller
from pyramid_solitaire.rules import Passes
from tests.support.guest import running_race
from tests.support.serve import wait_until
from tests.support.stage import WHOLE_POOL, staged

WAITING = """
    SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'
"""


@pytest.fixture(scope="module")
def stage():
    with staged(**WHOLE_POOL) as stage:
        yield stage


@pytest.fixture
def services(stage):
    return stage.workers[0].services


@contextmanager
def behind_a_lock(stage, lock, calls):
    """Starts the calls while another session holds a lock. Gives their answers, once it is free."""
    run, answers = stage.workers[0].run, []

    async def begin():
        other = await connect(stage.database_url)
        await other.execute(f"BEGIN; {lock}")
        return other, asyncio.gather(*calls)

    async def end():
        await other.close()
        answers.extend(await pending)

    other, pending = run(begin())
    try:
        yield answers
    finally:
        run(end())


def crowd(stage, number):
    async def register():
        registrar = stage.workers[0].services.registrar
        return await asyncio.gather(*(registrar.register(wire.NewPlayer()) for _ in range(number)))

    made = stage.workers[0].run(register())
    return [Caller(each.player.id, "Guest", False, "friends", "") for each in made]


def at_once(stage, calls):
    async def together():
        return await asyncio.gather(*calls)

    return stage.workers[0].run(together())


def test_a_crowd_in_one_lobby_holds_one_connection(stage, services):
    host, bystander = stage.guests(2)
    code = host.post("/races", 201, max_players=100)["code"]
    calls = [services.lobbies.join(guest, code) for guest in crowd(stage, 99)]
    calls += [services.lobbies.set_ready(host.id, code, ready=n % 2 == 0) for n in range(40)]
    with behind_a_lock(stage, f"SELECT FROM races WHERE code = '{code}' FOR UPDATE", calls) as done:
        wait_until(lambda: stage.sql(WAITING))
        bystander.resign(bystander.move(bystander.deal(seed="1"), "draw"))
        assert len(stage.sql(WAITING)) == 1
    assert len(done[-1].entries) == 100


def test_no_move_queues_behind_a_slow_statement_not_even_one_that_ends_a_game(stage, services):
    solo, racer = stage.guests(2)
    games = {solo: solo.deal(kind="ranked"), racer: racer.race_game(running_race(racer))}
    last = {}
    for guest, game in games.items():
        *moves, last[guest] = stage.solution(game)
        games[guest] = guest.play(game, moves)
    slow = text("SELECT pg_advisory_xact_lock(1)")
    reads = [services.database.value(slow) for _ in range(40)]
    with behind_a_lock(stage, "SELECT pg_advisory_lock(1)", reads):
        wait_until(lambda: len(stage.sql(WAITING)) == 6)
        for guest, game in games.items():
            for _ in range(2):  # The second is a resend, which is judged on the stored game.
                assert guest.move(game, last[guest])["status"] == "won"
        assert len(stage.sql(WAITING)) == 6


def test_one_slow_route_leaves_connections_for_the_rest(stage, services):
    guest = stage.guest()
    guest.get("/daily/3")
    reads = [services.dailies.read(Passes.THREE, None, None) for _ in range(16)]
    with behind_a_lock(stage, "LOCK dailies", reads) as done:
        wait_until(lambda: len(stage.sql(WAITING)) >= 6)
        assert guest.deal(kind="ranked")["status"] == "playing"
        assert len(guest.get("/me/games")["items"]) == 1
    assert len(done) == 16


def test_a_hundred_who_tap_rematch_at_once_take_one_deal(stage, services):
    host = stage.guest()
    race = running_race(host, max_players=100)
    host.resign(host.race_game(race))
    stage.wait(31)  # Nobody's seat is kept.
    stock = "SELECT seed, xmin::text FROM deal_stock"
    before = set(stage.sql(stock))
    taps = [services.rounds.rematch(guest, race["code"]) for guest in crowd(stage, 100)]
    answers = at_once(stage, taps)
    assert len({race.code for race, _ in answers}) == sum(new for _, new in answers) == 1
    assert len(host.get(f"/races/{answers[0][0].code}")["players"]) == 100
    assert len(before ^ set(stage.sql(stock))) == 1


def test_a_race_that_is_already_watched_takes_more_watchers_without_postgres(stage):
    code = running_race(stage.guest())["code"]
    with stage.nobody.socket() as first, stage.nobody.socket() as second:
        first.ask("watch", race_code=code)
        with behind_a_lock(stage, "LOCK races", [asyncio.sleep(0)]):
            assert second.ask("watch", race_code=code)["race"]["code"] == code


def test_a_racer_shows_as_connected_on_another_worker_among_4001_watchers(stage, services):
    host, late = stage.guests(2)
    code = host.post("/races", 201)["code"]
    viewers, run = [*map(str, range(4000)), late.id], stage.workers[0].run
    start = partial(services.race_watches.watch, origin="", on_change=id, changes=False)

    async def leave():
        for watch in watches:
            watch.stop()

    with capture_logs() as logs:
        watches = at_once(stage, [start(code, viewer) for viewer in viewers])
        late.race({"code": code}, "join")
        stage.wait(31)  # Only the watch is left to show them.
        other = stage.add_worker()
        racers = stage.nobody.on(other).race({"code": code})["players"]
        assert [racer["connected"] for racer in racers] == [False, True]
        assert len(run(services.presence.attendance(code))) < 300
        run(leave())
    assert [log for log in logs if log["log_level"] != "info"] == []


def test_a_rush_for_deals_is_served_in_turn_and_the_stock_grows_to_meet_the_next():
    with staged(deal_stock=3, solver_queue=1, **WHOLE_POOL) as stage:
        stage.sql("DELETE FROM deal_stock WHERE passes = 'unlimited'")
        supply, served = stage.workers[0].services.supply, []

        async def take(requester):
            seed = await supply.take(Passes.UNLIMITED, secret=True, requester=requester)
            served.append(requester)
            return seed

        requesters = ["greedy"] * 60 + [f"guest {number}" for number in range(39)]
        assert len(set(at_once(stage, map(take, requesters)))) == 99
        assert served[-1] == "greedy"
        # The daily's difficulty has a stock of its own, which fills at the same time.
        stock = "SELECT FROM deal_stock WHERE passes = 'unlimited' AND secret AND NOT reserved"
        wait_until(lambda: len(stage.sql(stock)) == 30)
