import pickle

import httpx
import pytest

from pyramid_client import (
    ApiError,
    Client,
    ConflictError,
    ForbiddenError,
    GameOverError,
    IllegalMoveError,
    InvalidRequestError,
    NotFoundError,
    NotStartedError,
    PyramidError,
    StaleVersionError,
    UnauthorizedError,
)


def raised_by(kind, call, *arguments, **keywords):
    with pytest.raises(kind) as raised:
        call(*arguments, **keywords)
    assert type(raised.value) is kind
    return raised.value


def test_each_status_has_its_class(client, connect):
    assert raised_by(InvalidRequestError, client.games.create, passes=2).field == "passes"
    assert raised_by(UnauthorizedError, connect(token=None).me.get).status == 401
    assert raised_by(NotFoundError, client.races.join, "NOSUCH").code == "not_found"
    ranked = client.games.create("ranked")
    assert raised_by(ForbiddenError, client.games.hint, ranked).code == "not_allowed"
    race = client.races.create()
    assert raised_by(ConflictError, client.races.rematch, race).code == "race_not_over"
    assert raised_by(ApiError, client.games.create, seed="x" * 20_000).code == "too_large"


def test_an_illegal_move_names_its_rule_and_survives_a_process_pool(client):
    game = client.games.create(seed="pizza night")
    error = raised_by(IllegalMoveError, client.games.move, game, "6D+7S")
    assert (error.reason, error.detail) == ("covered", "7S is still covered by TS and 3S")
    assert str(error) == "7S is still covered by TS and 3S (illegal_move)"
    assert pickle.loads(pickle.dumps(error)).problem == error.problem


def test_a_move_on_the_wrong_game_raises_with_the_game_as_it_is(client):
    dealt = client.games.create(seed="pizza night")
    moved = client.games.move(dealt, "draw")
    assert raised_by(StaleVersionError, client.games.move, dealt, "3S+TH").game == moved
    ended = client.games.resign(moved)
    assert raised_by(GameOverError, client.games.move, ended, "draw").game == ended
    waiting = client.games.get(client.races.start(client.races.create()).my_game_id)
    assert raised_by(NotStartedError, client.games.move, waiting, "draw").game.status == "waiting"


@pytest.mark.parametrize("token", ["pyr_“curly”", "two\nlines"])
def test_a_mangled_token_is_unauthorized(connect, token):
    assert raised_by(UnauthorizedError, connect(token=token).me.get).code == "unauthorized"


def test_the_url_may_end_in_a_slash_or_the_base_path(connect, stage):
    for ending in ("/", "/api/v1", "/api/v1/"):
        assert connect(stage.url + ending).url == stage.url


@pytest.mark.parametrize("url", ["127.0.0.1:8000", "http://", "http://127.0.0.1:port"])
def test_an_invalid_url_is_refused_at_once(url):
    with pytest.raises(ValueError, match="is not a service's URL"):
        Client(url)


@pytest.mark.parametrize(
    ("status", "complaint"),
    [(200, "/api/v1/me did not return this API's JSON"), (308, "Permanent Redirect to /moved")],
)
def test_a_page_of_another_site_gives_a_clear_error(connect, status, complaint):
    page = httpx.Response(status, headers={"Location": "/moved"}, html="<h1>Welcome</h1>")
    with pytest.raises(PyramidError, match=complaint):
        connect(transport=httpx.MockTransport(lambda _: page)).me.get()
