"""A public URL with a path. The web client under one is tested behind nginx, in a browser."""

import re
from contextlib import closing

import httpx
import pytest

from pyramid_client import Client, NotFoundError
from pyramid_solitaire.api.sub_path import sub_path_of
from tests.sdk.terminal import Terminal
from tests.support.stage import staged

# The hardest kind: it is also the start of one of the client's own addresses.
PUBLIC_URL = "https://example.org/game"


@pytest.fixture(scope="module")
def stage():
    with staged(public_url=f"{PUBLIC_URL}/") as stage:
        yield stage


@pytest.fixture(params=["/game", ""], ids=["passed on", "stripped"])
def site(stage, request):
    with httpx.Client(base_url=stage.url + request.param, verify=False) as client:
        yield client


@pytest.mark.parametrize("path", ["/", "/game/abc", "/deal/game", "/deal/a/game/b", "/race"])
def test_each_page_names_files_that_are_there(stage, site, path):
    page = site.get(path).raise_for_status().text
    assert f'"public-url" content="{PUBLIC_URL}"' in page
    files = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert len(files) >= 5
    for file in files:
        assert file.startswith("/game/")
        site.head(file.removeprefix("/game")).raise_for_status()


def test_the_manifest_keeps_an_installed_app_under_the_sub_path(site):
    manifest = site.get("/manifest.webmanifest").json()
    assert (manifest["id"], manifest["start_url"]) == ("/game/", "/game/")
    assert {icon["src"].rpartition("/")[0] for icon in manifest["icons"]} == {"/game"}


def test_a_preview_is_of_the_whole_seed(site):
    assert "<title>Pyramid deal “a-game-b”" in site.get("/deal/a/game/b").text


def test_problems_and_documents_point_under_the_sub_path(site):
    assert site.get("/api/v1/me").json()["type"] == "/game/docs#unauthorized"
    assert site.get("/api/v1/nothing").json()["type"] == "/game/docs#not_found"
    assert site.get("/", headers={"Host": "a b"}).json()["type"] == "/game/docs#invalid_request"
    assert site.get("/api/v1/openapi.json").json()["servers"][0]["url"] == "/game"
    assert site.get("/api/v1/asyncapi.json").json()["servers"]["tls"]["pathname"] == "/game"
    links = re.findall(r'(?:href|src)="([^"]*)"', site.get("/docs").text)
    assert "/game/scalar.js" in links
    assert all(link.startswith("/game/") for link in links)
    assert site.get("/readyz").json()["status"] == "ok"


def test_metrics_have_one_address_for_a_proxy_to_hide(stage):
    assert "pyramid_moves" in httpx.get(f"{stage.url}/metrics").text
    for path in ("/game/metrics", "/game//metrics/"):
        assert "pyramid_moves" not in httpx.get(stage.url + path).text


def test_a_socket_points_its_problems_under_the_sub_path(stage):
    with stage.guest().socket() as socket:
        assert socket.ask("watch", game_id="nothing")["error"]["type"] == "/game/docs#not_found"


def test_the_sdk_and_the_terminal_take_a_url_with_a_sub_path(stage, tmp_path):
    with Client(f"{stage.url}/game/", stage.guest().token) as client, client.socket() as socket:
        assert socket.move(client.games.create(seed="nile"), "draw").version == 1
        with pytest.raises(NotFoundError):
            client.races.get("NOSUCH00")
        race = client.races.create()
    assert race.url == f"{PUBLIC_URL}/race/{race.code}"
    with closing(Terminal([f"{stage.url}/game/race/{race.code}"], tmp_path)) as terminal:
        terminal.shows("r ready", race.url)


@pytest.mark.parametrize(
    ("url", "sub_path"),
    [
        (None, ""),
        ("https://example.org/", ""),
        ("https://example.org/@ann/a.b//", "/@ann/a.b"),
        ("https://example.org/pirámide", "/pir%C3%A1mide"),
        ("https://example.org/pir%c3%a1mide", "/pir%C3%A1mide"),
    ],
)
def test_a_sub_path_is_spelt_as_a_browser_does(url, sub_path):
    assert sub_path_of(url) == sub_path
