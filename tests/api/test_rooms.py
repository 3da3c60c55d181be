"""A room: one link that lasts through any number of rounds and series."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import asyncpg
import pytest

from pyramid_solitaire.wire.errors import RaceOverError
from tests.support.guest import finished_race, play_out, seated
from tests.support.serve import wait_until


def rematch_and_resign(race, *racers):
    for racer in racers:
        race_now = racer.request("POST", f"/races/{race['code']}/rematch").json()
    racers[0].stage.clock.jump(timedelta(seconds=3))
    for racer in racers:
        racer.request("POST", f"/games/{racer.race(race_now)['me']['game_id']}/resign")
    return race_now


def test_the_70th_series_is_reached_from_the_first_link(stage):
    host, friend, late = stage.guests(3)
    first = finished_race(host, friend, format="party", rounds=1, passes="unlimited")
    for number in range(68):
        stage.sql(
            "INSERT INTO deal_stock VALUES ('unlimited', true, $1, 'easy')", f"spare-{number}"
        )
        last = rematch_and_resign(first, host, friend)
    assert late.race(first)["current_code"] == last["code"]
    lobby = late.race(first, "rematch", 201)
    assert (lobby["series"]["code"], lobby["host_id"]) == (lobby["code"], host.id)
    assert late.race(last)["rematch_code"] == late.race(first)["current_code"] == lobby["code"]
    assert host.change(first, title="Still here")["code"] == lobby["code"]


def test_a_watcher_of_the_first_race_learns_of_a_later_series(stage):
    host, friend = stage.guests(2)
    first = finished_race(host, friend, format="party", rounds=1)
    rematch_and_resign(first, host, friend)
    with friend.socket() as socket:
        socket.ask("watch", race_code=first["code"])
        third = host.race(first, "rematch", 201)
        stage.wait()
        assert socket.pushed("race", lambda race: race["current_code"] == third["code"])


def test_an_old_round_keeps_the_host_title_and_settings_that_it_had(stage):
    host, friend = stage.guests(2)
    first = finished_race(host, friend, title="Friday", time_limit_s=90)
    friend.race(first, "rematch", 201)
    changes = {"title": "Saturday", "time_limit_s": 60, "rated": False, "locked": True}
    assert friend.change(first, **changes).items() >= changes.items()
    kept = {name: first[name] for name in (*changes, "host_id", "players")}
    assert host.race(first).items() >= kept.items()


def test_a_cancelled_rematch_hands_the_room_back_as_it_was(stage):
    host, friend = stage.guests(2)
    first = finished_race(host, friend, title="Friday")
    lobby = friend.race(first, "rematch", 201)
    friend.change(lobby, title="Mine", time_limit_s=10)
    cancelled = friend.race(lobby, "leave")
    assert (cancelled["title"], cancelled["current_code"]) == ("Mine", first["code"])
    friend.change(lobby, "not_host", locked=True)
    assert host.change(lobby, locked=True)["code"] == first["code"]
    again = host.race(first, "rematch", 201)
    assert (again["title"], again["time_limit_s"], again["locked"]) == ("Friday", 600, True)
    assert friend.race(lobby)["title"] == "Mine"


def test_a_rematch_of_a_cancelled_rematch_is_a_new_series_that_every_link_leads_to(stage):
    host, friend, late = stage.guests(3)
    first = finished_race(host, friend, title="Friday")
    lobby = friend.race(first, "rematch", 201)
    friend.change(lobby, title="Mine")
    friend.race(lobby, "leave")
    fresh = friend.race(lobby, "rematch", 201)
    assert (fresh["title"], fresh["series"]["code"]) == ("Friday", fresh["code"])
    assert friend.race(lobby)["rematch_code"] == host.race(first)["rematch_code"] == fresh["code"]
    assert (host.race(first)["title"], host.series(first)["race_codes"]) == (
        "Friday",
        [first["code"]],
    )
    assert seated(host.race(first, "rematch")) == [friend.id, host.id]
    assert late.race(first)["current_code"] == fresh["code"]


def test_a_replaced_rematch_leads_to_its_replacement(stage):
    host, friend = stage.guests(2)
    first = finished_race(host, friend)
    abandoned = host.race(host.race(first, "rematch", 201), "leave")
    fresh = friend.race(first, "rematch", 201)
    assert host.race(abandoned, "rematch")["code"] == fresh["code"]


def test_undoing_an_operators_cancellation_gives_the_round_back_to_its_room(stage):
    host, friend = stage.guests(2)
    first = finished_race(host, friend, format="party", title="Friday")
    lobby = host.race(first, "rematch", 201)
    host.change(lobby, time_limit_s=90)
    stage.operate("undo", stage.operate("cancel_race", lobby["code"]).number)
    joined = friend.race(first, "rematch")
    assert (joined["code"], joined["time_limit_s"]) == (lobby["code"], 90)
    assert host.race(first)["time_limit_s"] == 600
    stage.wait(3)
    assert host.series(play_out(lobby, host, friend))["race_codes"] == [
        first["code"],
        lobby["code"],
    ]


def test_a_change_by_a_cancelled_rematchs_code_holds_for_the_next_one(stage):
    host, friend, stranger = stage.guests(3)
    first = finished_race(host, friend, format="party", rounds=1)
    cancelled = host.race(host.race(first, "rematch", 201), "close")
    host.change(cancelled, locked=True)
    host.race(cancelled, "next", "race_over")
    stranger.race(host.race(cancelled, "rematch", 201), "join", "race_locked")


def test_a_cancellation_is_not_undone_once_its_race_has_had_a_rematch(stage, guest):
    race = guest.post("/races", 201)
    action = stage.operate("cancel_race", race["code"])
    guest.race(guest.race(race, "rematch", 201), "close")
    with pytest.raises(RaceOverError):
        stage.operate("undo", action.number)


def in_turn_behind_the_rooms_lock(stage, *requests):
    """Each request has read its race, and waits for the room, before the first may change it."""
    waiting = """
        SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'
    """

    async def run(pool):
        holder = await asyncpg.connect(stage.database_url)
        async with holder.transaction():
            await holder.execute("SELECT FROM rooms FOR UPDATE")
            answers = []
            for guest, method, path in requests:
                answers.append(pool.submit(guest.request, method, path))
                await asyncio.to_thread(wait_until, lambda: len(stage.sql(waiting)) == len(answers))
        await holder.close()
        return answers

    with ThreadPoolExecutor(len(requests)) as pool:
        return [answer.result() for answer in asyncio.run(run(pool))]


def test_a_removal_by_an_old_code_holds_though_a_rematch_opens_at_that_moment(stage):
    host, friend, troll = stage.guests(3)
    first = finished_race(host, friend, format="party")
    second = rematch_and_resign(first, host, friend)
    opened, removed = in_turn_behind_the_rooms_lock(
        stage,
        (friend, "POST", f"/races/{second['code']}/rematch"),
        (host, "DELETE", f"/races/{first['code']}/players/{troll.id}"),
    )
    assert (opened.status_code, removed.status_code) == (201, 204)
    troll.race(opened.json(), "join", "barred")


def test_rematches_by_two_codes_on_two_workers_open_one_race(stage):
    host, friend = stage.guests(2)
    first = finished_race(host, friend)
    cancelled = host.race(host.race(first, "rematch", 201), "leave")
    one, other = in_turn_behind_the_rooms_lock(
        stage,
        (host, "POST", f"/races/{first['code']}/rematch"),
        (friend.on(stage.add_worker()), "POST", f"/races/{cancelled['code']}/rematch"),
    )
    assert (one.status_code, other.status_code) == (201, 200)
    assert one.json()["code"] == other.json()["code"]


def test_a_room_that_nobody_played_in_is_deleted_after_a_week(stage, guest):
    race = guest.race(guest.post("/races", 201), "close")
    stage.wait(days=7, seconds=1)
    wait_until(lambda: not stage.sql("SELECT FROM rooms UNION ALL SELECT FROM series"))
    guest.get(f"/races/{race['code']}", "not_found")


def test_a_rooms_link_previews_its_current_race_and_a_results_link_its_own(stage):
    host, friend = stage.guests(2)
    first = finished_race(host, friend, format="party")
    lobby = host.race(first, "rematch", 201)
    for view, race in (("", lobby), ("/result", first)):
        assert f"/pictures/races/{race['code']}" in host.request("GET", first["url"] + view).text


def test_a_new_race_never_takes_the_code_of_another(stage, monkeypatch):
    one, other = stage.guests(2)
    first = one.post("/races", 201)
    codes = iter([first["code"], "FREECODE"])
    monkeypatch.setattr(stage.workers[0].services.ids, "race_code", codes.__next__)
    assert other.post("/races", 201)["code"] == "FREECODE"
    assert one.race(first)["host_id"] == one.id
