"""A blocked, banned or deleted player reaches nobody through a race."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import asyncpg
import pytest

from tests.support.guest import finished_race, play_out, running_race, seated
from tests.support.serve import wait_until


def block(player, other):
    player.put(f"/me/blocks/{other.id}")


def heard_from(player, other):
    return [each["type"] for each in player.events() if (each["by"] or {}).get("id") == other.id]


def test_a_blocked_player_raises_no_banner_and_cannot_seat_the_blocker(stage):
    pest, ann, ben = stage.guests(3)
    race = finished_race(pest, ann, ben, format="party")
    block(ann, pest)
    assert set(seated(pest.race(race, "next", 201))) == {pest.id, ben.id}
    pest.remove(race, ann)
    assert (heard_from(ann, pest), heard_from(ben, pest)) == ([], ["next_round"])


def test_a_blocked_player_cannot_open_rounds_in_the_blockers_name(stage):
    host, pest, friend = stage.guests(3)
    race = finished_race(host, pest, friend, format="party")
    block(host, pest)
    pest.race(race, "rematch", "not_host")
    assert friend.race(race, "rematch", 201)["host_id"] == host.id


def test_an_organiser_who_is_banned_during_a_round_hands_over(stage):
    host, ann = stage.guests(2)
    race = running_race(host, ann, format="event", seated=False)
    stage.operate("ban", host.id)
    assert ann.race(race)["host_id"] == ann.id


def test_removing_a_stranger_sends_them_nothing(stage):
    pest, stranger = stage.guests(2)
    pest.remove(pest.post("/races", 201), stranger)
    assert stranger.events() == []


@pytest.mark.parametrize("how", ["block", "ban", "delete"])
def test_an_invitation_goes_with_its_senders_reach(stage, how):
    pest, host, ann = stage.guests(3)
    ann.patch("/me", invites="anyone")
    race = pest.race(host.post("/races", 201), "join")
    pest.race(race, "invite", player_id=ann.id)
    assert len(ann.get("/me/invitations")["items"]) == 1
    {
        "block": lambda: block(ann, pest),
        "ban": lambda: stage.operate("ban", pest.id),
        "delete": lambda: pest.delete("/me"),
    }[how]()
    assert ann.get("/me/invitations")["items"] == []


@pytest.mark.parametrize("blocker_is_first", [True, False])
def test_blocked_players_do_not_meet_in_a_quick_rematch(stage, blocker_is_first):
    first, second = stage.guests(2)
    for player in (first, second):
        race = player.post("/races/quick", 201)
    stage.wait(7)
    stage.wait(3)
    play_out(race, first, second)
    block(*((first, second) if blocker_is_first else (second, first)))
    rematch = first.race(race, "rematch", 201)
    second.race(race, "rematch", "race_locked")
    second.race(rematch, "join", "race_locked")


@pytest.mark.parametrize("how", ["ban", "delete"])
def test_a_title_goes_with_its_author_in_every_round(stage, how):
    author, ann = stage.guests(2)
    first = finished_race(author, ann, format="party", title="Rude", listed=True)
    author.change(first, host_id=ann.id)
    second = ann.race(first, "rematch", 201)
    stage.operate("ban", author.id) if how == "ban" else author.delete("/me")
    listed = ann.get("/races")["items"][0]
    shown = [ann.race(first), ann.race(second), ann.series(first), listed]
    ann.race(second, "close")
    shown.append(ann.race(first, "rematch", 201))
    assert [each["title"] for each in shown] == [None] * 5
    if how == "ban":
        stage.operate("unban", author.id)
        assert ann.race(first)["title"] == "Rude"
    else:
        stored = "SELECT rooms::text FROM rooms UNION ALL SELECT races::text FROM races"
        assert not any("Rude" in row[0] for row in stage.sql(stored))


@pytest.mark.parametrize(
    ("opens", "held", "status"),
    [(False, "rooms", 401), (False, "entries", 200), (True, "entries", 401)],
)
def test_a_seat_that_is_taken_during_a_deletion_does_not_stay(stage, opens, held, status):
    """The request waits before it has looked at the player, or after."""
    host, leaver = stage.guests(2)
    race = host.post("/races", 201)
    path = "/races" if opens else f"/races/{race['code']}/join"
    waiting = """
        SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'
    """

    async def overlap(pool):
        holder = await asyncpg.connect(stage.database_url)
        async with holder.transaction():
            await holder.execute(f"LOCK {held} IN EXCLUSIVE MODE")
            join = pool.submit(leaver.request, "POST", path)
            await asyncio.to_thread(wait_until, lambda: stage.sql(waiting))
            deletion = pool.submit(leaver.delete, "/me")
            await asyncio.to_thread(
                wait_until, lambda: len(stage.sql(waiting)) > 1 or deletion.done()
            )
        await holder.close()
        return join, deletion

    with ThreadPoolExecutor(2) as pool:
        join, deletion = asyncio.run(overlap(pool))
        deletion.result()
        assert join.result().status_code == status
    assert [row["player_id"] for row in stage.sql("SELECT player_id FROM entries")] == [host.id]


def test_strangers_from_a_listed_lobby_never_become_friends(stage):
    host, stranger = stage.guests(2)
    race = stranger.race(host.post("/races", 201, format="party", listed=True), "join")
    host.race(host.change(race, listed=False), "start")
    for _ in range(2):
        stage.wait(3)
        play_out(race, host, stranger)
        race = host.race(race, "next", 201)
    assert host.get("/me/friends")["items"] == []


@pytest.mark.parametrize("through", ["export", "refusal"])
def test_a_racer_who_reads_their_cards_in_any_way_is_not_absent(stage, through):
    host, peeker = stage.guests(2)
    race = running_race(host, peeker, time_limit_s=40)
    host.clear_some(host.race_game(race))
    if through == "export":
        peeker.get("/me/export")
    else:
        [[game_id]] = stage.sql("SELECT id FROM games WHERE player_id = $1", peeker.id)
        peeker.move({"id": game_id, "version": 7}, "draw", "stale_version")
    stage.wait(40)
    last = host.race(race)["players"][1]
    assert (last["unrated_reason"], last["rating_change"] is None) == (None, False)
