"""Limits by address and by player, and that a refusal for one asks Postgres nothing."""

import json
import time
from contextlib import ExitStack, closing
from datetime import timedelta

import pytest
from websockets.exceptions import ConnectionClosed

from pyramid_solitaire.api import limits
from pyramid_solitaire.api.socket import connection
from tests.support.guest import Guest
from tests.support.raw_socket import RawSocket, frame
from tests.support.serve import wait_until
from tests.support.stage import WHOLE_POOL, open_sockets, staged


@pytest.fixture(scope="module")
def shared():
    with staged(rate_limits=True, **WHOLE_POOL) as stage:
        yield stage


@pytest.fixture
def stage(shared, monkeypatch):
    monkeypatch.setattr(connection, "RATE_LIMITED_PAUSE_S", 0)
    shared.clock.jump(timedelta(hours=1))  # Refills every rate limit.
    before = open_sockets()
    yield shared
    wait_until(lambda: open_sockets() == before)


@pytest.fixture
def lower(monkeypatch):
    def lower(name, to):
        limit = getattr(limits, name)
        field = "max_open" if isinstance(limit, limits.Cap) else "uses"
        monkeypatch.setattr(limits, name, limit._replace(**{field: to}))

    return lower


@pytest.fixture
def looked_up(stage, monkeypatch):
    """Every token that Postgres is asked about."""
    asked, tokens = [], stage.workers[0].services.tokens
    identify = tokens.identify
    monkeypatch.setattr(tokens, "identify", lambda token: asked.append(token) or identify(token))
    return asked


def use_up(stage, limit, key="127.0.0.1"):
    """For a limit that is counted in Redis."""
    worker = stage.workers[0]
    worker.run(worker.services.limiter.check(limit._replace(uses=1), key))


def holder_of(stage, token):
    return Guest(stage, stage.workers[0], token)


def rate_limit_detail(socket, reply):
    with pytest.raises(ConnectionClosed) as closed:
        socket.receive()
    assert closed.value.rcvd.code == 1013
    assert reply["error"]["code"] == "rate_limited"
    assert reply["error"]["retry_after_s"] > 0
    return reply["error"]["detail"]


def outcomes(socket, kind, times, **fields):
    replies = [socket.ask(kind, **fields) for _ in range(times)]
    return [reply["error"]["code"] if "error" in reply else reply["type"] for reply in replies]


def test_a_player_over_a_limit_is_refused_before_their_token_is_looked_up(stage, guest, looked_up):
    game = guest.deal(seed="1")
    use_up(stage, limits.REQUESTS.by_player, guest.id)
    for _ in range(limits.MOVES.uses):
        stage.workers[0].services.limiter.check_local(limits.MOVES, guest.id)
    looked_up.clear()
    guest.get("/me", "rate_limited")
    guest.get("/leaderboards/3", "rate_limited")
    guest.move(game, "draw", "rate_limited")
    assert looked_up == []


def test_a_token_that_is_remembered_is_still_refused_once_it_is_revoked(stage, guest):
    guest.get("/me")
    stage.sql("DELETE FROM tokens WHERE player_id = $1", guest.id)
    guest.get("/me", "unauthorized")


def test_a_bad_token_that_keeps_coming_is_refused_first_and_locks_nobody_out(stage, looked_up):
    careless, newcomer = holder_of(stage, "pyr_revoked"), stage.guest()
    careless.get("/me", "unauthorized")
    use_up(stage, limits.REQUESTS.by_address)
    looked_up.clear()
    careless.get("/me", "rate_limited")
    with careless.socket(hello=False) as socket:
        rate_limit_detail(socket, socket.ask("hello", token=careless.token))
    assert looked_up == []
    newcomer.get("/me")


def test_made_up_tokens_are_refused_first_and_known_players_play_on(stage, guest, lower, looked_up):
    guest.get("/me")
    stage.clock.jump(timedelta(minutes=1))
    lower("UNSEEN_TOKENS", 2)
    for number, answer in enumerate(["unauthorized"] * 2 + ["rate_limited"] * 2):
        holder_of(stage, f"pyr_{number}").get("/me", answer)
    with stage.nobody.socket(hello=False) as socket:
        assert "unseen tokens" in rate_limit_detail(socket, socket.ask("hello", token="pyr_4"))
    assert looked_up == [guest.token, "pyr_0", "pyr_1"]
    guest.get("/me")


