"""A race from its countdown to its results."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from hashlib import sha256

from tests.support.guest import running_race


def order(race):
    return [(racer["id"], racer["rank"]) for racer in race["players"]]


def test_the_cards_are_pushed_at_the_start_and_never_before(stage, guest):
    race = guest.race(guest.post("/races", 201), "start")
    assert (race["starts_at"], race["ends_at"]) == (
        "2027-03-10T12:00:03.000Z",
        "2027-03-10T12:10:03.000Z",
    )
    with guest.socket() as socket:
        socket.ask("watch", race_code=race["code"])
        waiting = socket.ask("watch", game_id=race["me"]["game_id"])["game"]
        assert (waiting["status"], waiting["kind"], waiting["race_code"]) == (
            "waiting",
            "race",
            race["code"],
        )
        assert (waiting["pyramid"], waiting["legal_moves"]) == ([None] * 28, [])
        assert guest.get("/me/games", status="waiting")["items"] == [waiting]
        stage.wait(2.9)
        assert guest.move(waiting, "draw", "not_started")["game"] == waiting
        stage.wait(0.1)
        dealt = socket.pushed("game")
        assert (
            socket.pushed("race", lambda race: race["status"] == "running")["version"]
            > race["version"]
        )
    assert (dealt["status"], dealt["version"]) == ("playing", 0)
    assert None not in dealt["pyramid"]


def test_two_friends_race_to_a_result(stage):
    host, friend = stage.guests(2)
    race = running_race(host, friend)
    slow, fast = host.race_game(race), friend.race_game(race)
    assert slow["pyramid"] == fast["pyramid"]
    fast = friend.win(fast, seconds=40)
    assert (fast["seed"], fast["revealed"]) == (None, False)
    friend.get(f"/games/{fast['id']}/replay", "not_revealed")
    leader, chaser = host.race(race)["players"]
    assert (leader["status"], leader["cleared"], leader["elapsed_ms"]) == ("won", 28, 40_000)
    assert (leader["game_id"], chaser["game_id"], chaser["elapsed_ms"]) == (None, slow["id"], None)

    slow = host.win(host.game(slow), seconds=10)
    result = stage.nobody.race(race)
    assert (result["status"], order(result)) == ("finished", [(friend.id, 1), (host.id, 2)])
    assert [racer["game_id"] for racer in result["players"]] == [fast["id"], slow["id"]]
    assert sha256(result["seed"].encode()).hexdigest() == race["seed_hash"]
    assert slow["seed"] == stage.nobody.get(f"/games/{fast['id']}/replay")["seed"] == result["seed"]
    board = host.board(board="deal", seed=result["seed"])
    assert [entry["game_id"] for entry in board["items"]] == [fast["id"], slow["id"]]
    assert host.board()["total"] == 0
    stage.guest().race(race, "join", "race_over")


def test_the_order_is_cards_then_time_then_moves_then_who_finished_first(stage):
    idle, wasteful, late, early, slow, best = racers = stage.guests(6)
    race = running_race(*racers, seed="1")
    games = {one: one.race_game(race) for one in racers}
    stage.wait(1)
    wasteful.play(games[wasteful], ["KC", "draw"])
    for one in (late, early):
        one.move(games[one], "KC")
    stage.wait(1)
    slow.move(games[slow], "KC")
    best.play(games[best], ["KC", "3D+TC"])
    for one in (wasteful, early, late):
        one.resign(games[one])
    stage.wait(600)
    ranked = [best, early, late, wasteful, slow, idle]
    assert order(idle.race(race)) == [(one.id, rank) for rank, one in enumerate(ranked, 1)]


def test_the_version_is_raised_by_every_move(stage):
    host, friend = stage.guests(2)
    race = running_race(host, friend)
    host.play(host.race_game(race), ["draw"] * 2)
    friend.play(friend.race_game(race), ["draw"] * 3)
    assert host.race(race)["version"] == race["version"] + 5


def test_the_first_win_leaves_an_idle_rival_one_minute(stage):
    winner, idle = stage.guests(2)
    race = running_race(winner, idle)
    far = idle.on(stage.add_worker())
    game = far.move(far.race_game(race), "draw")
    with far.socket() as socket:
        socket.ask("watch", game_id=game["id"])
        winner.win(winner.race_game(race), seconds=30)
        assert socket.pushed("game") == game | {"expires_at": "2027-03-10T12:01:33.000Z"}
        assert idle.race(race)["ends_at"] == "2027-03-10T12:01:33.000Z"
        stage.wait(60)
        assert socket.pushed("game", lambda game: game["revealed"])["end_reason"] == "timeout"
    far.move(game, "draw", "game_over")
    assert winner.race(race)["status"] == "finished"


def test_a_late_win_does_not_put_the_end_off(stage):
    winner, idle = stage.guests(2)
    race = running_race(winner, idle, time_limit_s=30)
    winner.win(winner.race_game(race), seconds=20)
    assert winner.race(race)["ends_at"] == idle.race_game(race)["expires_at"] == race["ends_at"]


def test_a_deadline_is_met_by_a_worker_that_started_later(stage):
    host, friend = stage.guests(2)
    race = running_race(host, friend, time_limit_s=10)
    later = stage.add_worker()
    stage.workers.pop(0).stop()
    stage.wait(10)
    assert host.on(later).race(race)["status"] == "finished"


def test_leaving_a_running_race_resigns_and_hands_over(stage):
    host, friend = stage.guests(2)
    race = running_race(host, friend)
    left = host.race(race, "leave")
    assert (left["me"]["status"], left["host_id"], left["status"]) == ("lost", friend.id, "running")
    assert host.race_game(race)["end_reason"] == "resigned"
    assert friend.race(race, "leave")["status"] == "finished"


def test_eight_racers_move_at_once_and_each_gets_one_reply(stage):
    workers = [stage.workers[0], stage.add_worker()]
    racers = [one.on(workers[index % 2]) for index, one in enumerate(stage.guests(8))]
    race = running_race(*racers)
    games = [one.race_game(race) for one in racers]
    with ExitStack() as stack:
        sockets = [stack.enter_context(one.socket()) for one in racers]
        for version, move in enumerate(stage.solution(games[0])):
            sent = [
                socket.send("move", game_id=game["id"], move=move, version=version)
                for socket, game in zip(sockets, games, strict=True)
            ]
            for socket, message_id in zip(sockets, sent, strict=True):
                assert socket.reply(message_id)["game"]["version"] == version + 1
        assert all(socket.ask("ping")["type"] == "pong" for socket in sockets)
    result = racers[0].race(race)
    assert result["status"] == "finished"
    assert all(racer["status"] == "won" for racer in result["players"])
    assert all(one.stats()["won"] == 1 for one in racers)


def test_races_that_finish_together_lose_no_rating_change(stage):
    first, second = stage.guests(2)
    far = stage.add_worker()
    races = [running_race(*pair) for pair in [(first, second), (second, first)] * 2]
    for race in races:
        first.clear_some(first.race_game(race))
        second.move(second.race_game(race), "draw")
    leavers = [(one, race) for race in races for one in (first, second.on(far))]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda pair: pair[0].race(pair[1], "leave"), leavers))
    for one in (first, second):
        changes = [one.race(race)["me"]["rating_change"] for race in races]
        assert one.stats()["rating"] == 1000 + sum(changes)
        assert one.board(board="rating", players="friends")["my_entry"]["value"] == 1000 + sum(
            changes
        )


def test_in_an_anytime_race_each_has_their_own_clock(stage):
    host, friend, absent = stage.guests(3)
    race = host.post("/races", 201, start="anytime")
    assert (race["status"], race["rated"], race["starts_at"]) == ("running", False, None)
    started = host.race(race, "start")
    assert host.race(race, "start") == started
    host.win(host.race_game(race), seconds=50)
    stage.wait(days=2)
    absent.race(race, "join")
    assert friend.race(race, "join")["can_start"] is True
    friend.race(race, "start")
    game = friend.race_game(race)

    closed = host.race(race, "close")
    assert (closed["status"], closed["closed_at"]) == ("running", "2027-03-12T12:00:50.000Z")
    absent.race(race, "start", "race_over")
    stage.guest().race(race, "join", "race_over")
    assert friend.win(game, seconds=45)["revealed"] is True
    result = host.race(race)
    assert (result["status"], order(result)) == (
        "finished",
        [(friend.id, 1), (host.id, 2), (absent.id, None)],
    )
    assert host.stats()["rating"] is None


def test_an_anytime_race_closes_when_every_seat_is_played(stage):
    host, friend = stage.guests(2)
    race = host.post("/races", 201, start="anytime", max_players=2)
    friend.race(race, "join")
    for one, status in ((host, "running"), (friend, "finished")):
        one.race(race, "start")
        assert one.race(race, "leave")["status"] == status
    assert host.race(race)["closed_at"] is not None


def test_an_anytime_race_closes_after_seven_days_and_lets_its_last_game_end(stage):
    host, friend = stage.guests(2)
    race = host.post("/races", 201, start="anytime")
    stage.wait(days=7, seconds=-100)
    host.race(race, "start")
    stage.wait(101)
    friend.race(race, "join", "race_over")
    assert host.race(race)["status"] == "running"
    stage.wait(500)
    assert host.race(race)["status"] == "finished"


def test_a_friend_who_joins_after_the_host_has_left_becomes_host(stage):
    host, friend = stage.guests(2)
    race = host.post("/races", 201, start="anytime")
    host.race(race, "start")
    host.race(race, "leave")
    assert friend.race(race, "join")["host_id"] == friend.id
    assert friend.race(race, "close")["status"] == "finished"
