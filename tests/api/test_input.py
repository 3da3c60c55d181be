"""Requests as people really send them work, and the rest get a problem that names the cause."""

import json

import httpx
import pytest

from pyramid_solitaire.rules import shuffle
from tests.support.guest import checked
from tests.support.stage import staged

DECK = list(shuffle("1"))


@pytest.fixture(scope="module")
def stage():
    with staged() as stage:
        yield stage


@pytest.mark.parametrize(
    "body",
    [
        b'{"seed": "Pizza Night!", "passes": 3}',
        b'\xef\xbb\xbf{"seed": "pizza_night", "passes": 3.0}',
        b'\r\n{\r\n "seed": "pizza night",\r\n "passes": " 3 "\r\n}\r\n\r\n',
        b'{"seed": "PIZZA NIGHT", "kind": "Practice", "deck": null, "unknown": null}',
        '{"seed": "pizza night"}'.encode("utf-16"),
        '\N{NO-BREAK SPACE}{"seed": "pizza night"}\N{NO-BREAK SPACE}'.encode(),
    ],
)
@pytest.mark.parametrize("content_type", [None, "application/x-www-form-urlencoded", "text/plain"])
def test_a_body_is_json_whatever_it_claims_to_be(guest, body, content_type):
    headers = content_type and {"Content-Type": content_type}
    game = checked(guest.request("POST", "/games", headers, content=body), 201)
    assert (game["seed"], game["passes"]) == ("pizza-night", "3")


@pytest.mark.parametrize("body", [b"", b" \r\n", b"\xef\xbb\xbf"])
def test_an_empty_body_is_an_empty_object(guest, body):
    assert checked(guest.request("POST", "/games", content=body), 201)["kind"] == "practice"


@pytest.mark.parametrize("typed", ["10h 3d", "TH+3D", "3♦,10♥", " 3d + th ", "3♦️ T♥️"])
def test_a_move_is_read_as_typed_and_stored_canonical(guest, typed):
    game = guest.resign(guest.move(guest.deal(seed="1"), typed))
    assert guest.get(f"/games/{game['id']}/replay")["log"][0]["move"] == "3D+TH"


def test_a_race_code_is_read_in_any_case(guest):
    code = guest.post("/races", 201)["code"]
    for typed in (code.lower(), f"{code[:4]}-{code[4:]}", f"%20{code}/"):
        assert guest.get(f"/races/{typed}")["code"] == code


def test_empty_query_parameters_are_absent_ones(guest):
    path = "/leaderboards/UNLIMITED?board=&period=&date=&seed=&players=&around=&limit=&cursor="
    assert checked(guest.request("GET", path), 200)["board"] == "fastest"


@pytest.mark.parametrize(
    ("path", "form", "field", "says"),
    [
        ("/games", {"pases": 3}, "pases", "unknown field; the fields are kind, passes"),
        ("/games", {"passes": 2}, "passes", "use 1, 3 or unlimited"),
        (
            "/games",
            {"passes": True},
            "passes",
            "a whole number or text, not true or false",
        ),
        ("/games", {"kind": "race"}, "kind", "'race' is not one of daily, practice, ranked"),
        ("/games", {"seed": "?!"}, "seed", "at least one letter"),
        ("/games", {"seed": "x" * 65}, "seed", "at most 64"),
        ("/games", {"seed": 1.5}, "seed", "not a decimal number"),
        ("/games", {"deck": DECK[1:]}, "deck", "this one has 51"),
        ("/games", {"deck": ["9C", *DECK[1:]]}, "deck", "repeats 9C and lacks 3H"),
        ("/games", {"deck": ["1X", *DECK[1:]]}, "deck", "'1X' is not a card"),
        ("/games", {"deck": [3]}, "deck", "it has to be text, not a whole number"),
        ("/games", {"deck": DECK, "seed": "1"}, "deck", "not both"),
        ("/games", {"kind": "ranked", "seed": "1"}, "seed", "practice only"),
        ("/games", {"kind": "daily", "winnable": False}, "winnable", "practice only"),
        ("/games/x/moves", {"move": "draw"}, "version", "required"),
        ("/games/x/moves", {"move": "flip", "version": 0}, "move", "'flip' is not a move"),
        (
            "/games/x/moves",
            {"move": "draw", "version": -1},
            "version",
            "of at least 0",
        ),
        ("/games/x/moves", {"move": "draw", "version": 10**30}, "version", "at most 2147483647"),
        ("/games/x/resign", {"why": "tired"}, "why", "this takes none"),
        ("/races", {"time_limit_s": 9}, "time_limit_s", "at least 10"),
        (
            "/races",
            {"max_players": 101},
            "max_players",
            "a whole number of at most 100",
        ),
        ("/races", {"start": "later"}, "start", "anytime, together"),
    ],
)
def test_a_bad_field_is_named(guest, path, form, field, says):
    problem = guest.post(path, "invalid_request", **form)
    assert (problem["status"], problem["field"]) == (400, field)
    assert problem["detail"].startswith(f"{field}: ")
    assert says in problem["detail"]


