"""House rivals and ghosts."""

from datetime import timedelta

import pytest

from pyramid_solitaire.rules import Passes, Position, shuffle
from tests.support.guest import play_out, running_race, seated
from tests.support.stage import solution


def recordings(race):
    return [racer for racer in race["players"] if racer["racer_type"] != "player"]


def timed_game(guest, seed="1", moves=None, gap_s=2, **form):
    """A practice game with a move every so many seconds. It is resigned unless it is won."""
    game = guest.deal(seed=seed, **form)
    for move in solution(seed) if moves is None else moves:
        guest.stage.wait(gap_s)
        game = guest.move(game, move)
    return guest.resign(game)


def test_rivals_take_seats_under_names_and_ids_of_their_own_and_are_labelled(stage):
    host, guest = stage.guests(2)
    race = host.post("/races", 201, rivals=[1, 1, 5], max_players=4)
    assert [
        (one["name"], one["racer_type"], one["level"], one["bot"]) for one in recordings(race)
    ] == [
        ("Dozy the Tortoise", "house", 1, True),
        ("Pebble the Tortoise", "house", 1, True),
        ("Zephyr the Falcon", "house", 5, True),
    ]
    assert (race["rivals"], len(set(seated(race)))) == ([1, 1, 5], 4)
    guest.race(race, "join", "race_full")


@pytest.mark.parametrize(
    "form",
    [{"rivals": [0]}, {"rivals": [6]}, {"rivals": [1] * 8}, {"rivals": [1, 2], "max_players": 2}],
)
def test_rivals_that_cannot_be_seated_are_refused(guest, form):
    assert guest.post("/races", "invalid_request", **form)["field"].startswith(tuple(form))


def test_a_rival_moves_by_the_clock_on_any_worker_and_its_replay_says_the_same(stage, guest):
    race = running_race(guest, rivals=[4])
    seen = {}
    for second in range(0, 40, 8):
        (rival,) = recordings(
            guest.on(stage.add_worker() if second == 8 else guest.worker).race(race)
        )
        assert rival["game_id"] is None
        seen[second] = rival["moves"]
        stage.wait(8)
    (game_id,) = stage.sql("SELECT game_id FROM recordings")[0]
    for part in ("replay", "review", "analysis"):
        guest.get(f"/games/{game_id}/{part}", "not_revealed")

    guest.resign(guest.race_game(race))
    finished = guest.race(race)
    (rival,) = recordings(finished)
    replay = stage.nobody.get(f"/games/{rival['game_id']}/replay")
    assert (finished["status"], replay["racer_type"], replay["player"]["id"]) == (
        "finished",
        "house",
        rival["id"],
    )
    assert seen == {at: sum(one["at_ms"] <= at * 1000 for one in replay["log"]) for at in seen}
    assert 0 < seen[32] < len(replay["log"]) == rival["moves"]
    end = Position.deal(shuffle(finished["seed"]), Passes.THREE).play_all(
        one["move"] for one in replay["log"]
    )
    assert (end.cleared, end.won or end.stuck) == (rival["cleared"], True)
    assert stage.nobody.get(f"/games/{game_id}/analysis")["decisions"]
    guest.post("/races", "not_found", ghosts=[game_id])


def test_a_watcher_is_pushed_a_recordings_moves_with_nobody_else_doing_anything(stage, guest):
    ghost = timed_game(guest, moves=["draw"] * 3, gap_s=0.3)
    race = running_race(guest, ghosts=[ghost["id"]])
    with stage.nobody.socket() as socket:
        socket.ask("watch", race_code=race["code"])
        for moves in (1, 2):
            stage.clock.jump(timedelta(seconds=0.3))
            while (shown := recordings(socket.pushed("race"))[0]["moves"]) < moves:
                pass
            assert shown == moves


