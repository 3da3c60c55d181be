import pytest

from pyramid_solitaire.wire.errors import NotAllowedError, RaceOverError
from tests.support.guest import finished_race, play_out, running_race, seated, win_at_pace
from tests.support.serve import wait_until


def on_board(stage, **query):
    return [(one["player"]["id"], one["value"]) for one in stage.nobody.board(**query)["items"]]


def test_a_report_counts_once_and_goes_with_its_subject_but_outlives_its_author(stage):
    reporter, rude, other = stage.guests(3)
    game = rude.deal()
    form = {"player_id": rude.id, "complaint": " Their name\r\nis rude ", "game_id": game["id"]}
    report = reporter.post("/reports", 201, **form)
    assert report["complaint"] == "Their name is rude"
    assert reporter.post("/reports", 200, **form) == report
    assert reporter.get("/me/export")["reports"] == [report]
    assert rude.get("/me/export")["reports"] == []
    for wrong, field in (
        ({"player_id": reporter.id, "game_id": None}, "player_id"),
        ({"player_id": other.id}, "game_id"),
        ({"game_id": "a\0"}, "game_id"),
        ({"complaint": " "}, "complaint"),
        ({"complaint": "x" * 501}, "complaint"),
    ):
        assert reporter.post("/reports", "invalid_request", **form | wrong)["field"] == field
    rude.patch("/me", name="Innocent")
    [filed] = stage.operate("reports")
    assert (filed.name, filed.name_now, filed.by_name) == ("Guest 2", "Innocent", "Guest 1")
    reporter.post("/reports", 201, player_id=other.id, complaint="Too")
    stage.operate("rename", rude.id, "Polite")
    rude.delete("/me")
    assert (len(stage.operate("reports")), stage.operate("actions")) == (1, [])
    reporter.delete("/me")
    for _ in ("deleted", "swept"):
        [kept] = stage.operate("reports")
        assert (kept.complaint, kept.by_id, kept.by_name) == ("Too", None, None)
        stage.sql("DELETE FROM players WHERE id = $1", reporter.id)


def test_a_rename_holds_until_it_is_unlocked(stage, guest):
    stage.operate("rename", guest.id, "Polite")
    assert "operator" in guest.patch("/me", "forbidden", name="Rude")["detail"]
    assert guest.patch("/me", name="Polite", invites="nobody")["name"] == "Polite"
    stage.operate("unlock", guest.id)
    assert guest.patch("/me", name="Kind")["name"] == "Kind"


def test_a_ban_reaches_open_sockets_boards_and_lobbies_and_lifts_cleanly(stage):
    cheat, host = stage.guests(2)
    cheat.win(cheat.deal(kind="ranked"))
    lobby, event = host.post("/races", 201), cheat.post("/races", 201, format="event", seated=False)
    cheat.race(lobby, "join")
    game, worker, before = cheat.deal(), stage.workers[0], on_board(stage)
    with cheat.socket() as socket:
        stage.operate("ban", cheat.id)
        worker.run(worker.services.token_watches.reconcile())
        assert socket.move(game, "draw")["error"]["code"] == "banned"
        assert (on_board(stage), seated(host.race(lobby))) == ([], [host.id])
        assert host.race(event)["status"] == "cancelled"
        assert cheat.get("/me/export")["banned"] is cheat.get("/me")["banned"] is True
        with pytest.raises(NotAllowedError, match="once it is lifted"):
            stage.operate("hide", cheat.id)
        with pytest.raises(NotAllowedError, match="unban"):
            stage.operate("unhide", cheat.id)
        stage.operate("unban", cheat.id)
        worker.run(worker.services.token_watches.reconcile())
        assert socket.move(game, "draw")["game"]["moves"] == 1
    assert on_board(stage) == before != []


def test_whoever_was_hidden_before_a_ban_stays_hidden_after_it(stage, guest):
    for command in ("hide", "ban", "ban", "unban", "unban"):
        stage.operate(command, guest.id)
    player = stage.operate("show", guest.id)
    assert (player.hidden, player.banned, len(player.actions)) == (True, False, 3)


def test_a_voided_game_leaves_every_board_for_good_and_the_next_best_stands(stage, guest):
    slow = guest.win(guest.deal(kind="ranked"), seconds=50)
    quick = guest.win(guest.deal(kind="ranked"), seconds=9)
    action = stage.operate("void", quick["id"])
    guest.win(guest.deal(kind="ranked"), seconds=70)
    for _ in range(2):
        assert on_board(stage) == [(guest.id, slow["elapsed_ms"])]
        assert on_board(stage, board="wins") == on_board(stage, board="streak") == [(guest.id, 2)]
        assert on_board(stage, board="deal", seed=quick["seed"]) == []
        stage.operate("rebuild_leaderboards")
    assert guest.get(f"/games/{quick['id']}/replay")["voided"]
    guest.post("/races", "invalid_request", ghosts=[quick["id"]])
    stage.operate("undo", action.number)
    assert on_board(stage) == [(guest.id, quick["elapsed_ms"])]
    assert on_board(stage, board="streak") == [(guest.id, 3)]