@pytest.mark.parametrize(
    ("path", "field"),
    [
        ("/leaderboards/2", "passes"),
        ("/leaderboards/3?limit=201", "limit"),
        ("/leaderboards/3?limit=many", "limit"),
        ("/leaderboards/3?bord=wins", "bord"),
        ("/leaderboards/3?board=deal", "seed"),
        ("/leaderboards/3?seed=1", "seed"),
        ("/leaderboards/3?board=streak&period=week", "period"),
        ("/leaderboards/3?board=rating&date=2027-03-10", "date"),
        ("/leaderboards/3?date=2027-03-10", "date"),
        ("/leaderboards/3?around=you", "around"),
        ("/leaderboards/3?cursor=%00%ff", "cursor"),
        ("/daily/3?date=10/03/2027", "date"),
        ("/me/games?status=open", "status"),
        ("/deals/%00", "seed"),
    ],
)
def test_a_bad_parameter_is_named(guest, path, field):
    assert checked(guest.request("GET", path), "invalid_request")["field"] == field


@pytest.mark.parametrize(
    ("body", "says"),
    [
        (b"seed=1", "Send a JSON object"),
        (b'{"seed": "1"', "truncated"),
        (b"[]", "has to be an object"),
        (b'{"seed": "\xe9"}', "not valid UTF-8"),
        (b'{"seed": "\\ud800"}', "Send a JSON object"),
        (b'{"seed": "\xed\xa0\x80"}', "Send a JSON object"),
        (b'{"\\udc00": 1}', "Send a JSON object"),
        (b'{"winnable": NaN}', "winnable: it has to be"),
        (b'{"passes": 1e999}', "passes: it has to be"),
        (b'{"seed": ' + b"9" * 9000 + b"}", "out of range"),
        (b'{"seed": ' + b"[" * 8000 + b"]" * 8000 + b"}", "nested too deeply"),
        (b'{"seed": ' + b'{"a":' * 50 + b"1" + b"}" * 51, "seed: it has to be"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_body_that_is_no_json_object_is_explained(guest, body, says):
    assert (
        says in checked(guest.request("POST", "/games", content=body), "invalid_request")["detail"]
    )


@pytest.mark.parametrize("number", ["NaN", "-Infinity", "1e999"])
def test_a_number_that_is_not_finite_is_refused(guest, number):
    answer = guest.request("POST", "/races", content=f'{{"max_players": {number}}}')
    assert checked(answer, "invalid_request")["field"] == "max_players"


def test_a_fault_in_the_body_is_reported_before_one_in_the_path(guest):
    assert guest.post("/races/nonsense/ready", "invalid_request", ready="maybe")["field"] == "ready"
    guest.post("/races/nonsense/ready", "not_found", ready=True)


def test_a_body_may_have_16_kib_and_no_more(guest):
    full = json.dumps({"seed": "1"}).encode().ljust(16 * 1024)
    checked(guest.request("POST", "/games", content=full), 201)
    for too_much in (full + b" ", iter([full, b" "])):
        problem = checked(guest.request("POST", "/games", content=too_much), "too_large")
        assert (problem["status"], problem["detail"]) == (413, "A body has at most 16 KiB")


@pytest.mark.parametrize(
    "path",
    [
        "/nothing",
        "/games/%00",
        "/games/x/replay",
        "/games/x/y",
        "/races/%00",
        "/races/AAAAAAAA",
        "",
    ],
)
def test_what_does_not_exist_is_a_problem_too(guest, path):
    guest.get(path, "not_found")


def test_a_wrong_method_is_told_the_right_ones(guest):
    answer = guest.request("PUT", "/me")
    checked(answer, "method_not_allowed")
    assert set(answer.headers["allow"].split(", ")) >= {"GET", "PATCH", "DELETE"}


def test_a_fault_in_the_server_is_a_problem_that_gives_nothing_away(stage, guest, monkeypatch):
    async def fail(*_):
        raise KeyError("an inner detail")

    monkeypatch.setattr(stage.workers[0].services.dealer, "deal", fail)
    answer = guest.request("POST", "/games", {"X-Request-Id": "trace-7"})
    assert checked(answer, "internal")["status"] == 500
    assert "inner" not in answer.text
    assert answer.headers["x-request-id"] == "trace-7"


def test_a_page_on_another_origin_may_call_the_api(stage, guest):
    origin = {"Origin": "https://client.example"}
    asking = {
        "Access-Control-Request-Method": "PATCH",
        "Access-Control-Request-Headers": "authorization",
    }
    preflight = httpx.options(f"{stage.url}/api/v1/me", headers=origin | asking)
    assert preflight.status_code == 204
    assert "authorization" in preflight.headers["access-control-allow-headers"].lower()
    refused = guest.request("GET", "/games/none", origin)
    assert refused.headers["access-control-allow-origin"] == "*"
    assert "Retry-After" in refused.headers["access-control-expose-headers"]


@pytest.mark.parametrize("chunked", [False, True])
def test_an_offer_of_http_2_is_declined_and_the_body_still_counts(guest, chunked):
    offer = {
        "Connection": "Upgrade, HTTP2-Settings",
        "Upgrade": "h2c",
        "HTTP2-Settings": "AAMAAABk",
    }
    body = b'{"seed": "offer", "passes": 1}'
    for _ in range(2):  # The connection stays usable.
        content = iter([body[:9], body[9:]]) if chunked else body
        game = checked(guest.request("POST", "/games", offer, content=content), 201)
        assert (game["seed"], game["passes"]) == ("offer", "1")


def test_fields_in_the_url_of_a_post_are_refused_rather_than_ignored(guest):
    problem = checked(guest.request("POST", "/games?kind=ranked"), "invalid_request")
    assert "as JSON, not in the URL" in problem["detail"]


@pytest.mark.parametrize("path", ["/healthz", "/readyz"])
def test_a_monitor_may_ask_with_head(stage, path):
    assert stage.nobody.request("HEAD", stage.url + path).status_code == 200