def test_a_recording_starts_no_last_call_and_touches_no_rating_board_or_friend(stage):
    first, second = stage.guests(2)
    race = running_race(first, second, format="party", rivals=[5, 1])
    stage.wait(200)
    running = first.race(race)
    assert recordings(running)[0]["status"] != "playing"
    assert (running["ends_at"], running["idle_limit_s"]) == (race["ends_at"], None)
    with_rivals = play_out(race, first, second)

    third, fourth = stage.guests(2)
    without = play_out(running_race(third, fourth, format="party"), third, fourth)
    assert [one["rating_change"] for one in with_rivals["players"]] == [
        None, None, *(one["rating_change"] for one in without["players"])
    ]  # fmt: skip
    assert (with_rivals["winner_id"], with_rivals["me"]["rank"]) == (first.id, 3)
    assert [one["player"]["id"] for one in first.get("/me/friends")["items"]] == [second.id]
    board = first.board(board="deal", seed=with_rivals["seed"], players="all")
    assert {one["player"]["id"] for one in board["items"]} == {first.id, second.id}


def test_beating_the_computer_is_no_race_won_and_moves_no_rating(guest):
    race = running_race(guest, rivals=[1])
    assert race["me"]["unrated_reason"] == "only_bots"
    guest.win(guest.race_game(race), seconds=20)
    me = (finished := guest.race(race))["me"]
    assert (me["rank"], me["unrated_reason"], finished["winner_id"]) == (1, "only_bots", None)
    assert (guest.stats()["races_won"], guest.stats()["rating"]) == (0, None)


def test_rivals_carry_over_and_score_and_a_lone_rematch_starts_at_once(stage, guest):
    race = running_race(guest, format="party", rivals=[2])
    (rival,) = recordings(race)
    guest.win(guest.race_game(race), seconds=20)
    second = guest.race(race, "rematch", 201)
    assert (second["status"], seated(second)) == ("countdown", [guest.id, rival["id"]])
    guest.resign(guest.race_game(second))
    points = [recordings(guest.race(one))[0]["points"] for one in (race, second)]
    (house,) = [one for one in guest.series(race)["standings"] if one["racer_type"] == "house"]
    assert (house["player"]["id"], house["level"], house["by_round"]) == (rival["id"], 2, points)
    assert min(points) > 0


def test_the_host_adds_and_removes_rivals_until_the_race_begins(guest):
    race = guest.post("/races", 201, format="party", max_players=3)
    changed = guest.change(race, rivals=[2, 3])
    assert (changed["seed_hash"], changed["rivals"]) == (race["seed_hash"], [2, 3])
    assert guest.change(race, "invalid_request", rivals=[1, 2, 3])["field"] == "rivals"
    assert guest.change(race, "invalid_request", max_players=2)["field"] == "max_players"
    camel, owl = (f"/races/{race['code']}/players/{one['id']}" for one in recordings(changed))
    guest.delete(camel)
    assert guest.change(race, passes=1)["rivals"] == [3]
    guest.race(race, "start")
    guest.delete(owl, "race_started")
    guest.resign(guest.race_game(race))
    replay = guest.get(f"/games/{recordings(guest.race(race))[0]['game_id']}/replay")
    Position.deal(tuple(replay["deck"]), Passes.ONE).play_all(one["move"] for one in replay["log"])


def test_an_anytime_race_with_a_rival_ends_when_the_other_seats_have_played(stage, guest):
    race = guest.post("/races", 201, start="anytime", rivals=[3], max_players=2)
    stage.wait(30)
    version = guest.race(race)["version"]
    assert guest.change(race, rivals=[1], time_limit_s=600)["version"] > version
    stage.wait(300)
    version = guest.race(race)["version"]
    assert guest.change(race, time_limit_s=10)["version"] > version
    guest.resign(guest.race_game(guest.race(race, "start")))
    assert guest.race(race)["status"] == "finished"


