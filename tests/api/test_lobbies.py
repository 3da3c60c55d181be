"""A race before its start."""

import re
from concurrent.futures import ThreadPoolExecutor

import httpx

from tests.support.serve import wait_until
from tests.support.stage import staged


def connected(race):
    return {racer["id"]: racer["connected"] for racer in race["players"]}


def test_a_race_has_exactly_the_fields_of_the_contract(stage, guest):
    race = guest.post("/races", 201)
    me = {
        "id": guest.id, "name": "Guest", "bot": False, "ready": False, "connected": True,
        "status": "waiting", "cleared": 0, "moves": 0, "elapsed_ms": None, "rank": None,
        "rating_change": None, "game_id": None, "racer_type": "player", "points": None,
        "provisional": True, "unrated_reason": "no_rivals",
        "level": None,
        "ghost_of": None,
        "removed": False,
    }  # fmt: skip
    now = "2027-03-10T12:00:00.000Z"
    assert race == {
        "code": race["code"], "url": f"{stage.url}/race/{race['code']}", "version": 0,
        "passes": "3", "start": "together", "status": "lobby", "host_id": guest.id, "seed": None,
        "seed_hash": race["seed_hash"], "verdict": "winnable", "rated": True, "time_limit_s": 600,
        "max_players": 16, "starts_at": None, "ends_at": None, "closed_at": None,
        "server_time": now, "players": [me], "me": me, "rematch_code": None, "can_start": True,
        "created_at": now, "format": "single", "title": None, "rounds": None, "seated": True,
        "scheduled_for": None, "locked": False, "allow_bots": True, "listed": False,
        "open_tables": False, "takeover_at": None, "countdown_at": None, "idle_limit_s": None,
        "winner_id": None,
        "difficulty": stage.sql("SELECT difficulty FROM races")[0][0],
        "asked_difficulty": None,
        "rivals": [],
        "ghosts": [],
        "opponents": None,
        "club_id": None,
        "gives_club_points": False,
        "idle_ends_at": None,
        "last_call_s": 60,
        "removed": False,
        "removed_count": 0,
        "current_code": race["code"],
        "series": {"code": race["code"], "round": 1, "rounds": None, "latest_code": race["code"]},
    }  # fmt: skip
    assert re.fullmatch("[2-9A-HJKMNP-Z]{8}", race["code"])
    assert re.fullmatch("[0-9a-f]{64}", race["seed_hash"])


def test_the_link_starts_with_the_public_url():
    with staged(public_url="https://pyramid.example/") as stage:
        race = stage.guest().post("/races", 201)
        assert race["url"] == f"https://pyramid.example/race/{race['code']}"


def test_looking_at_a_race_takes_no_seat(stage):
    host, friend = stage.guests(2)
    race = host.post("/races", 201, max_players=2)
    httpx.get(race["url"])
    assert stage.nobody.race(race)["me"] is friend.race(race)["me"] is None
    assert host.race(race) == race
    friend.race(race, "ready", "forbidden")
    friend.race(race, "start", "forbidden")


def test_joining_twice_is_joining_once(stage):
    host, friend, third = stage.guests(3)
    race = host.post("/races", 201, max_players=2)
    joined = friend.race(race, "join")
    assert friend.race(race, "join") == joined
    assert [racer["id"] for racer in joined["players"]] == [host.id, friend.id]
    assert joined["version"] > race["version"]
    third.race(race, "join", "race_full")


def test_simultaneous_joins_never_overfill_a_race(stage, guest):
    workers = [stage.workers[0], stage.add_worker()]
    race = guest.post("/races", 201, max_players=4)
    friends = [one.on(workers[index % 2]) for index, one in enumerate(stage.guests(8))]
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda one: one.request("POST", f"/races/{race['code']}/join"), friends)
        assert sorted(answer.status_code for answer in answers) == [200] * 3 + [409] * 5
    assert len(guest.race(race)["players"]) == 4


def test_ready_only_informs_the_host(stage):
    host, friend, late = stage.guests(3)
    race = host.post("/races", 201)
    friend.race(race, "join")
    assert friend.race(race, "ready")["me"]["ready"] is True
    assert friend.race(race, "ready", ready=False)["me"]["ready"] is False
    friend.race(race, "start", "not_host")
    started = host.race(race, "start")
    assert started["status"] == "countdown"
    assert host.race(race, "start") == started
    late.race(race, "join", "race_started")


def test_a_host_who_leaves_hands_over_to_the_longest_seated(stage):
    host, second, third = stage.guests(3)
    race = host.post("/races", 201)
    second.race(race, "join")
    third.race(race, "join")
    left = host.race(race, "leave")
    assert (left["host_id"], left["me"]) == (second.id, None)
    assert host.race(race, "leave") == left
    assert second.race(race, "start")["status"] == "countdown"