def test_a_player_has_only_so_many_sockets_at_once(stage, guest, looked_up):
    with ExitStack() as stack:
        first, *_ = [stack.enter_context(guest.socket()) for _ in range(64)]
        looked_up.clear()
        with guest.socket(hello=False) as socket:
            detail = rate_limit_detail(socket, socket.ask("hello", token=guest.token))
        assert ("64 open sockets of one player" in detail, looked_up) == (True, [])
        stack.enter_context(stage.guest().socket())
        first.connection.close()

        def is_welcome():
            with guest.socket(hello=False) as socket:
                return socket.ask("hello", token=guest.token)["type"] == "welcome"

        wait_until(is_welcome)


def test_an_address_has_only_so_many_sockets_at_once(stage, guest, lower):
    lower("SOCKETS_PER_ADDRESS", 2)
    with guest.socket(), stage.nobody.socket(), stage.nobody.socket(hello=False) as third:
        assert "2 open sockets from one address" in rate_limit_detail(third, third.receive())


@pytest.mark.parametrize(("limit", "kind"), [("WATCHES", "watch"), ("SHARED_MESSAGES", "unwatch")])
def test_spectators_at_one_address_share_a_limit_and_players_another(
    stage, guest, lower, limit, kind
):
    code, granted = guest.post("/races", 201)["code"], "race" if kind == "watch" else "ok"
    lower(limit, 4)
    for crowd in ([stage.nobody] * 2, stage.guests(2)):
        with crowd[0].socket() as one, crowd[1].socket() as other:
            assert outcomes(one, kind, 3, race_code=code) == [granted] * 3
            assert outcomes(other, kind, 2, race_code=code) == [granted, "rate_limited"]


@pytest.mark.parametrize("cap", ["WATCHES_PER_PLAYER", "WATCHES_PER_ADDRESS"])
def test_open_watches_are_counted_over_sockets_and_given_back(stage, guest, lower, cap):
    game = guest.deal(seed="1")["id"]
    lower(cap, 1)
    with guest.socket() as one, guest.socket() as other:
        assert outcomes(one, "watch", 1, game_id="none") == ["not_found"]
        assert outcomes(one, "watch", 2, game_id=game) == ["game", "game"]
        assert outcomes(other, "watch", 1, game_id=game) == ["rate_limited"]
        one.ask("unwatch", game_id=game)
        assert outcomes(other, "watch", 1, game_id=game) == ["game"]


def test_a_socket_is_not_read_for_a_while_after_a_rate_limited_message(stage, lower, monkeypatch):
    monkeypatch.setattr(connection, "RATE_LIMITED_PAUSE_S", 0.25)
    lower("MESSAGES", 2)
    with stage.nobody.socket() as flood:
        began = time.monotonic()
        assert outcomes(flood, "ping", 3) == ["pong", "rate_limited", "rate_limited"]
        assert time.monotonic() - began > 0.24


def test_a_hundred_people_on_one_wifi_with_two_tabs_each_meet_no_limit(stage, guest):
    code = guest.post("/races", 201)["code"]
    with ExitStack() as stack:
        url, tabs = f"{stage.url}/api/v1/ws", []
        for one in stage.guests(100) * 2:
            tabs.append(stack.enter_context(closing(RawSocket(url))))
            hello, watch = (
                {"type": "hello", "token": one.token},
                {"type": "watch", "race_code": code},
            )
            for message in (hello, {"type": "ping"}, watch, watch):
                tabs[-1].write(frame(json.dumps(message).encode()))
        for tab in tabs:
            replies = [json.loads(tab.read().data)["type"] for _ in range(4)]
            assert replies == ["welcome", "pong", "race", "race"]


def test_with_limits_off_an_address_and_a_player_open_any_number(stage, guest, lower):
    for name in (
        "SOCKETS_PER_ADDRESS",
        "SOCKETS_PER_PLAYER",
        "WATCHES_PER_ADDRESS",
        "UNSEEN_TOKENS",
    ):
        lower(name, 1)
    game, free = guest.deal(seed="1"), guest.on(stage.add_worker(rate_limits=False))
    with free.socket() as one, free.socket() as other:
        for socket in (one, other):
            assert outcomes(socket, "watch", 1, game_id=game["id"]) == ["game"]
