"""Requests that arrive together share statements, and each still gets its own answer."""

import asyncio

import pytest
from asyncpg import ForeignKeyViolationError

from pyramid_solitaire import wire
from pyramid_solitaire.infra.postgres.connections import connect
from pyramid_solitaire.wire.errors import NotFoundError, UnauthorizedError
from tests.support.guest import running_race
from tests.support.serve import wait_until
from tests.support.stage import staged


@pytest.fixture(scope="module")
def stage():
    with staged() as stage:
        yield stage


@pytest.fixture
def services(stage):
    return stage.workers[0].services


def at_once(stage, *calls):
    async def together():
        return await asyncio.gather(*calls, return_exceptions=True)

    return stage.workers[0].run(together())


def test_tokens_are_told_apart_even_when_one_is_bad_and_one_comes_twice(stage, services):
    one, other = stage.guests(2)
    sent = (one.token, "pyr_unknown", other.token, one.token)
    first, bad, second, again = at_once(stage, *map(services.tokens.identify, sent))
    assert [first.id, second.id, again.id] == [one.id, other.id, one.id]
    assert isinstance(bad, UnauthorizedError)


def test_races_are_told_apart_even_when_one_is_missing(stage, services):
    codes = [guest.post("/races", 201)["code"] for guest in stage.guests(2)]
    *found, missing = at_once(stage, *map(services.race_store.read, [*codes, codes[0], "AAAAAAAA"]))
    assert [race.code for race in found] == [*codes, codes[0]]
    assert isinstance(missing, NotFoundError)


def test_games_dealt_together_are_one_commit_and_a_swept_player_spoils_no_other(stage, services):
    def deal(*player_ids):
        form = wire.NewGame(seed="1")
        return at_once(stage, *(services.dealer.deal(one, form) for one in player_ids))

    def commits(dealt):
        ids = [game.id for game, _ in dealt]
        return [row[0] for row in stage.sql("SELECT xmin::text FROM games WHERE id = ANY($1)", ids)]

    one, other = stage.guests(2)
    first, second = commits(deal(one.id, other.id))
    assert first == second
    swept, *dealt = deal("swept", one.id, other.id)
    assert isinstance(swept, ForeignKeyViolationError)
    assert len(commits(dealt)) == 2


def test_a_race_that_changes_while_its_lock_is_awaited_is_read_as_it_became(stage, services):
    host, rival = stage.guests(2)
    code = host.post("/races", 201)["code"]

    async def ready_behind_a_join():
        other = await connect(stage.database_url)
        await other.execute("BEGIN")
        await other.execute("UPDATE races SET revision = revision + 1 WHERE code = $1", code)
        seat = """INSERT INTO entries (joined_at, race_code, player_id, ready, has_left)
            VALUES ($1, $2, $3, false, false)"""
        await other.execute(seat, stage.clock(), code, rival.id)
        ready = asyncio.create_task(services.lobbies.set_ready(host.id, code, ready=True))
        waiting = "SELECT FROM pg_locks WHERE $1 = ANY(pg_blocking_pids(pid))"
        await asyncio.to_thread(wait_until, lambda: stage.sql(waiting, other.get_server_pid()))
        await other.execute("COMMIT")
        await other.close()
        return await ready

    race = stage.workers[0].run(ready_behind_a_join())
    assert [(seat.player_id, seat.ready) for seat in race.entries] == [
        (host.id, True),
        (rival.id, False),
    ]


@pytest.mark.parametrize("change", ["move", "name", "bot", "resign"])
def test_a_copy_of_a_race_is_found_to_differ_after_any_change(stage, services, change):
    host, rival = stage.guests(2)
    race, run, store = running_race(host, rival), stage.workers[0].run, services.race_store
    copies = {race["code"]: run(store.read(race["code"]))}
    assert run(store.stale_codes(copies)) == []
    {
        "move": lambda: rival.move(rival.race_game(race), "draw"),
        "name": lambda: rival.patch("/me", name="Zoë"),
        "bot": lambda: rival.patch("/me", bot=True),
        "resign": lambda: rival.resign(rival.race_game(race)),
    }[change]()
    assert run(store.stale_codes(copies)) == [race["code"]]
    assert run(store.stale_codes({race["code"]: run(store.read(race["code"]))})) == []
