"""What browsers, proxies and people really send."""

import pytest
from litestar.datastructures import Headers
from structlog.testing import capture_logs

from pyramid_solitaire.api.routes import SECTIONS, routes_of
from pyramid_solitaire.api.static_files import send_file
from pyramid_solitaire.rules import MalformedError
from pyramid_solitaire.wire.names import parse_name
from tests.support.guest import checked
from tests.support.stage import staged

ENDINGS = [".", ")", ").", ",", "!", ">", "%22", "”", "。", "…", "**", "_", "%20.", "%E2%80%8B"]


@pytest.fixture(scope="module")
def stage():
    with staged() as stage:
        yield stage


@pytest.mark.parametrize(
    ("accepted", "sent"),
    [
        ("gzip, deflate, br, zstd", "br"),
        ("br;q=0", None),
        ("gzip, BR ; Q=0.000", "gzip"),
        ("br;q=0.5, gzip;q=0.8", "gzip"),
        ("br;q=0.001", "br"),
        ("*", "br"),
        ("*, br;q=0", "gzip"),
        ("*;q=0, identity", None),
        ("identity, br;q=0.5", None),
        ("x-gzip", "gzip"),
        ("brotli, gzipped", None),
        ("br;q=none", None),
        ("", None),
    ],
)
def test_a_file_is_packed_in_the_way_that_the_client_likes_best(tmp_path, accepted, sent):
    for name in ("app.js", "app.js.br", "app.js.gz"):
        (tmp_path / name).touch()
    answer = send_file(tmp_path / "app.js", Headers({"accept-encoding": accepted}))
    assert answer.headers.get("Content-Encoding") == sent


def test_head_is_get_without_the_body_on_every_route(stage, guest):
    game, race = guest.resign(guest.deal(seed="1")), guest.post("/races", 201, seed="1")
    values = {
        "game_id:str": game["id"],
        "code:str": race["code"],
        "passes:str": "3",
        "seed:path": "1",
    }
    paths = [route.path for route in routes_of(SECTIONS) if "GET" in route.http_methods]
    for path in [*paths, "/me/games?limit=1", "/me/games?limit=0", "/games/none"]:
        for name, value in values.items():
            path = path.replace(f"{{{name}}}", value)
        for who in (guest, stage.nobody):
            head, get = who.request("HEAD", path), who.request("GET", path)
            assert (head.status_code, head.content) == (get.status_code, b""), path
            for header in ("content-type", "cache-control"):
                assert head.headers.get(header) == get.headers.get(header), path
            lengths = [answer.headers.get("content-length") for answer in (head, get)]
            # Its deals are new each time, and their difficulties are words of different lengths.
            assert all(lengths) if path == "/fair-deals" else lengths[0] == lengths[1], path
    assert guest.request("HEAD", "/games").status_code == 405
    assert guest.request("HEAD", f"{stage.url}/metrics").status_code == 200


def test_the_sockets_path_without_an_upgrade_names_the_cause_and_warns_once(stage):
    with capture_logs() as logged:
        answers = [stage.nobody.request("GET", "/ws") for _ in range(3)]
    assert "proxy" in checked(answers[-1], "upgrade_required")["detail"]
    assert (answers[-1].status_code, answers[-1].headers["upgrade"]) == (426, "websocket")
    [warning] = [line for line in logged if line["log_level"] == "warning"]
    assert "proxy" in warning["cause"]
    assert "proxy_set_header Upgrade $http_upgrade" in warning["fix"]


def test_a_link_works_with_the_end_of_a_sentence_stuck_to_it(guest):
    race, game = guest.post("/races", 201, seed="1"), guest.resign(guest.deal(seed="1"))
    for ending in ENDINGS:
        assert guest.get(f"/races/{race['code']}{ending}")["code"] == race["code"]
        assert guest.get(f"/games/{game['id']}{ending}/replay")["seed"] == "1"
    with guest.socket() as socket:
        assert socket.ask("watch", race_code=f"({race['code']}).")["race"]["code"] == race["code"]
    guest.get(f"/races/{race['code']}.X", "not_found")


def test_a_seed_that_ends_in_punctuation_or_a_symbol_deals_as_it_did(guest):
    assert guest.get("/deals/1).") == guest.get("/deals/1")
    assert [guest.deal(seed=seed)["seed"] for seed in ("The end.", "a>")] == ["the-end", "a>"]


@pytest.mark.parametrize(
    "blank",
    "\u3164\u2800\u115f\u1160\uffa0\u034f\u17b4\u180b\u180e\u00ad\u0301\u20dd\u2065\ufffc"
    "\U0001d159\U000e0100\U000e0fff\U00013441",
    ids=ascii,
)
def test_a_name_needs_something_that_shows(blank):
    for name in (blank, f"{blank} \u200b\u3000{blank}"):
        with pytest.raises(MalformedError, match="visible"):
            parse_name(name)
    assert parse_name(f"A{blank}") == f"A{blank}"


@pytest.mark.parametrize("name", ["한", "⠁", ".", "👩‍🚀", "\U0001fae8", "\uf8ff", "कि"], ids=ascii)
def test_a_name_of_any_script_or_a_new_emoji_is_kept(name):
    assert parse_name(name) == name


def test_every_route_that_takes_a_name_refuses_a_blank_one(stage, guest):
    assert stage.nobody.post("/players", "invalid_request", name="\u3164")["field"] == "name"
    assert guest.patch("/me", "invalid_request", name="\u2800")["field"] == "name"
    assert guest.post("/me/tokens", "invalid_request", label="\u2800")["field"] == "label"


def test_a_query_has_only_so_many_parameters(guest):
    refusal = checked(guest.request("GET", "/me/games?" + "limit=1&" * 101), "invalid_request")
    assert "at most 100 parameters" in refusal["detail"]
