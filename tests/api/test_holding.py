"""A result that is too quick or too even is held. Its player is not branded."""

from datetime import timedelta

import pytest

from tests.support.guest import play_out, running_race, win_at_pace
from tests.support.stage import staged

HUMAN = [0.5, 1.5, 0.8, 3]
BOARDS = ("skill", "fastest", "fewest_moves", "wins", "streak")


@pytest.fixture
def stage():
    with staged(bot_win_s=8) as stage:
        yield stage


def values(player, **query):
    entries = (player.board(board=name, **query)["my_entry"] for name in BOARDS)
    return [entry and entry["value"] for entry in entries]


def reasons(race):
    return [racer["unrated_reason"] or racer["rating_change"] for racer in race["players"]]


@pytest.mark.parametrize(
    ("gaps_s", "reason"),
    [
        ([0], "too_quick"),
        ([0.05, 0.5, 0.2], "too_quick"),
        ([2], "too_even"),
        ([1.9, 2.1, 2], "too_even"),
        ([0.3, 0.9, 0.25, 0.5], None),
        ([*[0] * 9, 15], None),
    ],
    ids=["instant", "jittery", "steady", "nearly steady", "a quick person", "a poor connection"],
)
def test_which_wins_are_held(guest, gaps_s, reason):
    game = win_at_pace(guest, gaps_s)
    replay = guest.get(f"/games/{game['id']}/replay")
    for shown in (game, guest.game(game)):
        assert (shown["held"], shown["held_reason"]) == (bool(reason), reason)
    assert (replay["held"], replay.get("held_reason")) == (bool(reason), None)
    assert (values(guest, players="all") == [None] * 5) == bool(reason)
    assert (guest.get("/me")["bot"], guest.stats()["won"]) == (False, 1)


def test_waiting_before_the_first_move_does_not_help_a_script(stage, guest):
    game = guest.deal(kind="ranked")
    stage.wait(90)
    assert guest.win(game)["held_reason"] == "too_quick"


def test_stopping_short_of_a_win_does_not_help_a_script(stage, guest):
    game = guest.deal(kind="daily")
    game = guest.play(game, stage.solution(game)[:-1])
    stage.wait(600)
    assert (guest.resign(game)["held"], guest.board(board="daily")["total"]) == (True, 0)


def test_declared_bots_public_deals_and_poor_results_are_not_held(stage, guest):
    bot = stage.guest(bot=True)
    assert not win_at_pace(bot, [0])["held"]
    assert bot.board(board="skill", players="bots")["total"] == 1
    assert not guest.win(guest.deal(seed="1"))["held"]
    game = guest.clear_some(guest.deal(kind="ranked"))
    assert not guest.resign(guest.play(game, ["draw"] * game["stock"]))["held"]


def test_running_through_the_stock_does_not_get_a_slow_game_held(stage, guest):
    game = guest.deal(kind="ranked", passes="unlimited")
    moves = stage.solution(game)
    game = stage.workers[0].play(guest.token, game, (["draw"] * 24 + ["recycle"]) * 20 + moves[:-1])
    stage.clock.jump(timedelta(seconds=90))
    assert not guest.move(game, moves[-1])["held"]


def test_holding_can_be_turned_off():
    with staged(bot_win_s=0) as stage:
        guest = stage.guest()
        assert [win_at_pace(guest, gaps_s)["held"] for gaps_s in ([0], [2])] == [False, False]


def test_the_operator_releases_or_voids_a_held_game_and_can_undo_that(stage, guest):
    honest = win_at_pace(guest, HUMAN)
    before = values(guest)
    held, other = win_at_pace(guest, [0.01]), win_at_pace(guest, [2])

    def waiting():
        return {suspect.game_id for suspect in stage.operate("suspects")}

    stage.operate("rebuild_leaderboards")
    assert (values(guest), waiting()) == (before, {held["id"], other["id"]})
    assert guest.board(board="deal", seed=held["seed"])["total"] == 0
    guest.post("/races", "invalid_request", ghosts=[held["id"]])

    stage.operate("void", other["id"])
    with guest.socket() as socket:
        socket.ask("watch", game_id=held["id"])
        action = stage.operate("release", held["id"])
        stage.wait()
        assert socket.pushed("game")["held_reason"] is None
    skill, fastest, _, wins, streak = values(guest)
    assert (skill, fastest, wins, streak) == (honest["beaten"] + 10, held["elapsed_ms"], 2, 2)
    assert (guest.game(held)["held"], guest.stats()["skill"], waiting()) == (False, skill, set())
    assert stage.operate("release", honest["id"]).number is None

    stage.operate("undo", action.number)
    assert (values(guest), guest.game(held)["held_reason"]) == (before, "too_quick")


def test_a_held_game_keeps_its_place_in_its_race_and_moves_no_rating(stage):
    script, first, second = stage.guests(3)
    club = script.post("/clubs", 201, name="Office")
    for member in (first, second):
        member.post("/clubs/join", invite=club["invite"])
    race = running_race(script, first, second, club_id=club["id"], rated=True)
    script.patch("/me", bot=True)  # Too late to make any difference.
    game = script.win(script.race_game(race))
    assert (game["held"], script.race(race)["me"]["unrated_reason"]) == (True, "held")
    race = play_out(race, first, second)
    assert (race["winner_id"], reasons(race)) == (script.id, ["held", 24, -24])

    def points():
        board = first.board(board="points", club=club["id"], players="all")
        return [entry["value"] for entry in board["items"]]

    deal = first.board(board="deal", seed=race["seed"], club=club["id"])
    assert (points(), deal["total"]) == ([2, 1], 2)
    stage.operate("release", game["id"])
    assert (points(), reasons(first.race(race))) == ([5, 2, 1], ["held", 24, -24])


def test_the_only_rival_of_a_held_game_is_told_why_they_are_unrated(stage):
    script, person = stage.guests(2)
    race = running_race(script, person)
    script.win(script.race_game(race))
    assert reasons(play_out(race, person)) == ["held", "held_rivals"]
