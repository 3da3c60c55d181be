"""Replicas upgrade one at a time, so a release's warm worker serves on beside today's."""

from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from tests.released.from_git.replica import replica_of
from tests.released.from_git.services import (
    assert_no_fault,
    signed_up,
    todays_serve,
    visiting,
)
from tests.released.restored import operate
from tests.released.sdk_tour import tour
from tests.support.guest import Guest
from tests.support.serve import wait_until
from tests.support.stage import solution
from tests.support.stores import shared_redis_url, sql

ENTRIES = "SELECT * FROM board_entries ORDER BY player_id, board"


def connections_to(database_url):
    others = "SELECT pid FROM pg_stat_activity WHERE datname = current_database()"
    return {row[0] for row in sql(database_url, f"{others} AND application_name <> ''")}


def columns_of(database_url):
    facts = "table_name, column_name, data_type, character_maximum_length, collation_name"
    listed = f"SELECT {facts} FROM information_schema.columns WHERE table_schema = 'public'"
    return set(map(tuple, sql(database_url, listed)))


@pytest.fixture(scope="module")
def pair(release):
    """The release, warmed and then migrated under, and today's code beside it."""
    with replica_of(release) as old:
        tour(release, old.url, old.url)
        assert set(old.edit_a_race_on_every_connection()) == {200}
        warm, columns = connections_to(old.database_url), columns_of(old.database_url)
        operate(old.database_url, "migrate")
        first_statuses = old.edit_a_race_on_every_connection()
        assert set() < warm <= connections_to(old.database_url)
        stores = {"database_url": old.database_url, "redis_url": shared_redis_url()}
        with todays_serve(**stores) as new, visiting(new) as visitor:
            yield SimpleNamespace(
                old=old,
                new=new,
                visitor=visitor,
                first_statuses=first_statuses,
                old_columns=columns,
            )


def assert_all_is_well(pair):
    assert_no_fault(pair.old.service)
    assert_no_fault(pair.new)
    written = sql(pair.old.database_url, ENTRIES)
    operate(pair.old.database_url, "leaderboards", "rebuild")
    assert sql(pair.old.database_url, ENTRIES) == written != []


def test_a_warm_worker_does_not_notice_the_migration(pair):
    assert set(pair.first_statuses) == {200}


def test_every_column_keeps_its_name_and_type(pair):
    assert set() < pair.old_columns <= columns_of(pair.old.database_url)


def test_games_races_and_pushes_cross_between_the_two_in_both_directions(release, pair):
    urls = (pair.old.url, pair.new.url)
    with ThreadPoolExecutor() as threads:
        tours = list(threads.map(lambda order: tour(release, *order), (urls, urls[::-1])))
    for host, rival in tours:
        for worker in (pair.old.visitor.worker, pair.visitor.worker):
            assert [Guest(None, worker, token).stats()["won"] for token in (host, rival)] == [2, 1]
    assert_all_is_well(pair)


def test_what_the_release_writes_after_the_migration_counts(pair):
    ann, ben = (signed_up(pair.old.visitor, name) for name in ("Ann", "Ben"))
    new_ann = ann.on(pair.visitor.worker)

    def line_of(game):
        found = sql(pair.old.database_url, "SELECT seed FROM games WHERE id = $1", game["id"])
        return solution(found[0]["seed"])

    race = ann.post("/races", 201)
    ben.race(race, "join")
    ann.race(race, "start")
    ranked, daily = (ann.deal(kind=kind) for kind in ("ranked", "daily"))
    for game in (ranked, daily):
        assert ann.play(game, line_of(game))["status"] == "won"
    shared = ann.deal(kind="ranked")
    for number, move in enumerate(line_of(shared)):
        shared = (ann, new_ann)[number % 2].move(shared, move)
    wait_until(lambda: ann.race_game(race)["status"] == "playing")
    new_ann.play(ann.race_game(race), line_of(ann.race_game(race)))
    ben.resign(ben.move(ben.race_game(race), "draw"))

    stats = new_ann.stats()
    assert (stats["won"], stats["daily_streak"]) == (4, 1)
    assert (stats["races_played"], stats["races_won"]) == (1, 1)
    assert stats["rating"] == 1000 + new_ann.race(race)["me"]["rating_change"] > 1000
    values = {name: new_ann.board(board=name)["my_entry"]["value"] for name in ("wins", "streak")}
    assert values == {"wins": 2, "streak": 2}
    assert new_ann.board(board="rating")["my_entry"]["value"] == stats["rating"]
    assert new_ann.board(board="daily", date=daily["date"])["my_entry"]["game_id"] == daily["id"]
    assert_all_is_well(pair)


def test_rematches_that_either_opens_are_one_series(pair):
    ann = signed_up(pair.old.visitor, "Ann")
    new_ann = ann.on(pair.visitor.worker)
    races = [ann.post("/races", 201)]
    for opener in (ann, new_ann, ann):
        wait_until(lambda: ann.race(races[-1])["can_start"], pause=0.5)
        ann.race(ann.race(races[-1], "start"), "leave")
        races.append(opener.race(races[-1], "rematch", 201))
    assert new_ann.series(races[1])["race_codes"] == [race["code"] for race in races]
    assert [new_ann.race(race)["series"]["round"] for race in races] == [1, 2, 3, 4]
