import re

import pytest
from websockets.exceptions import ConnectionClosed

from pyramid_solitaire.players.tokens import MAX_TOKENS
from tests.support.guest import Guest, running_race


def test_a_guest_needs_no_account_and_gets_a_friendly_name(stage):
    made = stage.nobody.post("/players", 201)
    assert re.fullmatch(r"[A-Z]\w+ [A-Z]\w+", made["player"]["name"])
    assert made["player"]["bot"] is False
    assert Guest(stage, stage.workers[0], made["token"]).get("/me") == made["player"]


def test_names_of_any_script_stay_as_they_were_typed(guest):
    for name in ["ピラミッド", "محمد", "👨‍👩‍👧", "x" * 32, "<b>'; DROP TABLE--", "%s {0} \\"]:
        assert guest.patch("/me", name=name)["name"] == name
        assert guest.get("/me")["name"] == name
    assert guest.patch("/me", name="  padded\r\n")["name"] == "padded"


def test_unusable_names_are_refused_and_the_old_one_stays(guest):
    for name in ["", "  ", "\u200b", "x" * 33, "a\nb", "a\x00", "a\u202eb", "\u2066a", 7]:
        assert guest.patch("/me", "invalid_request", name=name)["field"] == "name"
    assert guest.get("/me")["name"] == "Guest"


def test_the_bot_flag_only_ever_turns_on(guest):
    assert guest.patch("/me", bot=False)["bot"] is False
    assert guest.patch("/me", bot=True)["bot"] is True
    assert guest.patch("/me", "invalid_request", bot=False)["field"] == "bot"
    assert guest.patch("/me", name="Still")["bot"] is True


@pytest.mark.parametrize("header", [None, "Bearer", "Bearer nonsense", "Basic abc", b"Bearer \xff"])
def test_a_missing_or_unknown_token_is_refused(stage, header):
    answer = stage.nobody.request("GET", "/me", headers=header and {"Authorization": header})
    assert (answer.status_code, answer.json()["code"]) == (401, "unauthorized")
    assert answer.headers["www-authenticate"] == "Bearer"


def test_a_stale_token_does_not_stop_a_fresh_start(stage):
    Guest(stage, stage.workers[0], "pyr_gone").post("/players", 201)


def test_tokens_are_stored_only_as_hashes(stage, guest):
    (row,) = stage.sql("SELECT tokens::text AS whole, digest FROM tokens")
    assert guest.token[4:] not in row["whole"]
    assert guest.token.encode() not in row["digest"]


def test_a_second_device_is_the_same_player_until_its_token_is_revoked(stage, guest):
    issued = guest.post("/me/tokens", 201, label="Phone")
    phone = Guest(stage, stage.add_worker(), issued["token"])
    assert phone.get("/me")["id"] == guest.id
    listed = guest.get("/me/tokens")["items"]
    assert [(token["label"], token["current"]) for token in listed] == [
        ("Phone", False),
        (None, True),
    ]
    assert "token" not in listed[0]

    stage.guest().delete(f"/me/tokens/{issued['id']}", "not_found")
    with phone.socket() as socket:
        guest.delete(f"/me/tokens/{issued['id']}")
        with pytest.raises(ConnectionClosed) as closed:
            socket.receive()
    assert closed.value.rcvd.code == 4401
    phone.get("/me", "unauthorized")
    guest.delete(f"/me/tokens/{issued['id']}", "not_found")


def test_tokens_are_paged_and_limited(guest):
    made = [guest.post("/me/tokens", 201)["id"] for _ in range(MAX_TOKENS - 1)]
    guest.post("/me/tokens", "limit_reached")
    first = guest.get("/me/tokens", limit=60)
    second = guest.get("/me/tokens", limit=60, cursor=first["next"])
    assert [token["id"] for token in first["items"] + second["items"]][:-1] == made[::-1]
    assert second["next"] is None


def test_history_is_filtered_and_paged_newest_first(guest):
    won = guest.win(guest.deal(seed="1"))
    lost = guest.resign(guest.deal(kind="ranked"))
    playing = guest.deal(passes="unlimited")

    def ids(**query):
        return [game["id"] for game in guest.get("/me/games", **query)["items"]]

    assert guest.get("/me/games") == {"items": [playing, lost, won], "next": None}
    assert ids(status="won") == [won["id"]]
    assert ids(status="lost") == ids(kind="ranked") == [lost["id"]]
    assert ids(status="playing") == ids(passes="UNLIMITED") == [playing["id"]]
    assert ids(status="waiting") == ids(kind="ranked", status="won") == []
    first = guest.get("/me/games", limit=2)
    guest.deal()
    assert guest.get("/me/games", limit=2, cursor=first["next"]) == {"items": [won], "next": None}
    assert guest.get("/me/races", "invalid_request", cursor=first["next"])["field"] == "cursor"


def test_the_export_holds_everything_but_what_is_still_secret(guest):
    practice = guest.play(guest.deal(seed="1"), ["KC", "undo"])
    ranked = guest.deal(kind="ranked")
    race = guest.post("/races", 201)
    export = guest.get("/me/export")
    assert export["player"] == guest.get("/me")
    assert export["stats"] == guest.get("/me/stats")
    assert export["tokens"] == guest.get("/me/tokens")["items"]
    assert (export["created_at"], export["hidden"]) == ("2027-03-10T12:00:00.000Z", False)
    assert [one["code"] for one in export["races"]] == [race["code"]]
    assert export["games"] == [
        ranked | {"deck": None, "log": []},
        practice
        | {
            "deck": guest.get("/deals/1")["deck"],
            "log": [{"move": "KC", "at_ms": 0}, {"move": "undo", "at_ms": 0}],
        },
    ]


def test_the_export_goes_on_past_one_page(guest):
    for _ in range(55):
        guest.deal(seed="1")
    assert len({game["id"] for game in guest.get("/me/export")["games"]}) == 55


def test_deleting_removes_the_player_but_not_their_rivals_results(stage):
    leaver, rival = stage.guests(2)
    ranked = leaver.win(leaver.deal(kind="ranked"))
    race = running_race(leaver, rival)
    leaver.move(leaver.race_game(race), "draw")
    lobby = leaver.post("/races", 201)
    leaver.delete("/me")

    leaver.get("/me", "unauthorized")
    assert rival.board()["total"] == 0
    rival.get(f"/games/{ranked['id']}/replay", "not_found")
    assert rival.race(lobby)["status"] == "cancelled"
    rival.win(rival.race_game(race))
    winner, loser = rival.race(race)["players"]
    assert (loser["id"], loser["name"], loser["status"]) == (leaver.id, "Deleted player", "lost")
    assert winner["rating_change"] > 0
    for table in ("tokens", "stats", "board_entries"):
        assert not stage.sql(f"SELECT FROM {table} WHERE player_id = $1", leaver.id)


def test_only_guests_who_never_played_are_swept_away(stage):
    idle, looker, player, keeper = stage.guests(4)
    looker.deal()
    player.play(player.deal(seed="1"), ["draw"])
    keeper.post("/me/tokens", 201)
    worker = stage.workers[0]

    stage.wait(days=29)
    worker.run(worker.services.eraser.sweep())
    idle.get("/me")
    stage.wait(days=2)
    worker.run(worker.services.eraser.sweep())
    idle.get("/me", "unauthorized")
    looker.get("/me", "unauthorized")
    player.get("/me")
    keeper.get("/me")