def test_anyone_may_start_once_the_host_has_been_gone_two_minutes(stage):
    host, friend = stage.guests(2)
    race = host.post("/races", 201)
    friend.race(race, "join")
    stage.wait(31)
    assert connected(friend.race(race)) == {host.id: False, friend.id: True}
    stage.wait(115)
    friend.race(race, "start", "not_host")
    with friend.socket() as socket:
        assert socket.ask("watch", race_code=race["code"])["race"]["can_start"] is False
        stage.wait(5)
        socket.pushed("race", lambda race: race["can_start"])
    assert friend.race(race, "start")["status"] == "countdown"


def test_someone_can_start_even_if_redis_has_forgotten_the_host(stage):
    host, friend = stage.guests(2)
    race = host.post("/races", 201)
    friend = friend.on(stage.add_worker(redis_url="unix:///nonexistent/redis.sock"))
    friend.race(race, "join")
    friend.race(race, "start", "not_host")
    stage.wait(121)
    assert friend.race(race, "start")["status"] == "countdown"


def test_a_watching_host_stays_connected_until_their_last_tab_closes(stage):
    host, friend = stage.guests(2)
    race = host.post("/races", 201)
    friend.race(race, "join")
    far = host.on(stage.add_worker())
    with friend.socket() as watching:
        with far.socket() as last_tab:
            last_tab.ask("watch", race_code=race["code"])
            with host.socket() as first_tab, far.socket() as second_tab:
                for tab in (first_tab, second_tab):
                    tab.ask("watch", race_code=race["code"])
            stage.wait(minutes=10)
            friend.race(race, "start", "not_host")
            assert connected(watching.ask("watch", race_code=race["code"])["race"])[host.id]
        watching.pushed("race", lambda race: not connected(race)[host.id])
    assert host.race(race)["me"]["connected"] is True


def test_a_new_name_is_pushed_at_an_equal_version(stage, guest):
    race = guest.post("/races", 201)
    with stage.nobody.socket() as socket:
        socket.ask("watch", race_code=race["code"])
        guest.patch("/me", name="Renamed")
        renamed = socket.pushed("race", lambda race: race["players"][0]["name"] == "Renamed")
    assert renamed["version"] == race["version"]


def test_a_lobby_is_cancelled_by_its_host_or_by_emptying(stage):
    host, friend = stage.guests(2)
    race = host.post("/races", 201)
    friend.race(race, "join")
    friend.race(race, "close", "not_host")
    closed = host.race(race, "close")
    assert (closed["status"], closed["closed_at"]) == ("cancelled", "2027-03-10T12:00:00.000Z")
    assert host.race(race, "close") == closed
    for action in ("join", "ready", "start"):
        host.race(race, action, "race_over")
    assert host.race(host.post("/races", 201), "leave")["status"] == "cancelled"


def test_an_idle_lobby_is_cancelled_after_a_day_and_later_swept_away(stage):
    host, friend = stage.guests(2)
    race = host.post("/races", 201)
    stage.wait(hours=23)
    friend.race(race, "join")
    stage.wait(hours=23)
    assert host.race(race)["status"] == "lobby"
    stage.wait(hours=1)
    assert host.race(race)["status"] == "cancelled"
    stage.wait(days=7)
    wait_until(lambda: host.request("GET", f"/races/{race['code']}").status_code == 404)


def test_an_anytime_race_is_swept_away_only_if_nobody_played_it(guest):
    unused, played = (guest.post("/races", 201, start="anytime") for _ in range(2))
    guest.race(played, "start")
    guest.stage.wait(days=7)
    assert guest.race(unused)["status"] == guest.race(played)["status"] == "finished"
    guest.stage.wait(days=7)
    wait_until(lambda: guest.request("GET", f"/races/{unused['code']}").status_code == 404)
    assert guest.race(played)["status"] == "finished"


def test_a_typed_seed_shows_to_its_creator_and_to_others_once_they_play(stage):
    host, friend = stage.guests(2)
    race = host.post("/races", 201, seed="One!", passes=1)
    assert (race["seed"], race["seed_hash"], race["rated"]) == ("one", None, False)
    assert race["verdict"] == host.get("/deals/one")["verdicts"]["1"] == "unwinnable"
    assert friend.race(race, "join")["seed"] is None
    host.race(race, "start")
    assert friend.race(race)["seed"] is friend.race_game(race)["seed"] is None
    stage.wait(3)
    assert friend.race(race)["seed"] == friend.race_game(race)["seed"] == "one"
    assert stage.nobody.race(race)["seed"] is None
    stage.wait(600)
    assert stage.nobody.race(race)["seed"] == "one"


def test_my_races_are_filtered_and_paged(stage, guest):
    cancelled = guest.race(guest.post("/races", 201), "close")
    finished = guest.race(guest.post("/races", 201, start="anytime"), "close")
    running = guest.post("/races", 201, start="anytime")
    countdown = guest.race(guest.post("/races", 201), "start")
    lobby = guest.post("/races", 201)
    newest_first = [lobby, countdown, running, finished, cancelled]
    for race in newest_first:
        assert guest.get("/me/races", status=race["status"]) == {"items": [race], "next": None}
    first = guest.get("/me/races", limit=3)
    assert first["items"] + guest.get("/me/races", cursor=first["next"])["items"] == newest_first
    assert stage.guest().get("/me/races") == {"items": [], "next": None}
