"""A backup that a release made restores whole, and play goes on from it."""

import pytest

from tests.released.answers import differences
from tests.released.restored import (
    operate,
    restored_database,
    rows_that_differ,
    served_again,
)
from tests.support.stores import sql

ENTRIES = "SELECT * FROM board_entries ORDER BY player_id, board"
CORRECTED = {
    # Ann left a ranked game and then won another. 1.0 ended her streak only when that one ran out.
    "1.0": [
        "/me/stats as ann.body.3.streak: was 4 and is 1",
        "/me/export as ann.body.stats.3.streak: was 4 and is 1",
    ],
}
"""The answers that a release got wrong."""


@pytest.fixture
def old(release):
    with served_again(release) as restored:
        yield restored


def ranks(race):
    return {racer["id"]: racer["rank"] for racer in race["players"]}


def assert_a_rebuild_changes_nothing(stage):
    before = stage.sql(ENTRIES)
    operate(stage.database_url, "leaderboards", "rebuild")
    assert stage.sql(ENTRIES) == before != []


def test_every_row_is_restored_and_there_is_one_of_every_sort(release):
    with restored_database(release) as url:

        def distinct(columns, table):
            return set(map(tuple, sql(url, f"SELECT DISTINCT {columns} FROM {table}")))

        assert rows_that_differ(release.backup, url) == {}

        kinds, both = ("practice", "ranked", "daily", "race"), (True, False)
        assert distinct("kind, end_reason IS NULL", "games") >= {
            (k, o) for k in kinds for o in both
        }
        endings = {"cleared", "stuck", "resigned", "timeout"}
        assert distinct("end_reason", "games") >= {(reason,) for reason in endings}
        races = {(start, over) for start in ("together", "anytime") for over in both}
        assert distinct("start, finished_at IS NULL", "races") >= races
        assert (True,) in distinct("previous_code || rematch_code IS NOT NULL", "races")
        assert (True,) in distinct("rating IS NOT NULL", "stats")
        assert (True,) in distinct("deleted", "players")

        sql(url, "UPDATE seats SET ready = NOT ready")
        assert list(rows_that_differ(release.backup, url)) == ["seats"]


def test_every_answer_is_the_one_that_the_release_gave_and_a_rebuild_keeps_the_boards(old, release):
    changes = old.changed_answers()
    assert changes == CORRECTED.get(release.version, []), "\n".join(changes)

    old.stage.sql("DELETE FROM board_entries")
    assert old.changed_answers("/leaderboards/1")
    operate(old.stage.database_url, "leaderboards", "rebuild")
    changes = old.changed_answers("/leaderboards")
    assert not changes, "\n".join(changes)


def test_open_games_and_races_are_played_to_the_end_and_count(old):
    ann, ben, cy, dee, bot = old.players("ann ben cy dee bot")
    before = ann.stats()
    ranked = old.win("ranked")
    assert ann.stats()["won"] == before["won"] + 1
    assert ann.board(board="wins")["my_entry"]["value"] == 4
    assert ann.board(board="streak")["my_entry"]["value"] == 4
    assert ann.get(f"/games/{ranked['id']}/replay")["seed"] == ranked["seed"] is not None
    daily, practice, hinted = map(old.win, ("daily", "practice", "practice, hinted"))
    assert ben.board(board="daily")["my_entry"]["game_id"] == daily["id"]
    entry = dee.board("unlimited", board="deal", seed=practice["seed"])["my_entry"]
    assert entry["game_id"] == practice["id"]
    assert cy.board(board="deal", seed=hinted["seed"])["my_entry"] is None

    rating = ben.stats()["rating"]
    old.win("running")
    ann.resign(ann.move(ann.race_game(old.race("running")), "draw"))
    race = ben.race(old.race("running"))
    assert ranks(race) == {ben.id: 1, ann.id: 2}
    assert ben.stats()["rating"] == rating + race["me"]["rating_change"] > rating
    old.win("running, won")
    assert ranks(old.race("running, won")) == {dee.id: 1, cy.id: 2}
    old.win("anytime, closed")
    assert old.race("anytime, closed")["status"] == "finished"
    old.win("anytime, open")
    cy.resign(cy.race_game(cy.race(old.race("anytime, open"), "start")))
    assert ranks(ann.race(old.race("anytime, open"), "close")) == {ann.id: 1, ben.id: 2, cy.id: 3}

    ben.race(old.race("lobby"), "start")
    assert (
        dee.race(old.race("before a rematch"), "rematch")["code"]
        == (old.race("rematch lobby")["code"])
    )
    last = old.race("last of a chain")
    further = ben.race(last, "rematch", 201)
    assert ann.race(last, "rematch")["code"] == old.race("last of a chain")["rematch_code"]
    old.stage.wait(15)
    ben.race(further, "start")
    cy.race(old.race("rematch lobby"), "start")
    old.stage.wait(3)
    for race, winner, loser in (
        (old.race("countdown"), bot, ann),
        (old.race("lobby"), dee, ben),
        (old.race("rematch lobby"), dee, cy),
        (further, ben, ann),
    ):
        winner.clear_some(winner.race_game(race))
        for player in (winner, loser):
            player.resign(player.race_game(race))
        assert ranks(winner.race(race)) == {winner.id: 1, loser.id: 2}
    assert_a_rebuild_changes_nothing(old.stage)


def test_deadlines_that_the_release_set_are_met(old):
    stage, ann = old.stage, old.player("ann")

    def still_open():
        games = {label for label in old.notes["open_games"] if label != "practice, unplayed"}
        races = {label: old.race(label)["status"] for label in open_races}
        return (
            {label for label in games if old.game(label)["end_reason"] != "timeout"},
            {label for label, status in races.items() if status not in ("finished", "cancelled")},
        )

    lobbies, practice = {"lobby", "rematch lobby"}, {"practice", "practice, hinted"}
    open_races = {"running", "running, won", "countdown", "anytime, open", "anytime, closed"}
    open_races |= lobbies
    assert still_open()[1] == open_races
    stage.wait(61)
    assert still_open()[1] == open_races - {"running, won"}
    stage.wait(minutes=10)
    assert still_open() == (practice | {"ranked", "daily"}, lobbies | {"anytime, open"})
    stage.wait(hours=1)
    assert still_open() == (practice, lobbies | {"anytime, open"})
    assert old.game("daily")["seed"] is None
    stage.wait(days=1)
    assert still_open() == (practice, {"anytime, open"})
    assert old.game("daily")["revealed"]
    old.player("dee").get(f"/games/{old.notes['open_games']['practice, unplayed']['id']}", 404)
    stage.wait(days=6)
    assert ranks(old.race("anytime, open"))[ann.id] == 1
    stage.wait(days=24)
    assert [old.game(label)["end_reason"] for label in practice] == ["timeout", "timeout"]
    assert_a_rebuild_changes_nothing(stage)


def test_an_answer_may_gain_fields_and_change_its_wording_and_nothing_else():
    old = {"items": [{"rank": 1}], "next": "abc", "detail": "No", "server_time": "noon"}

    def changes(**fields):
        return list(differences("page", old, old | fields))

    assert changes(items=[{"rank": 1, "club": None}], next="x", detail="Nay", server_time="") == []
    assert changes(items=[{"rank": 2}]) == ["page.items[0].rank: was 1 and is 2"]
    assert changes(items=[{"rank": True}]) == ["page.items[0].rank: was 1 and is True"]
    assert changes(items=[{}]) == ["page.items[0].rank: is gone"]
    assert changes(items=[]) == ["page.items: was [{'rank': 1}] and is []"]
    assert changes(next=None) == ["page.next: was True and is False"]
