"""A race and its rematches, and their running score."""

from tests.support.guest import finished_race, play_out, running_race


def next_round(host, race):
    race = host.race(race, "next", 201)
    host.stage.wait(3)
    return race


def scores(series):
    return [
        (each["rank"], each["player"]["name"], each["points"], each["wins"], each["by_round"])
        for each in series["standings"]
    ]


def test_points_are_for_a_card_for_each_racer_beaten_and_for_the_pyramid(stage):
    ann, ben, cy, dee = (stage.guest(name) for name in ("Ann", "Ben", "Cy", "Dee"))
    first = running_race(ann, ben, cy, format="party", rounds=2, title="Friday")
    ann.win(ann.race_game(first))
    assert ann.race(first)["me"]["points"] is None
    cy.resign(cy.race_game(first))
    assert [racer["points"] for racer in play_out(first, ben)["players"]] == [5, 2, 0]

    second = ann.race(first, "next", 201)
    dee.race(first, "rematch")
    assert scores(ann.series(second))[0] == (1, "Ann", 5, 1, [5, None])
    stage.wait(3)
    play_out(second, dee, ben, cy, ann)
    series = stage.nobody.series(second)
    assert scores(series) == [
        (1, "Ann", 6, 1, [5, 1]),
        (2, "Ben", 5, 0, [2, 3]),
        (3, "Dee", 4, 1, [None, 4]),
        (4, "Cy", 2, 0, [0, 2]),
    ]
    codes = [first["code"], second["code"]]
    assert series == stage.nobody.series(first)
    assert (
        series.items() >= {"code": codes[0], "latest_code": codes[1], "race_codes": codes}.items()
    )
    assert (series["title"], series["rounds"], series["finished"]) == ("Friday", 2, True)


def test_equal_totals_go_by_wins_then_cards_then_time(stage):
    ann, ben, cy = (stage.guest(name) for name in ("Ann", "Ben", "Cy"))
    race = finished_race(ann, ben, cy, format="party")
    race = next_round(ann, race)
    game = cy.clear_some(cy.race_game(race))
    stage.wait(5)
    play_out(race, ben, ann)
    cy.resign(game)
    assert [score[:4] for score in scores(ann.series(race))] == [
        (1, "Cy", 4, 1),
        (2, "Ann", 4, 1),
        (3, "Ben", 4, 0),
    ]


def test_racers_who_are_equal_in_everything_share_a_rank(stage):
    racers = stage.guests(2)
    race = running_race(*racers)
    stage.wait(600)
    assert [each["rank"] for each in racers[0].series(race)["standings"]] == [1, 1]


def test_a_rematch_after_the_last_round_starts_a_new_series(stage):
    host, friend = stage.guests(2)
    first = finished_race(host, friend, format="party", rounds=1)
    assert "new one" in host.race(first, "next", "race_over")["detail"]
    host.race(first, "rematch", 201)
    again = friend.race(first, "rematch")
    code = again["code"]
    assert again["series"] == {"code": code, "round": 1, "rounds": 1, "latest_code": code}
    assert host.race(first)["series"]["latest_code"] == first["code"]
    assert (host.series(first)["finished"], host.series(again)["standings"]) == (True, [])
    stage.wait(3)
    play_out(again, host, friend)
    assert friend.race(first, "rematch", 201)["code"] == host.race(again)["rematch_code"]


def test_closing_a_series_cancels_its_lobby_or_lets_its_round_be_played_out(stage):
    host, friend = stage.guests(2)
    race = finished_race(host, friend, format="party")
    lobby = host.race(race, "rematch", 201)
    friend.post(f"/series/{race['code']}/close", "not_host")
    closed = host.post(f"/series/{lobby['code']}/close")
    assert (closed["finished"], closed["race_codes"]) == (True, [race["code"]])
    assert host.post(f"/series/{race['code']}/close") == closed
    assert host.race(lobby)["status"] == "cancelled"

    race = running_race(host, friend, format="party")
    assert not host.post(f"/series/{race['code']}/close")["finished"]
    assert host.series(play_out(race, host, friend))["finished"]

    unplayed = host.post(f"/series/{host.post('/races', 201)['code']}/close")
    assert (unplayed["finished"], unplayed["race_codes"]) == (True, [])


def test_a_cancelled_rematch_is_no_round_and_leaves_no_gap(stage):
    host, friend = stage.guests(2)
    chain = [finished_race(host, friend)]
    for _ in range(3):
        host.race(host.race(chain[-1], "rematch", 201), "leave")
        chain.append(play_out(next_round(host, chain[-1]), host, friend))
    codes = [race["code"] for race in chain]
    for number, race in enumerate(chain, 1):
        place = {"code": codes[0], "round": number, "rounds": None, "latest_code": codes[-1]}
        assert friend.race(race)["series"] == place
        assert friend.series(race)["race_codes"] == codes


def test_a_watcher_of_an_old_round_learns_of_the_newest(stage):
    host, friend = stage.guests(2)
    first = finished_race(host, friend, format="party")
    second = play_out(next_round(host, first), host, friend)
    with friend.socket() as socket:
        socket.ask("watch", race_code=first["code"])
        third = host.race(second, "rematch", 201)
        socket.pushed("race", lambda race: race["series"]["latest_code"] == third["code"])
    assert host.race(first)["series"]["latest_code"] == third["code"]
