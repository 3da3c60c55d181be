"""`connect`: an app gets a player's token by the device flow."""

import asyncio
import threading
from datetime import timedelta

import httpx
import pytest

from pyramid_client import (
    AsyncClient,
    Client,
    ForbiddenError,
    InvalidRequestError,
    NotApprovedError,
    UnavailableError,
)
from tests.sdk.blocking import both_clients


@pytest.fixture
def browser(stage):
    """The player's own client. Always the sync one, since callbacks use it."""
    with Client(stage.url, stage.guest().token, verify=False) as client:
        yield client


@both_clients
def test_an_app_under_a_sub_path_acts_for_whoever_approves_it(connect, browser, stage):
    worker = stage.add_worker(public_url="https://example.org/pyramid")
    app = connect(f"{worker.url}/pyramid/", token=None)

    def approve(code):
        assert (
            code.verification_uri_complete
            == f"https://example.org/pyramid/connect/{code.user_code}"
        )
        assert not hasattr(code, "device_code")
        request = browser.app_requests.get(code.user_code)
        assert (request.client_id, request.scope) == ("Zoë's bot & co", "read")
        browser.app_requests.approve(code.user_code)

    assert app.connect("Zoë's bot & co", approve) == browser.me.get()
    with pytest.raises(ForbiddenError):
        app.races.create()


@both_clients
def test_polls_keep_to_the_interval_slow_down_and_outlast_an_outage(connect, stage, relay, pauses):
    player, codes = stage.guest(), []
    steps = [
        lambda: None,
        lambda: stage.clock.jump(timedelta(seconds=-4)),  # To the service, this poll is early.
        lambda: setattr(relay, "lose_requests", 1),
        lambda: None,
        lambda: player.post(f"/app-requests/{codes[0].user_code}/approve"),
    ]

    def before_request(request):
        if request.url.path == "/oauth/token":
            steps.pop(0)()
        return request

    app = connect(relay.url, token=None, auth=before_request)
    assert app.connect("Bot", codes.append, scope="play").id == player.id
    assert pauses == [5, 10, 20, 10]
    assert app.races.create().host_id == player.id


@both_clients
def test_a_denial_or_an_expiry_leaves_the_clients_token_alone(connect, browser, stage, pauses):
    app = connect()
    token = app.token
    with pytest.raises(NotApprovedError, match="access_denied"):
        app.connect("Bot", lambda code: browser.app_requests.deny(code.user_code))
    with pytest.raises(NotApprovedError, match="expired_token"):
        app.connect("Bot", lambda code: stage.clock.jump(timedelta(seconds=code.expires_in - 7)))
    assert (app.token, pauses) == (token, [5, 5])
    with pytest.raises(InvalidRequestError, match="invalid_scope"):
        app.connect("Bot", pytest.fail, scope="manage")


def test_an_outage_that_would_outlast_the_code_ends_the_wait(connect):
    def serve(request):
        if request.url.path == "/oauth/token":
            return httpx.Response(503, headers={"Retry-After": "601"})
        texts = "device_code", "user_code", "verification_uri", "verification_uri_complete"
        return httpx.Response(
            200, json=dict.fromkeys(texts, "") | {"expires_in": 600, "interval": 5}
        )

    with pytest.raises(UnavailableError):
        connect(token=None, transport=httpx.MockTransport(serve)).connect("Bot", lambda _: None)


def test_another_thread_cancels_the_wait(connect):
    cancel = threading.Event()
    with pytest.raises(NotApprovedError, match="cancelled"):
        connect().connect("Bot", lambda _: threading.Timer(0.1, cancel.set).start(), cancel=cancel)


def test_an_async_callback_is_awaited_and_the_task_can_be_cancelled(stage):
    async def wait_and_cancel():
        codes = asyncio.Queue()
        async with AsyncClient(stage.url, verify=False) as app:
            waiting = asyncio.create_task(app.connect("Bot", codes.put))
            await asyncio.wait_for(codes.get(), 30)
            waiting.cancel()
            with pytest.raises(asyncio.CancelledError):
                await waiting

    asyncio.run(wait_and_cancel())
