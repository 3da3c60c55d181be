"""Device links, and the cookie from which the page gets its player back."""

from concurrent.futures import ThreadPoolExecutor
from http.cookies import SimpleCookie

import httpx
import pytest

from tests.support.guest import Guest


def link_of(guest):
    return guest.post("/me/device-links", 201)["link"]


def test_a_link_gives_one_device_a_token_of_its_own(stage, guest):
    link, nobody = link_of(guest), stage.nobody
    assert nobody.post("/device-links/check", link=f" {link}\n") == guest.as_others_see()
    Guest(stage, guest.worker, link).get("/me", "unauthorized")

    def use(_):
        return nobody.request("POST", "/device-links/use", json={"link": link, "label": "Phone"})

    with ThreadPoolExecutor(4) as pool:
        answers = sorted(pool.map(use, range(4)), key=lambda answer: answer.status_code)
    assert [answer.status_code for answer in answers] == [201, 404, 404, 404]
    phone = Guest(stage, guest.worker, answers[0].json()["token"])
    assert phone.get("/me")["id"] == guest.id
    labels = {one["label"]: one["current"] for one in phone.get("/me/tokens")["items"]}
    assert labels == {"Phone": True, None: False}


def test_a_link_ends_with_time_with_a_newer_one_and_with_its_token(stage, guest):
    def works(link):
        return stage.nobody.request("POST", "/device-links/check", json={"link": link}).is_success

    replaced, link = link_of(guest), link_of(guest)
    stage.wait(minutes=14)
    assert (works(replaced), works(link)) == (False, True)
    stage.wait(minutes=1)
    assert "expired" in stage.nobody.post("/device-links/use", "not_found", link=link)["detail"]
    link = link_of(guest)
    guest.delete(f"/me/tokens/{guest.get('/me/tokens')['items'][0]['id']}")
    assert not works(link)


def ask(stage, action, **headers):
    given = {name.replace("_", "-"): value for name, value in headers.items()}
    given = {name: value for name, value in ({"origin": stage.url} | given).items() if value}
    return httpx.post(f"{stage.url}/device/{action}", headers=given, trust_env=False)


def kept(stage, guest):
    answer = ask(stage, "keep", authorization=f"Bearer {guest.token}")
    (cookie,) = SimpleCookie(answer.headers["set-cookie"]).values()
    return cookie


def test_the_cookie_gives_the_token_back_until_the_token_ends(stage, guest):
    cookie = kept(stage, guest)
    sent = f"{cookie.key}={cookie.value}"
    assert (cookie["httponly"], cookie["samesite"], cookie["path"]) == (True, "strict", "/device")
    assert kept(stage, guest).value == cookie.value
    assert ask(stage, "recall", cookie=sent).json() == {"token": guest.token}
    assert ask(stage, "recall").json() == {"token": None}
    assert ask(stage, "recall", cookie=f"{sent}0").json() == {"token": None}
    guest.delete(f"/me/tokens/{guest.get('/me/tokens')['items'][0]['id']}")
    assert ask(stage, "recall", cookie=sent).json() == {"token": None}


def test_a_page_that_names_itself_gets_no_other_pages_cookie(stage, guest):
    cookie, page = kept(stage, guest), "http://127.0.0.1:1"
    sent = f"{cookie.key}={cookie.value}"
    answer = ask(stage, "recall", cookie=sent, origin=page, x_page_origin=page)
    assert answer.json() == {"token": None}
    asked = {"Access-Control-Request-Method": "POST", "Origin": page}
    preflight = httpx.options(f"{stage.url}/device/recall", headers=asked, trust_env=False)
    assert "access-control-allow-credentials" not in preflight.headers


def test_neither_the_cookie_nor_the_database_is_a_token(stage, guest):
    cookie = kept(stage, guest)
    Guest(stage, guest.worker, cookie.value).get("/me", "unauthorized")
    with_cookie = {"Cookie": f"{cookie.key}={cookie.value}"}
    assert stage.nobody.request("GET", "/me", with_cookie).status_code == 401
    stored = b"".join(row[0] for row in stage.sql("SELECT sealed || digest FROM device_cookies"))
    assert stored
    assert guest.token[4:].encode() not in stored
    assert bytes.fromhex(cookie.value) not in stored


@pytest.mark.parametrize("action", ["keep", "recall", "forget"])
@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"origin": ""},
        {"sec_fetch_site": "same-site"},
        {"origin": "http://127.0.0.1:1", "x_page_origin": "http://127.0.0.1:2"},
    ],
)
def test_no_other_origin_can_use_the_cookie(stage, guest, action, headers):
    cookie = kept(stage, guest)
    signed = {"cookie": f"{cookie.key}={cookie.value}", "authorization": f"Bearer {guest.token}"}
    answer = ask(stage, action, **signed, **headers)
    assert (answer.status_code, answer.json()["code"]) == (403, "forbidden")
    assert "set-cookie" not in answer.headers
    assert "access-control-allow-credentials" not in answer.headers
