from concurrent.futures import ThreadPoolExecutor

import pytest

from pyramid_client import (
    IllegalMoveError,
    NotFoundError,
    Race,
    Retries,
    SocketClosedError,
    StaleVersionError,
    UnauthorizedError,
    UnreachableError,
)
from tests.sdk.blocking import both_clients
from tests.support.serve import wait_until

pytestmark = both_clients

# Without pings, the next thing that the relay loses is the test's own message.
QUIET = {"ping_interval": None}


def test_a_racer_hears_the_deal_plays_and_hears_the_finish(client, stage):
    race = client.races.create(seed="pizza night")
    with client.socket() as socket:
        assert socket.player == client.me.get()
        assert socket.watch_race(race.code.lower()).status == "lobby"
        client.races.start(race)
        race = socket.watch_race(race, until=lambda race: race.my_game_id)
        assert socket.watch_game(race.my_game_id).pyramid == [None] * 28
        stage.wait(3)
        game = socket.watch_game(race.my_game_id, until=lambda game: game.status == "playing")
        with pytest.raises(IllegalMoveError):
            socket.move(game, "6D+7S")
        while not game.over:
            game = socket.move(game, game.legal_moves[0])
        race = next(news for news in socket if isinstance(news, Race) and news.over)
    assert (game.status, race.me.rank, race.me.moves) == ("won", 1, game.moves)


def test_a_watched_race_equals_the_fetched_one_as_racers_join_leave_and_overtake(client, stage):
    ann, ben = stage.guests(2)
    race = client.races.create(seed="pizza night")
    by_code = {"code": race.code}

    def assert_caught_up(socket):
        def equals_the_fetched_race():
            watched, fetched = socket.receive(30), client.races.get(race)
            return (watched.players, watched.me) == (fetched.players, fetched.me)

        wait_until(equals_the_fetched_race)

    with client.socket() as socket:
        socket.watch_race(race)
        for guest, action in (ann, "join"), (ben, "join"), (ann, "leave"):
            guest.race(by_code, action)
            assert_caught_up(socket)
        client.races.start(race)
        stage.wait(3)
        ben.move(ben.race_game(by_code), "3S+TH")
        assert_caught_up(socket)
    assert client.races.get(race).players[0].id == ben.id


@pytest.mark.parametrize("loss", ["lose_requests", "lose_answers"])
def test_a_move_cut_off_on_the_way_there_or_back_is_resent_and_counts_once(connect, relay, loss):
    client = connect(relay.url)
    game = client.games.create(seed="pizza night")
    with client.socket(**QUIET) as socket:
        before = relay.connections
        setattr(relay, loss, 1)
        game = socket.move(game, "draw")
        assert (game.version, relay.connections) == (1, before + 1)
        assert socket.move(game, "draw").stock == 22


def test_after_an_outage_it_watches_again_and_catches_up(client, connect, relay):
    game, race, dropped = client.games.create(), client.races.create(), client.games.create()
    with connect(relay.url, token=client.token).socket() as socket:
        socket.watch_game(game)
        socket.watch_race(race)
        socket.watch_game(dropped)
        socket.unwatch_game(dropped)
        relay.down = True
        relay.cut()
        wait_until(lambda: relay.connections > 3)
        assert not socket.connected
        client.games.move(dropped, "draw")
        game = client.games.move(game, "draw")
        relay.down = False
        heard = []
        while game not in heard:
            heard.append(socket.receive(30))
        wait_until(lambda: socket.connected)
        client.races.ready(race)
        while not (isinstance(heard[-1], Race) and heard[-1].me.ready):
            heard.append(socket.receive(30))
    assert dropped.id not in [news.id for news in heard if not isinstance(news, Race)]


def test_a_game_goes_on_when_its_worker_restarts(connect, relay, stage):
    leaving = stage.add_worker()
    staying_port, relay.target_port = relay.target_port, int(leaving.url.rpartition(":")[2])
    client = connect(relay.url)
    with client.socket() as socket:
        game = socket.move(socket.watch_game(client.games.create()), "draw")
        relay.target_port = staying_port
        stage.workers.remove(leaving)
        leaving.stop()
        assert socket.move(game, "draw").version == 2


def test_after_a_stale_move_the_next_one_is_played(client):
    dealt = client.games.create(seed="pizza night")
    client.games.move(dealt, "draw")
    with client.socket() as socket:
        with pytest.raises(StaleVersionError) as raised:
            socket.move(dealt, "3S+TH")
        assert socket.move(raised.value.game, "3S+TH").cleared == 2


def test_a_reader_who_falls_behind_gets_only_the_newest(client):
    with client.socket() as socket:
        game = socket.watch_game(client.games.create())
        for _ in range(3):
            game = socket.move(game, "draw")
        assert socket.receive(0) == game
        with pytest.raises(TimeoutError):
            socket.receive(0)


def test_a_wait_that_times_out_leaves_the_watch(client):
    race = client.races.create()
    with client.socket() as socket:
        with pytest.raises(TimeoutError):
            socket.watch_race(race, until=lambda race: race.over, timeout_s=0.01)
        client.races.close(race)
        assert next(news for news in socket if news.over).code == race.code


def test_a_call_gives_up_when_no_reply_comes(connect, relay):
    with connect(relay.url).socket(timeout_s=0.05, close_timeout=0) as socket:
        relay.swallows = "answers"
        with pytest.raises(UnreachableError, match="No reply"):
            socket.ping()


def test_without_a_token_it_watches_races_only(client, connect):
    with connect(token=None).socket() as socket:
        assert (socket.player, socket.watch_race(client.races.create()).me) == (None, None)
        with pytest.raises(UnauthorizedError):
            socket.watch_game(client.games.create())
        with pytest.raises(NotFoundError):
            socket.watch_race("NOSUCH")


def test_a_bad_token_never_opens_and_a_revoked_one_ends_it(client, connect):
    with pytest.raises(UnauthorizedError), connect(token="nonsense").socket():
        pass
    spare = client.tokens.create()
    with connect(token=f"{spare.token}\n").socket() as socket:
        client.tokens.delete(spare)
        with pytest.raises(UnauthorizedError):
            socket.receive(30)


def test_a_first_connection_that_never_comes_is_not_tried_for_ever(connect, relay):
    relay.down = True
    client = connect(relay.url, retries=Retries(times=2, first_wait_s=0.01))
    with pytest.raises(UnreachableError, match="502"), client.socket():
        pass
    assert relay.connections == 3


def test_closing_ends_a_readers_loop_and_refuses_further_calls(client):
    heard = []
    with ThreadPoolExecutor() as threads:
        with client.socket() as socket:
            game = socket.watch_game(client.games.create())
            reader = threads.submit(lambda: [heard.append(news) for news in socket])
            wait_until(lambda: heard)
        reader.result(30)
    assert heard == [game]
    with pytest.raises(SocketClosedError):
        socket.ping()
