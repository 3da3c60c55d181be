"""Invitations, and the friends, bots and blocks that they go by."""

from tests.support.guest import finished_race
from tests.support.serve import wait_until


def invite(inviter, race, guest, expect=200):
    return inviter.race(race, "invite", expect, player_id=guest.id)


def invited_to(player):
    return [event["race_code"] for event in player.get("/me/invitations")["items"]]


def friends_of(player, **query):
    items = player.get("/me/friends", **query)["items"]
    return [(friend["player"]["id"], friend["online"]) for friend in items]


def test_by_default_only_those_who_raced_you_in_private_can_invite_you(stage):
    host, friend, met_in_public, stranger = stage.guests(4)
    finished_race(host, friend)
    finished_race(host, met_in_public, listed=True)
    race = host.post("/races", 201)
    invite(friend, race, host, "forbidden")
    for other in (met_in_public, stranger):
        invite(host, race, other, "forbidden")
    assert stranger.get("/me")["invites"] == "friends"
    assert stranger.patch("/me", invites="Anyone")["invites"] == "anyone"
    for other in (friend, stranger):
        invite(host, race, other)
    friend.patch("/me", invites="nobody")
    invite(host, host.post("/races", 201), friend, "forbidden")
    host.race(race, "invite", "not_found", player_id="nobody")
    assert "invites" not in stranger.events()[0]["by"]


def test_an_invitation_is_sent_once_and_ends_with_an_answer_or_with_the_lobby(stage):
    host, guest = stage.guests(2)
    guest.patch("/me", invites="anyone")
    joined, declined, started, cancelled, kept = races = [
        host.post("/races", 201) for _ in range(5)
    ]
    for race in races * 2:
        invite(host, race, guest)
    assert len(guest.events()) == 5
    guest.race(guest.race(joined, "join"), "leave")
    guest.race(guest.race(declined, "decline"), "decline")
    assert [(event["type"], event["by"]["id"]) for event in host.events()] == [
        ("declined", guest.id)
    ]
    host.race(started, "start")
    host.race(cancelled, "close")
    invite(host, started, guest, "race_started")
    assert invited_to(guest) == [kept["code"]]
    with guest.socket() as socket:
        assert socket.ask("watch", events=True)["type"] == "ok"
        assert socket.pushed("event") == guest.events()[-1]
        invite(host, declined, guest)
        assert socket.pushed("event")["race_code"] == declined["code"]
    worker = stage.workers[0]
    worker.run(worker.services.invitations.sweep())
    assert len(stage.sql("SELECT FROM invitations")) == len(invited_to(guest)) == 2


def test_nobody_is_invited_to_a_race_that_would_refuse_them(stage):
    host, guest, other = stage.guest(), stage.guest(bot=True), stage.guest()
    guest.patch("/me", invites="anyone")
    invite(host, host.post("/races", 201, locked=True), guest, "race_locked")
    invite(host, host.post("/races", 201, allow_bots=False), guest, "forbidden")
    invite(host, other.race(host.post("/races", 201, max_players=2), "join"), guest, "race_full")
    race = host.post("/races", 201)
    invite(host, race, guest)
    host.remove(race, guest)
    invite(host, race, guest, "barred")
    assert invited_to(guest) == []


def test_a_blocked_player_is_no_friend_and_cannot_invite(stage):
    ann, pest = stage.guests(2)
    finished_race(ann, pest)
    ann.patch("/me", invites="anyone")
    for _ in range(2):
        ann.put(f"/me/blocks/{pest.id}")
    ann.put(f"/me/blocks/{ann.id}", "invalid_request")
    ann.put("/me/blocks/nobody", "not_found")
    invite(pest, pest.post("/races", 201), ann, "forbidden")
    assert friends_of(ann) == friends_of(pest) == []
    assert ann.board(board="rating", players="friends")["total"] == 1
    blocked = ann.get("/me/blocks")["items"]
    assert [one["id"] for one in blocked] == [pest.id]
    assert ann.get("/me/export")["blocks"] == blocked
    ann.delete(f"/me/blocks/{pest.id}")
    ann.delete(f"/me/blocks/{pest.id}", "not_found")
    assert friends_of(ann) == [(pest.id, False)]


def test_friends_show_as_online_from_any_worker_even_after_redis_was_emptied(stage):
    ann, watching, polling, deleted = stage.guests(4)
    for friend in (watching, polling, deleted):
        finished_race(ann, friend)
    deleted.delete("/me")
    other = stage.add_worker()
    with watching.on(other).socket() as socket:
        socket.ask("watch", events=True)
        polling.on(other).events()
        wait_until(lambda: friends_of(ann) == [(polling.id, True), (watching.id, True)])
        stage.empty_redis()
        stage.wait(30)
        assert friends_of(ann, online=True) == [(watching.id, True)]
    wait_until(lambda: friends_of(ann, online=True) == [])
    page = ann.get("/me/friends", limit=1)
    assert friends_of(ann, cursor=page["next"]) == [(watching.id, False)]


def test_bots_are_listed_while_they_watch_and_take_anyones_invitation(stage, guest):
    eager, shy, person = stage.guest("Eager", bot=True), stage.guest(bot=True), stage.guest()
    for one in (eager, person):
        one.patch("/me", invites="anyone")
    for one in (shy, person):
        one.events()

    def listed(viewer=stage.nobody):
        return viewer.get("/bots")["items"]

    with eager.on(stage.add_worker()).socket() as socket:
        assert listed() == []
        socket.ask("watch", events=True)
        wait_until(lambda: listed() == [{"id": eager.id, "name": "Eager", "bot": True}])
        guest.put(f"/me/blocks/{eager.id}")
        assert listed(guest) == []
    wait_until(lambda: listed() == [])