def test_a_game_cannot_be_voided_before_it_has_had_its_turn_at_the_boards(stage):
    one, other = stage.guests(2)
    race = running_race(one, other)
    game = one.race_game(race)
    with pytest.raises(NotAllowedError, match="not ended"):
        stage.operate("void", game["id"])
    one.resign(game)
    with pytest.raises(NotAllowedError, match=race["code"]):
        stage.operate("void", game["id"])


def test_a_cancelled_lobby_loses_its_title_and_comes_back_as_it_was(stage):
    host, guest = stage.guests(2)
    race = host.post("/races", 201, title="Rude", listed=True, scheduled_for="2027-03-11T12:00Z")
    before = guest.race(race, "join")
    action = stage.operate("cancel_race", race["code"].lower())
    shown = guest.race(race)
    assert (shown["status"], shown["title"], guest.get("/races")["items"]) == (
        "cancelled",
        None,
        [],
    )
    assert [event["type"] for event in guest.events()] == ["race_cancelled"]
    stage.operate("undo", action.number)
    [after] = guest.get("/races")["items"]
    assert after | {"version": 0, "server_time": ""} == before | {"version": 0, "server_time": ""}


def test_a_deleted_players_title_leaves_the_log_and_no_undo_brings_it_back(stage):
    host, guest = stage.guests(2)
    race = host.post("/races", 201, title="Rude")
    guest.race(race, "join")
    stage.operate("undo", stage.operate("cancel_race", race["code"]).number)
    action = stage.operate("cancel_race", race["code"])
    host.delete("/me")
    log = str(stage.operate("actions"))
    assert "Rude" not in log
    assert host.id not in log
    stage.operate("undo", action.number)
    shown = guest.race(race)
    assert (shown["status"], shown["title"]) == ("lobby", None)


def test_a_race_that_is_cancelled_under_way_counts_for_nothing_unless_that_is_undone(stage):
    host, guest = stage.guests(2)
    race = running_race(host, guest)
    action = stage.operate("cancel_race", race["code"])
    shown = play_out(race, host, guest)
    assert (shown["status"], host.stats()["rating"]) == ("cancelled", None)
    assert guest.get(f"/games/{shown['me']['game_id']}/replay")["seed"] == shown["seed"]
    stage.operate("rebuild_leaderboards")
    assert on_board(stage, board="deal", seed=shown["seed"]) == []
    assert guest.get(f"/players/{host.id}")["head_to_head"]["races_played"] == 0
    stage.operate("undo", action.number)
    stage.wait(1)
    wait_until(lambda: host.race(race)["status"] == "finished")
    assert [one.stats()["rating"] for one in (host, guest)] == [1024, 976]


def test_a_cancelled_anytime_race_reveals_its_games_and_then_takes_no_more(stage):
    host, guest = stage.guests(2)
    race = guest.race(host.post("/races", 201, start="anytime"), "join")
    game = host.resign(host.race_game(host.race(race, "start")))
    action = stage.operate("cancel_race", race["code"])
    wait_until(lambda: host.game(game)["revealed"])
    stage.operate("undo", action.number)
    guest.race(race, "start", "race_over")
    wait_until(lambda: host.race(race)["status"] == "finished")


def test_a_finished_race_only_loses_its_title_and_a_replaced_one_stays_cancelled(stage):
    host, guest = stage.guests(2)
    race = finished_race(host, guest, title="Rude")
    following = host.race(race, "rematch", 201)
    stage.operate("cancel_race", race["code"])
    assert (host.race(race)["status"], host.race(race)["title"]) == ("finished", None)
    action = stage.operate("cancel_race", following["code"])
    host.change(race, "forbidden", title="Rude")
    host.race(race, "rematch", 201)
    with pytest.raises(RaceOverError, match="in its place"):
        stage.operate("undo", action.number)


def test_an_undo_refuses_to_overwrite_a_later_action_and_counts_once(stage, guest):
    for name in ("First", "Second"):
        stage.operate("rename", guest.id, name)
    second, first = stage.operate("actions")
    with pytest.raises(NotAllowedError, match="changed since"):
        stage.operate("undo", first.number)
    undone = [stage.operate("undo", one.number).number for one in (second, first, first)]
    assert undone == [3, 4, None]
    assert guest.get("/me")["name"] == "Guest"
    guest.patch("/me", name="Free")


def test_suspects_are_the_too_quick_and_too_even_and_not_the_fast_or_the_cut_off(stage):
    paces = {
        "script": ([0.13], ["too_quick", "too_even"]),
        "jittery script": ([0.05, 0.3, 0.1], ["too_quick"]),
        "slow script": ([1.0, 1.1], ["too_even"]),
        "fast person": ([0.2, 0.2, 0.9, 0.25, 1.4, 0.6], None),
        "bad signal": ([0.001] * 9 + [11], None),
    }
    for name, (gaps_s, _) in paces.items():
        win_at_pace(stage.guest(name), gaps_s)
    win_at_pace(stage.guest("honest bot", bot=True), [0.13])
    found = {one.name: one.timing.faults for one in stage.operate("suspects")}
    assert found == {name: faults for name, (_, faults) in paces.items() if faults}
    assert len(on_board(stage)) == len(paces)
