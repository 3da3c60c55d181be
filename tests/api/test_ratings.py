from tests.support.guest import running_race


def race_to_the_end(winner, *others, **form):
    """Only `winner` clears a card. Answers each racer's change of rating."""
    race = running_race(winner, *others, **form)
    winner.clear_some(winner.race_game(race))
    for one in (winner, *others):
        one.race(race, "leave")
    return [one.race(race)["me"]["rating_change"] for one in (winner, *others)]


def test_a_rated_race_moves_ratings_in_its_own_mode(stage):
    winner, loser = stage.guests(2)
    assert race_to_the_end(winner, loser, passes="unlimited") == [138, -73]
    assert [entry["value"] for entry in winner.board("unlimited", board="rating")["items"]] == [
        1138,
        927,
    ]
    assert (winner.stats("unlimited")["rating"], winner.stats("3")["rating"]) == (1138, None)
    assert winner.board("3", board="rating")["total"] == 0


def test_those_who_clear_nothing_tie(stage):
    won, *tied = race_to_the_end(*stage.guests(3))
    assert (won, tied) == (130, [-24, -24])


def test_a_tie_of_everyone_is_no_win(stage):
    racers = stage.guests(2)
    race = running_race(*racers)
    for one in racers:
        one.race(race, "leave")
    # A win gives 138. This is only the gain from being better known.
    assert [one.race(race)["me"]["rating_change"] for one in racers] == [32, 32]


def test_a_rating_needs_two_players_and_a_secret_seed(stage):
    host, friend = stage.guests(2)
    assert race_to_the_end(host) == [None]
    assert race_to_the_end(host, friend, seed="1") == [None, None]
    assert host.stats()["rating"] is None


def test_only_people_move_a_persons_rating(stage):
    first, second, third = stage.guests(3)
    bot = stage.guest(bot=True)
    assert race_to_the_end(bot, first) == [138, None]
    assert race_to_the_end(second, bot, third)[::2] == [138, -73]
    assert [
        entry["player"]["id"] for entry in bot.board(board="rating", players="bots")["items"]
    ] == [bot.id]


def test_one_pair_is_rated_at_most_five_times_a_day(stage):
    first, second, newcomer = stage.guests(3)
    for passes in ("3", "3", "3", "unlimited", "unlimited"):
        assert None not in race_to_the_end(first, second, passes=passes)
    assert race_to_the_end(first, second) == [None, None]
    assert None not in race_to_the_end(first, second, newcomer)
    stage.wait(hours=12)
    assert None not in race_to_the_end(first, second)


def test_a_bot_cannot_farm_one_person_either(stage, guest):
    bot = stage.guest(bot=True)
    changes = [race_to_the_end(bot, guest)[0] for _ in range(6)]
    assert [change is not None for change in changes] == [True] * 5 + [False]
