import pytest

from tests.support.guest import finished_race, running_race
from tests.support.serve import wait_until
from tests.support.stage import staged


@pytest.mark.parametrize("cached_from", [0, 2, 1000])
def test_a_profile_has_just_what_the_public_boards_have(cached_from):
    with staged(ranks_cached_from=cached_from) as stage:
        players = [*stage.guests(4), stage.guest("Robot", bot=True)]
        for seconds, player in zip((9, 7, 5, 3, 1), players, strict=True):
            player.win(player.deal(kind="ranked"), seconds)
        players[0].win(players[0].deal(kind="ranked", passes="unlimited"))
        players[0].win(players[0].deal(seed="stocked-3-0"))
        finished_race(*players[:4])

        def check():
            for player in players:
                profile = stage.nobody.get(f"/players/{player.id}")
                assert (profile["player"], profile["head_to_head"]) == (
                    player.as_others_see(),
                    None,
                )
                among = "bots" if profile["player"]["bot"] else "people"
                for passes, mode in profile["modes"].items():
                    assert mode["rating"] == player.stats(passes)["rating"]
                    assert mode["entries"] == [
                        entry | {"board": name}
                        for name in ("skill", "fastest", "fewest_moves", "wins", "streak", "rating")
                        if (entry := player.board(passes, board=name, players=among)["my_entry"])
                    ]

        check()
        cache = stage.workers[0].services.cache
        if cached_from < 1000:
            keys = cache.key("ranks1:*")
            wait_until(lambda: check() or len(stage.workers[0].run(cache.call("KEYS", keys))) >= 5)
        players[1].win(players[1].deal(kind="ranked"))
        check()
        assert len(stage.nobody.get(f"/players/{players[0].id}")["modes"]["3"]["entries"]) == 5


def test_head_to_head_counts_the_finished_races_that_both_were_in(stage):
    me, rival, other = stage.guests(3)
    races = [finished_race(me, rival), finished_race(other, me, rival), finished_race(rival, me)]
    finished_race(me, other)
    running_race(me, rival)
    assert me.get(f"/players/{rival.id}")["head_to_head"] == {
        "races_played": 3,
        "ahead_count": 2,
        "behind_count": 1,
        "race_codes": [race["code"] for race in reversed(races)],
    }
    assert stage.guest().get(f"/players/{rival.id}")["head_to_head"]["race_codes"] == []
    assert me.get(f"/players/{me.id}")["head_to_head"] is None


def test_hidden_banned_deleted_and_unknown_players_cannot_be_told_apart(stage, guest):
    hidden, banned, deleted = stage.guests(3)
    stage.operate("hide", hidden.id)
    stage.operate("ban", banned.id)
    deleted.delete("/me")
    ids = [hidden.id, banned.id, deleted.id, "a" * 15, "a%00b"]
    assert len({str(guest.get(f"/players/{one}", "not_found")) for one in ids}) == 1


def test_a_board_can_be_centred_on_any_player_who_is_on_it(stage):
    players = stage.guests(5)
    for seconds, player in enumerate(players, 1):
        player.win(player.deal(kind="ranked"), seconds)

    def ranks(viewer, around):
        return [entry["rank"] for entry in viewer.board(around=around, limit=3)["items"]]

    assert ranks(stage.nobody, players[3].id) == ranks(players[3], "ME") == [3, 4, 5]
    assert players[0].board(around=players[3].id, limit=1)["my_entry"]["rank"] == 1
    stage.operate("hide", players[3].id)
    assert ranks(stage.nobody, players[3].id) == ranks(stage.nobody, "a" * 15) == [1, 2, 3]
    assert stage.nobody.board(expect="invalid_request", around="you")["field"] == "around"


def test_the_calendar_tells_a_win_on_the_day_from_practice_and_keeps_todays_seed(stage, guest):
    def next_day():
        stage.wait(days=1)
        guest.get("/daily/3")

    def days(**query):
        return [
            (
                day["date"][5:],
                bool(day["seed"]),
                day["attempt"] and day["attempt"]["status"],
                day["practice"] and day["practice"]["status"],
            )
            for day in guest.get("/me/dailies", **query)["items"]
        ]

    guest.win(guest.post("/games", 201, kind="daily"))
    next_day()
    guest.resign(guest.post("/games", 201, kind="daily"))
    next_day()
    next_day()
    today = guest.post("/games", 201, kind="daily")
    _, lost, missed, _ = (day["seed"] for day in guest.get("/me/dailies")["items"])
    guest.resign(guest.move(guest.deal(seed=lost), "draw"))
    guest.win(guest.deal(seed=lost))
    guest.deal(seed=missed)
    guest.win(guest.deal(seed=missed, passes="unlimited"))
    guest.move(guest.deal(seed=stage.seed_of(today)), "draw")
    assert days() == days(month=" 2027-03") == [
        ("03-10", True, "won", None),
        ("03-11", True, "lost", "won"),
        ("03-12", True, None, None),
        ("03-13", False, "playing", None),
    ]  # fmt: skip
    assert days(month="2027-02") == days(month="9999-12") == days(month="0001-01") == []
    for month in ("banana", "2027-13", "2027-03-01", "2027"):
        assert "2026-12" in guest.get("/me/dailies", "invalid_request", month=month)["detail"]
