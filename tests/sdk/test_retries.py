import httpx
import pytest

from pyramid_client import (
    NotFoundError,
    RateLimitedError,
    Retries,
    UnauthorizedError,
    UnavailableError,
    UnreachableError,
)
from tests.sdk.blocking import both_clients

pytestmark = both_clients


@pytest.mark.parametrize("loss", ["lose_requests", "lose_answers"])
def test_a_move_that_is_lost_on_the_way_there_or_back_counts_once(connect, relay, loss):
    client = connect(relay.url)
    game = client.games.create(seed="pizza night")
    setattr(relay, loss, 2)
    game = client.games.move(game, "draw")
    assert getattr(relay, loss) == 0
    assert (game.version, game.stock) == (1, 23)
    assert client.games.get(game) == game


def test_a_start_whose_answer_is_lost_starts_one_countdown(connect, relay):
    client = connect(relay.url)
    race = client.races.create()
    relay.lose_answers = 1
    race = client.races.start(race)
    assert [game.id for game in client.games.all()] == [race.my_game_id]


def test_a_deletion_whose_answer_is_lost_succeeds_and_a_second_one_does_not(connect, relay):
    client = connect(relay.url)
    spare = client.tokens.create()
    relay.lose_answers = 1
    client.tokens.delete(spare)
    with pytest.raises(NotFoundError):
        client.tokens.delete(spare)
    relay.lose_answers = 1
    client.me.delete()
    with pytest.raises(UnauthorizedError):
        client.me.delete()


def test_a_silent_service_times_out_on_each_try(connect, relay, pauses):
    relay.swallows = "answers"
    with pytest.raises(UnreachableError, match=r"No answer from 127\.0\.0\.1") as raised:
        connect(relay.url, timeout_s=0.05, retries=Retries(times=1)).me.get()
    assert isinstance(raised.value.__cause__, httpx.TimeoutException)
    assert len(pauses) == 1


def test_a_closed_port_is_tried_with_growing_pauses_up_to_five_seconds(connect, closed_url, pauses):
    with pytest.raises(UnreachableError):
        connect(closed_url, retries=Retries()).me.get()
    for pause, ceiling in zip(pauses, [0.25, 0.5, 1, 2, 4, 5], strict=True):
        assert ceiling / 2 <= pause <= ceiling


@pytest.mark.parametrize("times", [0, 2])
def test_a_proxys_error_page_is_retried_as_often_as_asked(connect, relay, times):
    relay.down = True
    with pytest.raises(UnavailableError) as raised:
        connect(relay.url, retries=Retries(times=times, first_wait_s=0.01)).me.get()
    assert (raised.value.code, relay.connections) == ("http_502", times + 1)


def test_a_refusal_is_not_retried(client, pauses):
    with pytest.raises(NotFoundError):
        client.games.get("nosuchgame")
    assert pauses == []


def test_retry_after_is_waited_out_unless_it_is_too_long(connect, limited, pauses):
    hasty = connect(limited.url)
    for _ in range(10):
        hasty.me.export()
    with pytest.raises(RateLimitedError, match="10 exports an hour") as raised:
        hasty.me.export()
    assert (raised.value.retry_after_s, pauses) == (360, [])
    patient = connect(limited.url, token=hasty.token, retries=Retries(longest_wait_s=400))
    assert patient.me.export().player == hasty.me.get()
    assert [int(pause) for pause in pauses] == [360]


def test_the_socket_waits_out_a_rate_limit_too(connect, limited, pauses):
    with connect(limited.url).socket() as live:
        times = [live.ping() for _ in range(201)]
    assert [int(pause) for pause in pauses] == [1]
    assert (times[-1] - times[0]).seconds == 1
