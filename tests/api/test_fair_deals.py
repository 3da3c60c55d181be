"""Difficulty, openings and analyses."""

import pytest

from pyramid_solitaire.computer.grades import grade
from pyramid_solitaire.rules import Passes, shuffle
from tests.support.guest import running_race
from tests.support.stage import solution


def true_grade(stage, game):
    return grade(shuffle(stage.seed_of(game)), Passes(game["passes"]))


def test_with_nothing_in_stock_every_deal_has_the_grade_that_it_shows(stage, guest):
    stage.sql("DELETE FROM deal_stock")
    for asked in ("easy", "medium", " Hard "):
        game = guest.deal(difficulty=asked)
        assert game["difficulty"] == true_grade(stage, game) == asked.strip().lower()
    for game in (guest.deal(), guest.deal(kind="ranked"), guest.race_game(running_race(guest))):
        assert guest.game(game)["difficulty"] == true_grade(stage, game) in ("easy", "medium")


def test_a_usual_deal_is_never_a_hard_one_from_the_stock(stage, guest):
    stage.sql("UPDATE deal_stock SET difficulty = 'hard'")
    assert guest.deal()["difficulty"] in ("easy", "medium")


def test_one_pass_deals_medium_for_hard_and_says_so(guest):
    assert guest.deal(passes=1, difficulty="hard")["difficulty"] == "medium"
    race = guest.post("/races", 201, passes=1, difficulty="hard")
    assert (race["asked_difficulty"], race["difficulty"]) == ("hard", "medium")


def test_a_difficulty_goes_only_with_a_deal_that_the_server_picks(guest):
    for path, form in [
        ("/games", {"seed": "1"}),
        ("/games", {"deck": shuffle("1")}),
        ("/games", {"winnable": False}),
        ("/games", {"kind": "ranked"}),
        ("/games", {"kind": "daily"}),
        ("/games", {"difficulty": "luck"}),
        ("/races", {"seed": "1"}),
    ]:
        refusal = guest.post(path, "invalid_request", **{"difficulty": "easy"} | form)
        assert refusal["field"] == "difficulty"
    assert guest.deal(seed="1")["difficulty"] is None


def test_a_races_difficulty_can_change_in_the_lobby_and_later_rounds_inherit_it(stage, guest):
    race = guest.post("/races", 201, format="party", seed="1")
    assert guest.change(race, "invalid_request", difficulty="easy")["field"] == "difficulty"
    assert guest.change(race, seed="", difficulty="hard")["difficulty"] == "hard"
    guest.resign(guest.race_game(guest.race(race, "start")))
    following = guest.race(race, "rematch", 201)
    assert (following["asked_difficulty"], following["difficulty"]) == ("hard", "hard")
    usual = guest.change(following, difficulty="")
    assert (usual["asked_difficulty"], usual["difficulty"] == "hard") == (None, False)


def test_dailies_go_from_easy_on_monday_to_hard_on_saturday(stage, guest):
    stage.wait(days=5)
    week = []
    for _ in range(7):
        week.append(guest.get("/daily/3")["difficulty"])
        assert guest.deal(kind="daily")["difficulty"] == week[-1]
        stage.wait(days=1)
    assert week == ["easy", "easy", "medium", "medium", "medium", "hard", "medium"]


def test_a_seed_is_graded_only_for_those_who_ask(guest):
    assert guest.get("/deals/1")["difficulties"] is None
    assert guest.get("/deals/1", grade="true")["difficulties"] == {
        passes: grade(shuffle("1"), passes) for passes in Passes
    }


def test_an_opening_begins_an_assisted_game_whose_moves_can_be_undone(guest):
    *opening, last = solution("1")
    game = guest.deal(seed=1, opening=[move.lower() for move in opening])
    assert (game["assisted"], game["moves"], game["version"]) == (True, *[len(opening)] * 2)
    assert guest.game(game) == game
    assert guest.play(game, ["undo", opening[-1], last])["status"] == "won"
    assert guest.board(board="deal", seed="1")["total"] == 0
    assert guest.deal(seed=1, opening=[])["assisted"]


@pytest.mark.parametrize(
    ("form", "said"),
    [
        ({"opening": ["draw"]}, "give the seed"),
        ({"seed": 1, "opening": ["draw", "recycle"]}, "move 2, recycle"),
        ({"seed": 1, "opening": ["draw", "undo"]}, "move 2 is an undo"),
        ({"seed": 1, "opening": solution("1")}, "ends the game"),
        ({"seed": 1, "opening": ["draw"] * 1001}, "1000"),
        ({"kind": "ranked", "opening": []}, "for practice only"),
    ],
)
def test_a_bad_opening_is_refused_by_its_cause_and_deals_nothing(guest, form, said):
    refusal = guest.post("/games", "invalid_request", **form)
    assert (refusal["field"], said in refusal["detail"]) == ("opening", True)
    assert guest.get("/me/games")["items"] == []


def test_an_analysis_is_its_players_once_the_game_ends_and_anyones_once_it_is_revealed(stage):
    own, rival = stage.guests(2)
    race = running_race(own, rival)
    game = own.clear_some(own.race_game(race))
    path = f"/games/{game['id']}/analysis"
    own.get(path, "not_revealed")
    own.resign(game)
    analysis = own.get(path)
    assert analysis["outcome"] == "unfinished"
    for other in (rival, stage.nobody):
        other.get(path, "not_revealed")
    rival.resign(rival.race_game(race))
    assert stage.nobody.get(path) == analysis
    own.get("/games/nothing/analysis", "not_found")


def test_an_analysis_counts_the_moves_that_stand_and_is_worked_out_once(guest):
    game = guest.play(guest.deal(seed=1), ["draw", "undo", *solution("1")])
    path = f"/games/{game['id']}/analysis"
    analysis, log = guest.get(path), guest.get(f"/games/{game['id']}/replay")["log"]
    assert analysis["outcome"] == "won"
    assert analysis["decisions"]
    assert all(log[one["index"]]["move"] == one["move"] for one in analysis["decisions"])
    guest.worker.run(guest.worker.services.solver_pool.close())
    assert guest.get(path) == analysis
