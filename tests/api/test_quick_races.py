"""Quick match, and the count of who is here."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from tests.support.guest import play_out, running_race, seated
from tests.support.serve import wait_until


def ask(guest, expect=201, **form):
    return guest.post("/races/quick", expect, **form)


def levels(race):
    return [one["level"] for one in race["players"] if one["racer_type"] == "house"]


def test_a_lone_newcomer_counts_down_after_seven_seconds_against_two_house_rivals(stage, guest):
    race = ask(guest)
    assert (race["format"], race["status"], seated(race)) == ("quick", "lobby", [guest.id])
    stage.wait(6.9)
    assert guest.race(race)["status"] == "lobby"
    stage.wait(0.2)
    started = guest.race(race)
    assert (started["status"], levels(started), started["rivals"]) == ("countdown", [1, 2], [1, 2])
    stage.wait(3)
    assert guest.race_game(race)["status"] == "playing"


def test_a_quicker_player_gets_stronger_rivals(stage, guest):
    guest.win(guest.deal(), seconds=55)
    race = ask(guest)
    stage.wait(7)
    assert levels(guest.race(race)) == [4, 5]


def test_two_who_ask_within_the_wait_meet_without_the_computer_and_are_rated(stage):
    first, second = stage.guests(2)
    race = ask(first)
    stage.wait(6.9)
    assert ask(second.on(stage.add_worker()), opponents="people")["code"] == race["code"]
    stage.wait(0.2)
    stage.wait(3)
    assert seated(first.race(race)) == [first.id, second.id]
    assert play_out(race, first, second)["me"]["rating_change"] > 0
    assert first.get("/me/friends")["items"] == stage.sql("SELECT FROM recordings") == []


def test_asking_again_answers_the_same_race_until_ones_game_has_ended(stage, guest):
    code = ask(guest)["code"]
    for seconds in (1, 7, 30):
        stage.wait(seconds)
        race = ask(guest, 200)
        assert race["code"] == code
    guest.resign(guest.race_game(race))
    assert ask(guest)["code"] != code


def test_asking_in_another_mode_gives_up_the_first_wait(guest):
    first, second = ask(guest, passes=1), ask(guest, passes="unlimited")
    assert [guest.race(one)["status"] for one in (first, second)] == ["cancelled", "lobby"]


def test_one_who_wants_people_waits_and_starts_as_soon_as_anyone_comes(stage):
    patient, late = stage.guests(2)
    race = ask(patient, opponents="people")
    for _ in range(6):
        stage.wait(25)
        waiting = patient.race(race)
    assert (waiting["status"], waiting["countdown_at"], waiting["opponents"]) == (
        "lobby",
        None,
        "people",
    )
    joined = ask(late)
    assert (joined["status"], seated(joined)) == ("countdown", [patient.id, late.id])


def test_one_who_tires_of_waiting_for_people_gets_the_computer_at_once(stage, guest):
    ask(guest, opponents="people")
    stage.wait(8)
    assert levels(ask(guest, 200)) == [1, 2]


def test_one_who_leaves_or_disconnects_is_met_by_nobody(stage):
    left, gone, late = stage.guests(3)
    left.race(ask(left), "leave")
    race = ask(gone, opponents="people")
    stage.wait(31)
    assert stage.nobody.race(race)["status"] == "cancelled"
    assert seated(ask(late)) == [late.id]


def test_whoever_is_left_alone_in_a_lobby_gets_what_they_asked_for(stage):
    opener, other = stage.guests(2)
    race = ask(opener, opponents="people")
    ask(other)
    opener.race(race, "leave")
    stage.wait(7)
    started = other.race(race)
    assert (started["host_id"], levels(started)) == (other.id, [1, 2])


def test_bots_other_modes_and_blocked_players_are_kept_apart(stage):
    person, blocked, other_mode = stage.guests(3)
    bots = [stage.guest("Bot", bot=True) for _ in range(2)]
    person.put(f"/me/blocks/{blocked.id}")
    codes = [ask(one)["code"] for one in (person, blocked, *bots)] + [
        ask(other_mode, passes=1)["code"]
    ]
    assert (len(set(codes)), codes[2]) == (4, codes[3])


def test_given_a_choice_a_player_joins_those_nearest_in_rating(stage):
    weak, strong, asker = stage.guests(3)
    weak.put(f"/me/blocks/{strong.id}")
    for player, rating in ((weak, 900), (strong, 1800), (asker, 1600)):
        stage.sql(
            "INSERT INTO stats (player_id, passes, rating, rated_at) VALUES ($1, '3', $2, now())",
            player.id,
            rating,
        )
    ask(weak)
    assert ask(strong)["code"] == ask(asker)["code"]


def test_the_longest_seated_has_no_powers_and_the_code_gives_no_seat(stage):
    first, second, stranger = stage.guests(3)
    race = ask(first)
    ask(second)
    assert (race["host_id"], race["can_start"]) == (first.id, False)
    for action in ("start", "close", "next"):
        first.race(race, action, "not_host")
    first.change(race, "not_host", locked=False)
    first.remove(race, second, "not_host")
    first.post(f"/series/{race['code']}/close", "not_host")
    stranger.patch("/me", invites="anyone")
    first.race(race, "invite", "race_locked", player_id=stranger.id)
    assert "quick race" in stranger.race(race, "join", "race_locked")["detail"]
    assert first.post("/races", "invalid_request", format="quick")["field"] == "format"


def test_a_rematch_is_for_its_own_racers_and_gives_one_who_is_left_alone_the_computer(stage):
    first, second, stranger = stage.guests(3)
    race = ask(first)
    ask(second)
    stage.wait(7)
    stage.wait(3)
    play_out(race, first, second)
    rematch = first.race(race, "rematch", 201)
    stranger.race(race, "rematch", "race_locked")
    assert ask(stranger)["code"] != rematch["code"]
    assert second.race(race, "rematch")["status"] == "countdown"
    stage.wait(3)
    play_out(rematch, first, second)

    alone = first.race(rematch, "rematch", 201)
    with second.socket() as reading_the_result:
        reading_the_result.ask("watch", race_code=rematch["code"])
        stage.wait(29)
        assert first.race(alone)["status"] == "lobby"
        stage.wait(1)
    assert len(levels(first.race(alone))) == 2
    first.resign(first.race_game(alone))
    again = first.race(alone, "rematch", 201)
    assert (again["status"], again["series"]["round"], len(levels(again))) == ("countdown", 4, 2)


def test_two_hundred_who_ask_twice_at_once_over_two_workers_are_each_seated_exactly_once(stage):
    crowd = stage.guests(200)
    stage.add_worker()
    askers = [guest.on(worker) for guest in crowd for worker in stage.workers]
    with ThreadPoolExecutor(200) as threads:
        answers = list(
            threads.map(lambda one: one.request("POST", "/races/quick", json={}), askers)
        )
    assert Counter(answer.status_code for answer in answers) == {201: 200, 200: 200}
    told = {
        (guest.id, answer.json()["code"]) for guest, answer in zip(askers, answers, strict=True)
    }
    stage.wait(7)
    for table in ("entries", "games"):
        rows = stage.sql(f"SELECT player_id, race_code FROM {table}")
        assert (len(rows), set(map(tuple, rows))) == (200, told)
    assert sorted(Counter(code for _, code in told).values()) == [2, *[6] * 33]


def test_activity_counts_each_person_once_and_no_bot_or_recording(stage):
    racing, waiting, reading = stage.guests(3)
    bot, other = stage.guest("Bot", bot=True), stage.add_worker()
    running_race(racing, bot, rivals=[1])
    ask(waiting, passes=1, opponents="people")
    ask(bot)
    for guest in (racing, reading, reading.on(other), bot):
        guest.events()
    stage.wait(1)
    counts = {
        "online_count": 3,
        "racing_count": 1,
        "waiting_counts": {"1": 1, "3": 0, "unlimited": 0},
    }
    wait_until(lambda: stage.nobody.get("/activity") == counts)


def test_one_who_stops_watching_the_lobby_is_gone_before_it_starts_unless_they_come_back(stage):
    gone, reloading, staying = stage.guests(3)
    for guest in (gone, reloading, staying):
        race = ask(guest)
    for guest in (gone, reloading):
        with guest.socket() as socket:
            socket.ask("watch", race_code=race["code"])
            socket.ask("unwatch", race_code=race["code"])
    stage.wait(1)
    reloading.race(race)
    stage.wait(6)
    assert seated(staying.race(race)) == [reloading.id, staying.id]


def test_one_who_asks_for_people_in_a_rematchs_lobby_leaves_it_for_a_series_of_their_own(stage):
    first, second = stage.guests(2)
    race = ask(first, opponents="people")
    stage.wait(7)
    ask(second)
    stage.wait(3)
    play_out(race, first, second)
    rematch = first.race(race, "rematch", 201)
    assert rematch["opponents"] == "any"
    assert ask(first, opponents="people")["series"]["round"] == 1
    assert first.race(rematch)["status"] == "cancelled"