def test_a_ghost_moves_at_its_recorded_times_and_ends_as_its_game_did(stage):
    sender, friend = stage.guests(2)
    game = timed_game(sender)
    race = running_race(friend, ghosts=[game["id"]])
    (ghost,) = recordings(race)
    assert (ghost["racer_type"], ghost["ghost_of"], ghost["name"]) == (
        "ghost",
        sender.id,
        "Guest 1",
    )
    assert (race["seed"], race["rated"], ghost["id"] == sender.id) == ("1", False, False)
    stage.wait(9.99)
    assert recordings(friend.race(race))[0]["moves"] == 4
    stage.wait(0.02)
    assert recordings(friend.race(race))[0]["moves"] == 5
    friend.resign(friend.clear_some(friend.race_game(race)))
    finished = friend.race(race)
    (ghost,) = recordings(finished)
    facts = ("status", "cleared", "moves", "elapsed_ms")
    assert [ghost[name] for name in facts] == [game[name] for name in facts]
    assert (ghost["game_id"], ghost["points"], finished["me"]["points"]) == (game["id"], None, 1)
    assert [one["player"]["id"] for one in friend.series(race)["standings"]] == [friend.id]
    board = friend.board(board="deal", seed="1")
    assert [one["player"]["id"] for one in board["items"]] == [sender.id, friend.id]
    assert recordings(friend.race(race, "rematch", 201)) == []


def test_a_ghost_stops_at_the_time_limit(stage, guest):
    race = running_race(guest, ghosts=[timed_game(guest)["id"]], time_limit_s=11)
    stage.wait(11)
    (ghost,) = recordings(guest.race(race))
    assert (ghost["status"], ghost["moves"]) == ("lost", 5)


def test_the_race_takes_its_ghosts_deal_and_hides_them_from_those_who_may_not_know_it(stage):
    host, guest = stage.guests(2)
    ids = [timed_game(one, "32", ["draw"], passes=1)["id"] for one in (host, guest)]
    race = host.post("/races", 201, ghosts=[*ids, f" {ids[0]} "])
    assert (race["passes"], race["seed"], race["ghosts"]) == ("1", "32", ids)
    joined = guest.race(race, "join")
    assert (joined["seed"], joined["ghosts"], len(recordings(joined))) == (None, [], 2)
    assert not any(each in str(joined) for each in ids)
    assert "remove them" in host.change(race, "invalid_request", seed="other")["detail"]
    assert host.change(race, rivals=[1])["ghosts"] == ids


def test_only_an_ended_revealed_unassisted_game_of_a_visible_player_is_a_ghost(stage):
    guest, hidden, deleted = stage.guests(3)
    usable = timed_game(guest, moves=["draw"])["id"]
    refused = {
        "not_revealed": [guest.deal(seed=1), guest.resign(guest.deal(kind="daily"))],
        "invalid_request": [
            timed_game(guest, moves=["draw", "undo"]),
            timed_game(guest, "32", ["draw"]),
            timed_game(guest, moves=["draw"], passes=1),
            guest.resign(guest.deal(deck=shuffle("1"))),
        ],
        "not_found": [
            {"id": "nothing"},
            *(timed_game(one, moves=["draw"]) for one in (hidden, deleted)),
        ],
    }
    stage.operate("hide", hidden.id)
    deleted.delete("/me")
    for code, games in refused.items():
        for game in games:
            guest.post("/races", code, ghosts=[usable, game["id"]])
    assert guest.post("/races", "invalid_request", ghosts=[usable], seed=2)["field"] == "seed"
    assert guest.post("/races", "invalid_request", ghosts=[usable], passes=1)["field"] == "passes"


def test_a_ghost_goes_by_its_players_name_and_outlasts_them_without_it(stage):
    sender, friend = stage.guests(2)
    race = running_race(friend, ghosts=[timed_game(sender, moves=["draw"])["id"]])
    sender.patch("/me", name="Renamed")
    assert recordings(friend.race(race))[0]["name"] == "Renamed"
    sender.delete("/me")
    stage.wait(days=40)
    stage.workers[0].run(stage.workers[0].services.eraser.sweep())
    (ghost,) = recordings(friend.race(race))
    assert (ghost["moves"], "Renamed" in ghost["name"]) == (1, False)


def test_a_racer_who_is_done_sees_a_rivals_table_but_no_card_that_they_did_not_draw(stage):
    done, other = stage.guests(2)
    race = running_race(done, other, rivals=[4])
    done.resign(done.race_game(race))
    stage.wait(30)
    table = done.get(f"/races/{race['code']}/tables")["items"][-1]
    (rival,) = recordings(done.race(race))
    assert (table["player_id"], table["pyramid"].count(None)) == (rival["id"], rival["cleared"])
    assert set(table["waste"]) <= {None}
