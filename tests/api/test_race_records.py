"""A player's record in races is read from the results that their entries keep."""

from tests.support.guest import finished_race, play_out, running_race
from tests.support.results import assert_entries_keep_their_results


def record(player, passes="3"):
    stats = player.stats(passes)
    return stats["races_played"], stats["races_won"]


def against(player, rival):
    found = player.get(f"/players/{rival.id}")["head_to_head"]
    return found["races_played"], found["ahead_count"], found["behind_count"]


def test_unrated_races_count_and_each_in_its_own_mode(stage):
    ann, ben = stage.guests(2)
    finished_race(ann, ben, rated=False)
    finished_race(ben, ann, passes="unlimited", seed="1")
    assert (record(ann), record(ann, "unlimited"), record(ann, "1")) == ((1, 1), (1, 0), (0, 0))
    assert against(ann, ben) == (2, 1, 1)
    assert_entries_keep_their_results(stage)


def test_a_race_in_which_nobody_moved_is_a_tie_that_nobody_won(stage):
    ann, ben = stage.guests(2)
    race = running_race(ann, ben)
    for racer in (ann, ben):
        racer.resign(racer.race_game(race))
    assert (record(ann), record(ben), against(ann, ben)) == ((1, 0), (1, 0), (1, 0, 0))
    assert_entries_keep_their_results(stage)


def test_a_seat_without_a_game_is_no_race_played(stage):
    ann, ben, idler = stage.guests(3)
    race = ann.post("/races", 201, start="anytime")
    for racer in (ben, idler):
        racer.race(race, "join")
    for racer in (ann, ben):
        racer.race(race, "start")
    stage.wait(3)
    play_out(race, ann, ben)
    assert record(ann) == (0, 0)
    ann.race(race, "close")
    assert (record(ann), record(idler), against(ann, idler)) == ((1, 1), (0, 0), (0, 0, 0))
    assert idler.get("/me/races", status="running")["items"] == []
    assert_entries_keep_their_results(stage)


def test_a_bot_wins_against_a_person_but_not_a_person_against_a_bot(stage, guest):
    bot = stage.guest("Robot", bot=True)
    finished_race(guest, bot)
    finished_race(bot, guest)
    assert (record(guest), record(bot), against(guest, bot)) == ((2, 0), (2, 1), (2, 1, 1))
    assert_entries_keep_their_results(stage)


def test_results_stand_whatever_happens_to_the_racers_afterwards(stage):
    ann, ben, cy = stage.guests(3)
    race = running_race(ann, ben, cy)
    game = ben.race_game(race)
    play_out(race, ben, ann, cy)
    afterwards = (
        lambda: stage.operate("void", game["id"]),
        lambda: stage.operate("unvoid", game["id"]),
        lambda: ann.patch("/me", bot=True),
        lambda: cy.delete("/me"),
        lambda: ann.remove(race, ben),
        lambda: stage.operate("cancel_race", race["code"]),
    )
    for happen in afterwards:
        happen()
        assert (record(ben), record(ann), against(ben, ann)) == ((1, 1), (1, 0), (1, 1, 0))
        assert_entries_keep_their_results(stage)


def test_a_racer_who_is_removed_or_deleted_under_way_is_still_in_the_result(stage):
    ann, ben, cy = stage.guests(3)
    race = running_race(ann, ben, cy)
    for racer in (ben, cy):
        racer.clear_some(racer.race_game(race))
        stage.wait(1)
    ann.remove(race, ben)
    cy.delete("/me")
    ann.resign(ann.race_game(race))
    stage.wait(race["time_limit_s"])
    assert (record(ben), record(ann), against(ann, ben)) == ((1, 1), (1, 0), (1, 0, 1))
    assert_entries_keep_their_results(stage)


def test_a_cancelled_race_counts_only_if_it_is_restored_and_finished(stage):
    ann, ben = stage.guests(2)
    race = running_race(ann, ben)
    ann.resign(ann.clear_some(ann.race_game(race)))
    action = stage.operate("cancel_race", race["code"])
    assert (record(ann), against(ann, ben)) == ((0, 0), (0, 0, 0))
    assert [one["code"] for one in ann.get("/me/races", status="cancelled")["items"]] == [
        race["code"]
    ]
    assert_entries_keep_their_results(stage)

    stage.operate("undo", action.number)
    ben.resign(ben.move(ben.race_game(race), "draw"))
    assert (record(ann), against(ann, ben)) == ((1, 1), (1, 1, 0))
    assert_entries_keep_their_results(stage)
