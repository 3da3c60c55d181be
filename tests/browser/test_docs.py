"""The /docs page. `visit` fails a test that logs an error or calls another origin."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.site import BUILD
from tests.browser.visitor import DESK, PHONE
from tests.contract.documents import OPENAPI
from tests.support.serve import Serve
from tests.support.stores import shared_redis_url

pytestmark = pytest.mark.marathon


@pytest.fixture(scope="module")
def sub_path_origin(site):
    stores = {"database_url": site.database_url, "redis_url": shared_redis_url()}
    public_url = "https://example.org/pyramid"
    with Serve(**stores, public_url=public_url, deal_stock=0, rate_limits="off") as service:
        yield f"{service.url}/pyramid"


@pytest.fixture
def open_docs(visit):
    def open_docs(anchor, screen=DESK, **options):
        visitor = visit(**screen, **options).tolerate("^@scalar/api-reference@")
        return visitor.open(f"/docs#{anchor}").page

    return open_docs


def send(page, route):
    """Tries a route as its example has it, and returns the response."""
    page.get_by_role("button", name=f"Test Request ({route})").click()
    # The page also fetches its other document from there, in its own time.
    with page.expect_response(re.compile(r"/api/v1/(?!\w+\.json)")) as sent:
        page.get_by_role("button", name=re.compile(r"^Send \w+ request")).click()
    return sent.value


@pytest.mark.parametrize("screen", [DESK, PHONE], ids=["desk", "phone"])
def test_an_error_link_lands_on_its_explanation(open_docs, screen):
    errors = OPENAPI["components"]["examples"]
    page = open_docs("illegal_move", screen)
    expect(page.get_by_role("heading", name="Illegal move")).to_be_in_viewport()
    explanation = errors["illegal_move"]["value"]["detail"]
    expect(page.get_by_role("blockquote").filter(has_text=explanation)).to_be_in_viewport()
    for code in errors:
        expect(
            page.locator(f"[id='rest/description/{code.replace('_', '-')}']").first
        ).to_be_attached()

    page.evaluate("location.hash = 'method_not_allowed'")
    expect(page.get_by_role("heading", name="Method not allowed")).to_be_in_viewport()


def test_a_reader_makes_a_player_and_deals_a_game_under_a_sub_path(open_docs, sub_path_origin):
    page = open_docs("rest/tag/players/POST/api/v1/players", origin=sub_path_origin)
    created = send(page, "post /api/v1/players")
    assert created.url == f"{sub_path_origin}/api/v1/players"
    token = created.json()["token"]
    expect(page.get_by_role("dialog")).to_contain_text(token)
    page.get_by_role("button", name="Close Client").click()

    page.evaluate("location.hash = 'rest/tag/games/POST/api/v1/games'")
    page.get_by_role("button", name="Test Request (post /api/v1/games)").click()
    page.get_by_role("button", name="Authentication Required").click()
    page.get_by_role("dialog").get_by_role("textbox", name="Bearer Token").fill(token)
    page.get_by_role("button", name="Close Client").click()
    assert send(page, "post /api/v1/games").json()["seed"] == "pizza-night"


def test_a_route_with_an_optional_token_and_filters_works_as_it_is_shown(open_docs):
    page = open_docs("rest/tag/leaderboards/GET/api/v1/leaderboards/{passes}")
    response = send(page, "get /api/v1/leaderboards/{passes}")
    assert response.url.endswith("/api/v1/leaderboards/3")
    assert response.json()["board"] == "fastest"


def test_the_sockets_messages_fields_and_close_codes_are_shown(open_docs):
    page = open_docs("rest")
    page.get_by_role("link", name="WebSocket", exact=True).click()
    expect(page.get_by_role("listitem").filter(has_text="1012: The worker")).to_be_visible()

    page.evaluate("location.hash = 'websocket/channel/socket/operation/move/message/move'")
    expect(page.get_by_text("that the move was made on").first).to_be_in_viewport()


def test_the_game_neither_loads_nor_precaches_scalar():
    assert (BUILD / "scalar.js").exists()
    for file in ("index.html", "sw.js"):
        assert "scalar" not in (BUILD / file).read_text()
