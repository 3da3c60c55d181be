"""What `HttpProtocol` changes in uvicorn's handling of requests."""

from contextlib import closing
from http.client import HTTPConnection

import pytest

from tests.transport.server import serving


async def echo_body(scope, receive, send):
    events = [await receive()]
    while events[-1]["more_body"]:
        events.append(await receive())
    await send({"type": "http.response.start", "status": 200})
    await send({"type": "http.response.body", "body": b"".join(each["body"] for each in events)})


@pytest.fixture
def client():
    with (
        serving(echo_body) as url,
        closing(HTTPConnection(url.removeprefix("http://"), timeout=30)) as connection,
    ):
        yield connection


@pytest.mark.parametrize("body", [b"whole body", [b"whole ", b"body"]], ids=["sized", "chunked"])
def test_a_request_that_offers_http_2_keeps_its_body_and_its_connection(client, body):
    for _ in range(2):
        client.request("POST", "/", body, {"Connection": "Upgrade", "Upgrade": "h2c"})
        answer = client.getresponse()
        assert (answer.read(), answer.will_close) == (b"whole body", False)
