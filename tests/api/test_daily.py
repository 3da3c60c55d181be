from hashlib import sha256


def test_everyone_gets_one_attempt_at_the_same_secret_deal(stage):
    first, second = stage.guests(2)
    daily = first.get("/daily/3")
    assert daily == {
        "date": "2027-03-10", "passes": "3", "seed_hash": daily["seed_hash"], "seed": None,
        "resets_at": "2027-03-11T00:00:00.000Z", "player_count": 0, "game_id": None,
        "closed_reason": None,
        "difficulty": "medium",
    }  # fmt: skip
    game, other = first.deal(kind="daily"), second.on(stage.add_worker()).deal(kind="daily")
    assert (game["date"], game["seed_hash"], game["pyramid"]) == (
        "2027-03-10",
        daily["seed_hash"],
        other["pyramid"],
    )
    ended = first.resign(game)
    assert first.post("/games", 200, kind="daily") == ended
    assert first.get("/daily/3") == daily | {"player_count": 2, "game_id": game["id"]}
    assert first.deal(kind="daily", passes="1")["seed_hash"] != daily["seed_hash"]
    stage.wait(hours=12)
    assert first.deal(kind="daily")["seed_hash"] != daily["seed_hash"]


def test_only_dates_that_had_a_daily_have_one(stage):
    for date in ("2027-03-11", "9999-12-31", "2027-03-09", "0001-01-01"):
        stage.nobody.get("/daily/3", "not_found", date=date)


def test_the_seed_is_revealed_once_the_date_is_over_and_its_last_game_has_ended(stage):
    early, night_owl = stage.guests(2)
    won = early.win(early.deal(kind="daily"), seconds=60)
    seed = stage.seed_of(won)
    stage.wait(hours=11, minutes=58)
    late = night_owl.deal(kind="daily")
    stage.wait(minutes=5)
    assert early.get("/daily/3", date="2027-03-10")["seed"] is early.game(won)["seed"] is None
    early.get(f"/games/{won['id']}/replay", "not_revealed")
    assert early.board(board="deal", seed=seed)["total"] == 0

    with early.socket() as socket:
        socket.ask("watch", game_id=won["id"])
        night_owl.resign(late)
        assert socket.pushed("game") == won | {"revealed": True, "seed": seed}
    daily = early.get("/daily/3", date="2027-03-10")
    assert sha256(daily["seed"].encode()).hexdigest() == daily["seed_hash"]
    assert early.get(f"/games/{won['id']}/replay")["seed"] == seed
    assert (
        early.board(board="deal", seed=seed)["items"]
        == early.board(board="daily", date="2027-03-10")["items"]
    )


def test_a_game_begun_at_23_59_counts_for_its_deals_date(stage, guest):
    guest.win(guest.deal(kind="daily"))
    stage.wait(days=1, hours=11, minutes=59)
    game = guest.deal(kind="daily")
    stage.wait(minutes=2)
    assert guest.stats()["daily_streak"] == 1
    guest.win(guest.deal(kind="daily"))
    guest.win(game)
    assert guest.stats()["daily_streak"] == 3
    assert guest.board(board="daily", date="2027-03-11")["my_entry"]["game_id"] == game["id"]
    assert guest.board(board="daily")["my_entry"]["game_id"] != game["id"]


def test_a_missed_or_lost_day_ends_the_streak(stage, guest):
    guest.win(guest.deal(kind="daily"))
    stage.wait(days=1)
    assert (guest.stats()["daily_streak"], guest.stats("1")["daily_streak"]) == (1, 0)
    stage.wait(days=1)
    assert guest.stats()["daily_streak"] == 0
    guest.win(guest.deal(kind="daily"))
    stage.wait(days=1)
    guest.resign(guest.deal(kind="daily"))
    assert guest.stats()["daily_streak"] == 0
