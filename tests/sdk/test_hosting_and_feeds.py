"""The host's tools, series, tables and feeds."""

import datetime as dt

import pytest

from pyramid_client import ConflictError, ForbiddenError, SocketClosedError
from tests.hosting.proxy import free_port
from tests.sdk.blocking import both_clients
from tests.support.guest import finished_race, play_out, running_race
from tests.support.relay import relay_to
from tests.support.serve import wait_until
from tests.support.stage import staged


def test_a_host_runs_an_event_to_its_final_score(client, stage):
    ann, ben, troll = stage.guests(3)
    when = stage.clock().replace(microsecond=0) + dt.timedelta(hours=1)
    race = client.races.create(format="event", seated=False, listed=True, scheduled_for=when)
    assert (race.me, race.countdown_at) == (None, when)
    assert race.code in [one.code for one in client.listed_races.all()]
    for guest in (ann, ben, troll):
        guest.race({"code": race.code}, "join")
    client.races.remove_player(race, troll.id)
    troll.race({"code": race.code}, "join", "barred")
    (barred,) = client.races.bars(race).items
    assert (barred.id, barred.name) == (troll.id, "Guest 3")
    client.races.lift_bar(race, barred)
    changed = client.races.update(race, title="Quiz", locked=True, scheduled_for="", last_call_s=9)
    assert (race.last_call_s, changed.last_call_s) == (0, 9)
    assert (changed.title, changed.locked, changed.countdown_at) == ("Quiz", True, None)

    client.races.start(race)
    stage.wait(3)
    play_out({"code": race.code}, ann, ben)
    second = client.races.next(race)
    stage.wait(3)
    play_out({"code": second.code}, ann, ben)
    series = client.series.close(client.series.get(second))
    assert (series.finished, series.race_codes) == (True, [race.code, second.code])
    assert [(one.player.id, one.by_round) for one in series.standings] == [
        (ann.id, [2, 2]),
        (ben.id, [1, 1]),
    ]


def test_a_watched_race_keeps_its_idle_countdown_up_to_date(client, stage):
    done, slow = stage.guests(2)
    race = running_race(done, slow)
    done.resign(done.race_game(race))
    with client.socket() as socket, slow.socket() as connected:
        connected.ask("watch", race_code=race["code"])
        first = socket.watch_race(race["code"])
        stage.wait(20)
        slow.move(slow.race_game(race), "draw")
        renewed = next(one for one in socket if any(racer.moves for racer in one.players))
        done.race(race, "ready")
        later = next(one for one in socket if any(racer.ready for racer in one.players))
    assert round((renewed.idle_ends_at - first.idle_ends_at).total_seconds()) == 20
    assert later.idle_ends_at == renewed.idle_ends_at


def test_a_hand_over_whose_answer_is_lost_still_succeeds(connect, relay, stage):
    client, heir = connect(relay.url), stage.guest()
    race = client.races.create(format="party")
    heir.race({"code": race.code}, "join")
    relay.lose_answers = 1
    assert client.races.update(race, host_id=heir.id).host_id == heir.id
    with pytest.raises(ForbiddenError):
        client.races.update(race, host_id=heir.id)


@both_clients
def test_open_tables_are_read_and_watched(client, stage):
    racer = stage.guest()
    race = racer.race(racer.post("/races", 201, open_tables=True), "start")
    with client.socket() as socket:
        assert socket.watch_tables(race["code"]).items[0].pyramid == [None] * 28
        stage.wait(3)
        game = racer.move(racer.race_game(race), "draw")
        watched = socket.watch_tables(race["code"], until=lambda tables: tables.items[0].waste)
        socket.unwatch_tables(race["code"])
    assert watched.items == client.races.tables(race["code"]).items
    assert watched.items[0].waste == game["waste"]


@both_clients
def test_friends_invite_decline_and_block(connect, stage):
    ann, ben = stage.guests(2)
    finished_race(ann, ben)
    host, guest = connect(token=ann.token), connect(token=ben.token)
    (friend,) = host.friends.all()
    race = host.races.invite(host.races.create(), friend.player)
    with guest.feed() as feed:
        assert (feed.receive().by, guest.me.get()) == (host.me.get(), friend.player)
    guest.races.decline(race)
    assert [event.type for event in host.events.all()][-1] == "declined"
    guest.blocks.create(ann.id)
    assert [player.id for player in guest.blocks.all()] == [ann.id]
    with pytest.raises(ForbiddenError):
        host.races.invite(race, ben.id)
    guest.blocks.delete(ann.id)
    host.races.update(race, locked=True)
    with pytest.raises(ConflictError):
        guest.races.join(race)


@both_clients
def test_a_feed_that_was_never_opened_says_so(client):
    with pytest.raises(SocketClosedError, match="`with`"):
        list(client.feed())


@pytest.fixture(scope="module", params=["with Redis", "without"])
def two_workers(request):
    nowhere = {"redis_url": f"redis://127.0.0.1:{free_port()}"}
    with staged(**(nowhere if request.param == "without" else {})) as stage:
        stage.add_worker()
        yield stage


@both_clients
def test_a_feed_has_no_gap_and_no_repeat_when_it_is_cut_or_opened_again(connect, two_workers):
    host, heard, caused = two_workers.guest(), [], []
    ports = [int(worker.url.rpartition(":")[2]) for worker in two_workers.workers]

    def cause(count):
        for _ in range(count):
            acting = host.on(two_workers.workers[len(caused) % 2])
            caused.append(acting.race(acting.post("/races", 201, seed="1"), "close")["code"])

    def hear(feed, count):
        two_workers.wait()
        heard.extend(feed.receive(timeout_s=30).race_code for _ in range(count))

    with relay_to(two_workers.url) as relay:
        client = connect(relay.url, token=host.token)
        with client.feed() as feed:
            cause(3)
            hear(feed, 2)
            relay.go_offline()
            wait_until(lambda: not feed.connected)
            cause(3)
            relay.target_port = ports[1]
            relay.go_online()
            hear(feed, 3)
        cause(2)
        with client.feed(after=feed.after) as feed:
            hear(feed, 3)
            with pytest.raises(TimeoutError):
                feed.receive(timeout_s=0)
    assert heard == caused
