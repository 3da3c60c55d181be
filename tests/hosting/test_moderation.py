import json
from datetime import UTC, datetime

import pytest

from tests.hosting.client import Guest, operate
from tests.support.guest import win_at_pace
from tests.support.stage import SetClock, staged
from tests.support.stores import sql


@pytest.fixture(scope="module")
def stage():
    with staged(SetClock(datetime.now(UTC)), ranks_cached_from=0) as stage:
        yield stage


@pytest.fixture
def stores(stage):
    return {"database_url": stage.database_url, "redis_url": stage.settings.redis_url}


def winner(stage, name):
    guest = Guest(stage.url, name)
    guest.win()
    assert name in guest.board()
    return guest


def test_a_hidden_player_leaves_the_boards_and_comes_back_unhidden(stage, stores):
    guest = winner(stage, "Hermit")
    assert "Hermit" in operate("players", "hide", guest.id, **stores).output
    assert "Hermit" not in guest.board(players="all")
    operate("players", "unhide", f" {guest.id}\n", **stores)
    assert "Hermit" in guest.board()


def test_a_renamed_player_shows_under_the_new_name(stage, stores):
    guest = winner(stage, "Rude")
    assert operate("players", "rename", guest.id, "[b]Zoë'; --", **stores).exit_code == 0
    assert guest.get("/me")["name"] == "[b]Zoë'; --"
    assert "[b]Zoë'; --" in guest.board()


@pytest.mark.parametrize("name", ["", "x" * 33, "bell\a", "\u202eeman"])
def test_the_operator_is_held_to_the_rules_for_names(stage, stores, name):
    guest = Guest(stage.url, "Plain")
    result = operate("players", "rename", guest.id, name, **stores)
    assert result.exit_code == 1
    assert "name" in result.output
    assert guest.get("/me")["name"] == "Plain"


def test_a_marked_bot_moves_to_the_bots_board(stage, stores):
    guest = winner(stage, "Robot")
    operate("players", "mark-bot", guest.id, **stores)
    assert "Robot" not in guest.board()
    assert guest.board(players="bots") == ["Robot"]
    operate("players", "unmark-bot", guest.id, **stores)
    assert "Robot" in guest.board()


def test_players_are_found_by_part_of_a_name_in_any_case(stage, stores):
    guest = Guest(stage.url, "100% Findable")
    assert operate("players", "find", "% find", **stores).output == (
        f"{guest.id}\tperson\t100% Findable\n"
    )
    assert operate("players", "find", "nobody at all", **stores).exit_code == 1


def test_a_rebuild_brings_back_lost_entries(stage, stores):
    guest = winner(stage, "Phoenix")
    before = guest.board(players="all")
    sql(stores["database_url"], "DELETE FROM board_entries")
    assert guest.board(players="all") == []
    assert operate("leaderboards", "rebuild", **stores).exit_code == 0
    assert guest.board(players="all") == before


@pytest.mark.parametrize("command", [["backup", "-"], ["players", "find", "a"]])
def test_a_mistyped_data_folder_is_refused_and_not_created(tmp_path, command):
    result = operate(*command, "--data-dir", tmp_path / "typo")
    assert result.exit_code == 1
    assert "There is no data in" in result.output
    assert not (tmp_path / "typo").exists()


def test_an_operator_finds_a_rude_name_and_a_script_deals_with_both_and_takes_it_back():
    def run(*words):
        result = operate(*words, **stores)
        assert result.exit_code == 0, result.output
        return json.loads(result.output) if "--json" in words else result.output

    def leaders():
        return [entry["player"]["name"] for entry in reporter.board()["items"]]

    with staged(SetClock(datetime.now(UTC))) as stage:
        stores = {"database_url": stage.database_url, "redis_url": stage.settings.redis_url}
        reporter, rude, cheat = map(stage.guest, ("Fair", "Rude", "Speedy"))
        win_at_pace(rude, [0.3, 2, 0.9])
        scripted = win_at_pace(cheat, [0.13])
        reporter.post("/reports", 201, player_id=rude.id, complaint="Look at that name")
        race = rude.post("/races", 201, title="Rude words", listed=True)
        reporter.events()
        stage.wait()

        status = run("status", "--json")
        assert (status["online_count"], status["open_report_count"]) == (1, 1)
        assert (status["race_counts"], status["redis"] is None) == ({"lobby": 1}, False)
        assert f"{race['code']}\tlobby\tpasses=3\t1 seated\tlisted\tRude words" in run("status")
        assert f"{rude.id}\tRude\tLook at that name" in run("reports", "list")
        [report], [suspect] = run("reports", "list", "--json"), run("suspects", "--json")
        assert (suspect["game_id"], suspect["timing"]["mean_gap_ms"]) == (scripted["id"], 130)
        assert "a move every 0.13 s, give or take 0%: too quick and too even" in run("suspects")

        run("players", "rename", report["player_id"], "Polite", "--note", "Reported")
        run("races", "cancel", race["code"])
        run("reports", "resolve", report["id"])
        run("games", "void", suspect["game_id"])
        assert "actions undo 5" in run("players", "ban", suspect["player_id"])
        assert "Nothing had to change" in run("players", "ban", cheat.id)
        run("leaderboards", "rebuild", "--json")
        assert (leaders(), run("suspects", "--json"), run("reports", "list", "--json")) == (
            ["Polite"], [], []
        )  # fmt: skip
        rude.patch("/me", "forbidden", name="Rude")
        cheat.post("/games", "banned")
        assert "person, hidden, banned" in run("players", "show", cheat.id)
        assert "name: 'Rude' -> 'Polite'" in run("players", "show", rude.id)
        assert run("players", "show", cheat.id, "--json")["games"][0]["voided"]

        actions = run("actions", "list", "--json")
        assert actions[-1]["note"] == "Reported"
        for action in actions:
            run("actions", "undo", action["number"])
        assert (leaders(), run("reports", "list", "--json")) == (["Speedy", "Rude"], [report])
        assert rude.race(race)["title"] == "Rude words"
        cheat.deal()
        assert len(run("actions", "list").splitlines()) == 10


def test_status_says_what_it_cannot_know_without_redis(stores, tmp_path):
    result = operate("status", database_url=stores["database_url"], data_dir=tmp_path)
    assert "unknown without Redis" in result.output
    assert "not answering" in result.output


@pytest.mark.parametrize(
    "words",
    [
        "players hide x", "players unhide x", "players mark-bot x",
        "players show x", "players ban x", "players unban x", "players unlock x",
        "players unmark-bot x", "games void x", "games unvoid x", "races cancel x",
        "races cancel AAAAAAAA", "reports resolve x", "actions undo 99999999999",
        "games show x", "clubs show x", "clubs suspend x", "operators revoke x",
    ],
)  # fmt: skip
def test_an_unknown_subject_is_named_as_such(stores, words):
    result = operate(*words.split(), **stores)
    assert (result.exit_code, result.output[:18]) == (1, "Error: There is no")
