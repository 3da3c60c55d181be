"""Looking at the other racers' cards."""

from tests.support.guest import running_race


def tables(viewer, race, expect=200):
    answer = viewer.get(f"/races/{race['code']}/tables", expect)
    return answer.get("items")


def test_a_racer_who_is_done_sees_only_the_waste_cards_that_they_drew_themselves(stage):
    done, playing, stranger = stage.guests(3)
    race = running_race(done, playing)
    own = done.play(done.race_game(race), ["draw"] * 2)
    game = playing.play(playing.race_game(race), ["draw"] * 3)
    tables(done, race, "not_revealed")
    with done.socket() as socket:
        watch = {"race_code": race["code"], "tables": True}
        assert socket.ask("watch", **watch)["error"]["code"] == "not_revealed"
        done.resign(own)
        for viewer in (stranger, stage.nobody):
            tables(viewer, race, "forbidden")
        assert socket.ask("watch", **watch)["items"] == tables(done, race)
        playing.move(game, "draw")
        assert socket.pushed("tables")[1] == {
            "player_id": playing.id,
            "pyramid": game["pyramid"],
            "waste": [*own["waste"], None, None],
            "stock": 20,
            "pass_number": 1,
        }
        assert socket.ask("unwatch", **watch)["type"] == "ok"


def test_leaving_in_the_countdown_shows_no_card_early(stage):
    host, leaver = stage.guests(2)
    race = host.race(leaver.race(host.post("/races", 201), "join"), "start")
    leaver.race(race, "leave")
    assert {card for table in tables(leaver, race) for card in table["pyramid"]} == {None}


def test_an_anytime_races_tables_are_never_shown(stage, guest):
    race = guest.race(guest.post("/races", 201, start="anytime"), "start")
    guest.resign(guest.race_game(race))
    tables(guest, race, "forbidden")


def test_open_tables_are_live_for_anyone_and_count_for_no_rating_or_board(stage):
    host, friend = stage.guests(2)
    race = friend.race(host.post("/races", 201, open_tables=True), "join")
    assert (race["rated"], race["me"]["unrated_reason"]) == (False, "open_tables")
    with stage.nobody.on(stage.add_worker()).socket() as socket:
        face_down = socket.ask("watch", race_code=race["code"], tables=True)["items"]
        assert [set(table["pyramid"]) for table in face_down] == [{None}, {None}]
        host.race(race, "start")
        host.change(race, "race_started", open_tables=False)
        stage.wait(3)
        game = friend.move(friend.race_game(race), "draw")
        socket.pushed("tables", lambda tables: tables[1]["waste"] == game["waste"])
    host.win(host.race_game(race))
    friend.resign(game)
    race = host.race(race)
    assert (race["me"]["rating_change"], host.stats()["best_time_ms"]) == (None, None)
    stage.operate("rebuild_leaderboards")
    assert stage.sql("SELECT FROM board_entries") == []


def test_a_watch_of_tables_that_are_closed_again_gets_no_card(stage, guest):
    race = guest.post("/races", 201, open_tables=True)
    with stage.nobody.socket() as socket:
        socket.ask("watch", race_code=race["code"], tables=True)
        guest.change(race, open_tables=False)
        guest.race(race, "start")
        stage.wait(3)
        worker = stage.workers[0]
        worker.run(worker.services.table_watches.reconcile())
        socket.ask("ping")
    assert [message["type"] for message in socket.received] == ["welcome", "tables", "pong"]
