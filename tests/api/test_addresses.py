"""Which address the links for other people name."""

from types import SimpleNamespace

import httpx
import pytest
from litestar.connection import ASGIConnection
from litestar.datastructures import State

from pyramid_solitaire.api import connections
from pyramid_solitaire.infra import lan
from pyramid_solitaire.settings import Settings
from tests.support.stage import staged

LAN = "192.168.1.7"


@pytest.fixture(autouse=True)
def on_a_network(monkeypatch):
    monkeypatch.setattr(connections, "reachable_lan_address", lambda: LAN)


def test_the_page_and_every_url_give_the_lan_address_only_to_the_servers_own_machine():
    with staged(host="0.0.0.0") as stage:  # A stage listens on loopback whatever this says.
        origin, ann = stage.url.replace("127.0.0.1", LAN), stage.guest()
        race, club = ann.post("/races", 201), ann.post("/clubs", 201, name="Third floor")
        assert race["url"] == f"{origin}/race/{race['code']}"
        assert club["url"] == f"{origin}/join/{club['invite']}"
        with ann.socket() as socket:
            assert socket.ask("watch", race_code=race["code"])["race"]["url"] == race["url"]
        for path in (f"/race/{race['code']}", f"/api/v1/races/{race['code']}"):
            for headers in ({}, {"X-Forwarded-For": "203.0.113.9"}):
                answer = httpx.get(stage.url + path, headers=headers, verify=False)
                assert (LAN in answer.raise_for_status().text) == (not headers)


def origin_given(headers=(), client="127.0.0.1", http_version="1.1", **settings):
    services = SimpleNamespace(settings=Settings(**{"host": "0.0.0.0"} | settings))
    headers = {"host": "localhost:8000", **dict(headers)}
    scope = {
        "litestar_app": SimpleNamespace(state=State({"services": services})),
        "scheme": "http",
        "http_version": http_version,
        "client": (client, 50000),
        "server": ("127.0.0.1", 8000),
        "headers": [(name.encode(), value.encode()) for name, value in headers.items()],
    }
    return connections.origin_of(ASGIConnection(scope))


@pytest.mark.parametrize(
    ("visit", "origin"),
    [
        ({}, f"http://{LAN}:8000"),
        ({"host": "::", "client": "::ffff:127.0.0.1"}, f"http://{LAN}:8000"),
        ({"headers": {"origin": "http://localhost:8000"}}, f"http://{LAN}:8000"),
        ({"public_url": "https://pyramid.example/"}, "https://pyramid.example"),
        ({"host": "127.0.0.1"}, "http://localhost:8000"),
        ({"client": "203.0.113.9"}, "http://localhost:8000"),
        ({"trusted_proxies": "127.0.0.1"}, "http://localhost:8000"),
        ({"http_version": "1.0"}, "http://localhost:8000"),
        ({"headers": {"forwarded": "for=203.0.113.9"}}, "http://localhost:8000"),
        ({"headers": {"origin": "https://pyramid.example"}}, "http://localhost:8000"),
        ({"headers": {"host": "pyramid.example:8000"}}, "http://pyramid.example:8000"),
        ({"headers": {"host": "localhost:9000"}}, "http://localhost:9000"),
    ],
)
def test_no_proxy_tunnel_or_other_machine_is_told_the_lan_address(visit, origin):
    assert origin_given(**visit) == origin


@pytest.mark.parametrize(("wsl_mode", "address"), [(None, LAN), ("mirrored", LAN), ("nat", None)])
def test_an_address_behind_wsls_nat_is_not_handed_out(monkeypatch, wsl_mode, address):
    monkeypatch.setattr(lan, "lan_address", lambda: LAN)
    monkeypatch.setattr(lan, "wsl_networking_mode", lambda: wsl_mode)
    assert lan.reachable_lan_address.__wrapped__() == address
