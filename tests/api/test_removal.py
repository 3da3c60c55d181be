"""Removing a racer hides their name, and gains the host nothing."""

import pytest

from tests.support.guest import finished_race, play_out, running_race, seated


def test_a_removed_racer_plays_on_and_keeps_their_result_but_not_their_name(stage):
    host, troll = stage.guest("Host"), stage.guest("Troll")
    first = finished_race(troll, host, format="party")
    troll.change(first, host_id=host.id)
    race = host.race(first, "next", 201)
    stage.wait(3)
    host.remove(race, troll)
    troll.patch("/me", name="Ruder troll")
    race = play_out(race, troll, host)
    best = race["players"][0]
    assert (race["winner_id"], best["id"], best["points"]) == (troll.id, troll.id, 2)
    assert (best["removed"], best["name"], race["removed"]) == (True, "Removed player", True)
    assert best["rating_change"] > 0
    for path in (f"/races/{first['code']}", f"/races/{race['code']}", f"/series/{race['code']}"):
        for query in ({}, {"download": "csv"}):
            assert "troll" not in host.request("GET", path, params=query).text.lower()
    assert [each["player"]["id"] for each in host.series(race)["standings"]] == [host.id]
    assert seated(host.race(race, "next", 201)) == [host.id]


def test_the_host_alone_sees_who_is_removed_and_can_undo_it(stage):
    host, racer = stage.guest("Host"), stage.guest("Ann")
    race = finished_race(host, racer, format="party")
    before, bars = host.series(race), f"/races/{race['code']}/bars"
    host.remove(race, racer)
    racer.get(bars, "not_host")
    assert [(each["id"], each["name"]) for each in host.get(bars)["items"]] == [(racer.id, "Ann")]
    host.delete(f"{bars}/{racer.id}")
    assert (host.get(bars)["items"], host.series(race)) == ([], before)
    assert host.race(race)["players"] == race["players"]


@pytest.mark.parametrize("dealt", [False, True])
def test_a_removed_racer_is_told_at_once(stage, dealt):
    host, racer = stage.guests(2)
    race = running_race(host, racer) if dealt else racer.race(host.post("/races", 201), "join")
    with racer.socket() as socket:
        socket.ask("watch", race_code=race["code"], changes=True)
        host.remove(race, racer)
        assert socket.pushed("race", lambda race: race["removed"])
    assert (racer.events()[-1]["type"], host.race(race)["removed"]) == ("removed", False)


def test_a_watcher_of_an_old_round_stops_seeing_the_name(stage):
    host, troll = stage.guests(2)
    first = finished_race(host, troll, format="party")
    lobby = host.race(first, "rematch", 201)
    with host.socket() as socket:
        socket.ask("watch", race_code=first["code"])
        host.remove(lobby, troll)
        stage.wait()
        assert socket.pushed("race", lambda race: race["players"][1]["name"] == "Removed player")


def test_a_removed_racers_game_fixes_the_deal_and_the_race_still_finishes(stage):
    host, racer = stage.guests(2)
    race = racer.race(host.post("/races", 201, start="anytime", max_players=2), "join")
    game = racer.clear_some(racer.race_game(racer.race(race, "start")))
    host.remove(race, racer)
    racer.race(race, "join", "barred")
    for change in ({"seed": "other cards"}, {"passes": 1}):
        host.change(race, "race_started", **change)
    racer.resign(game)
    host.delete(f"/races/{race['code']}/bars/{racer.id}")
    racer.race(race, "join")
    host.resign(host.race_game(host.race(race, "start")))
    back = racer.race(race)
    assert (back["status"], back["me"]["game_id"], back["me"]["rank"]) == (
        "finished",
        game["id"],
        1,
    )


def test_a_removed_racers_game_is_revealed_though_everyone_else_walks_out(stage):
    host, removed = stage.guests(2)
    race = removed.race(host.post("/races", 201, start="anytime"), "join")
    game = removed.resign(removed.clear_some(removed.race_game(removed.race(race, "start"))))
    host.remove(race, removed)
    host.race(race, "leave")
    stage.wait(days=7)
    seed = removed.get(f"/games/{game['id']}/replay")["seed"]
    assert removed.board(board="deal", seed=seed)["my_entry"]["game_id"] == game["id"]


def club_of(owner, *members):
    club = owner.post("/clubs", 201, name="Club")
    for member in members:
        member.post("/clubs/join", invite=club["invite"])
    return club["id"]


def test_removing_the_leader_of_a_clubs_race_takes_neither_the_win_nor_the_points(stage):
    host, leader = stage.guests(2)
    club_id = club_of(host, leader)
    race = leader.race(host.post("/races", 201, start="anytime", club_id=club_id), "join")
    leader.win(leader.race_game(leader.race(race, "start")))
    host.resign(host.clear_some(host.race_game(host.race(race, "start"))))
    host.remove(race, leader)
    assert host.race(race, "close")["winner_id"] == leader.id
    board = host.board(board="points", club=club_id)["items"]
    assert [(each["player"]["id"], each["value"]) for each in board] == [
        (leader.id, 4),
        (host.id, 1),
    ]


def test_a_host_who_is_out_of_the_club_cannot_close_its_race(stage):
    owner, host = stage.guests(2)
    club_id = club_of(owner, host)
    race = host.race(host.post("/races", 201, start="anytime", club_id=club_id), "start")
    owner.delete(f"/clubs/{club_id}/members/{host.id}")
    host.race(race, "close", "forbidden")
    assert owner.race(race, "join")["host_id"] == owner.id


def test_a_member_who_is_removed_from_the_club_plays_their_game_out(stage):
    owner, leader = stage.guests(2)
    club_id = club_of(owner, leader)
    race = running_race(owner, leader, club_id=club_id)
    owner.delete(f"/clubs/{club_id}/members/{leader.id}")
    assert play_out(race, leader, owner)["winner_id"] == leader.id


def test_whoever_opens_a_single_races_rematch_cannot_strike_out_its_winner(stage):
    winner, loser, outsider = stage.guests(3)
    first = finished_race(winner, loser, rounds=1)
    before = winner.series(first)
    lobby = outsider.race(first, "rematch", 201)
    outsider.remove(lobby, winner)
    assert winner.series(first) == before
    outsider.race(lobby, "leave")
    assert (winner.series(first), winner.race(first)["removed"]) == (before, False)
