"""The OAuth device flow."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from authlib.integrations.requests_client import OAuth2Session, OAuthError
from authlib.oauth2.rfc8414 import AuthorizationServerMetadata

from pyramid_solitaire.api import limits
from tests.support.app import GRANT, App
from tests.support.guest import Guest, finished_race
from tests.support.serve import wait_until
from tests.support.stage import staged


def test_an_outside_library_gets_a_token_from_the_metadatas_address_and_plays_a_race(stage):
    player, rival = stage.guests(2)
    address = f"{stage.url}/.well-known/oauth-authorization-server"
    metadata = AuthorizationServerMetadata(requests.get(address, timeout=30).json())
    with OAuth2Session("Chat bot", token_endpoint_auth_method="none") as session:
        form = {"client_id": session.client_id, "scope": "play"}
        endpoint = metadata["device_authorization_endpoint"]
        codes = session.post(endpoint, data=form, withhold_token=True).json()
        grant = {"grant_type": GRANT, "device_code": codes["device_code"]}
        with pytest.raises(OAuthError, match="authorization_pending"):
            session.fetch_token(metadata.token_endpoint, **grant)
        assert player.request("GET", codes["verification_uri_complete"]).is_success
        asked = player.get(f"/app-requests/{codes['user_code']}")
        assert (asked["client_id"], asked["scope"]) == ("Chat bot", "play")
        player.post(f"/app-requests/{codes['user_code']}/approve")
        token = session.fetch_token(metadata.token_endpoint, **grant)
        assert session.get(f"{stage.url}/api/v1/me").json()["id"] == player.id
    app = Guest(stage, player.worker, token["access_token"], player.id)
    assert finished_race(app, rival)["winner_id"] == player.id
    app.get("/me/tokens", "forbidden")


def test_a_denial_is_final(stage, guest):
    app = App(stage)
    guest.post(f"{app.path}/deny")
    guest.post(f"{app.path}/approve", "not_found")
    assert app.poll()["error"] == "access_denied"


def test_a_code_expires_even_if_it_was_approved(stage, guest):
    ignored, approved = App(stage), App(stage)
    guest.post(f"{approved.path}/approve")
    stage.wait(ignored.codes["expires_in"])
    guest.post(f"{ignored.path}/approve", "not_found")
    assert ignored.poll()["error"] == approved.poll()["error"] == "expired_token"


def test_each_early_poll_adds_five_seconds_to_the_interval(stage):
    app, errors = App(stage), []
    for seconds in (0, 5, 1, 5, 15):
        stage.wait(seconds)
        errors.append(app.poll()["error"])
    assert errors == [*["authorization_pending"] * 2, *["slow_down"] * 2, "authorization_pending"]


def test_a_code_gives_one_token_to_the_app_that_asked(stage):
    player, other = stage.guests(2)
    app = App(stage)
    assert player.post(f"{app.path}/approve") == player.post(f"{app.path}/approve")
    other.get(app.path, "not_found")
    other.post(f"{app.path}/approve", "not_found")
    assert app.poll(client_id="Another")["error"] == "invalid_grant"
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda _: app.poll(), range(4)))
    assert sorted(each.get("error", "") for each in answers) == ["", *["invalid_grant"] * 3]
    player.post(f"{app.path}/approve", "not_found")


@pytest.mark.parametrize("scope", ["manage", "play manage", "operate", "everything"])
def test_an_app_cannot_ask_for_more_than_play(stage, scope):
    assert App(stage, scope=scope).codes["error"] == "invalid_scope"


def test_an_app_that_names_no_scope_can_only_read(stage, guest):
    assert App(stage, scope="Read PLAY").connect(guest).deal()
    app = App(stage).connect(guest)
    assert app.get("/me/stats") == guest.get("/me/stats")
    app.post("/games", "forbidden")


def test_a_malformed_request_gets_the_rfcs_error(stage):
    for client_id in ("", " ", "x" * 65):
        assert App(stage, client_id).codes["error"] == "invalid_request"
    app = App(stage)
    assert app.poll(grant_type="password")["error"] == "unsupported_grant_type"
    assert app.poll(device_code="")["error"] == "invalid_request"
    assert app.poll(device_code="a\0b")["error"] == "invalid_grant"


def test_a_code_may_be_typed_loosely(stage, guest):
    code = App(stage).codes["user_code"]
    for typed in (code.lower(), code.replace("-", ""), f" {code.replace('-', ' ')}."):
        assert guest.get(f"/app-requests/{typed}")["user_code"] == code


def test_new_guests_give_an_address_no_more_guesses():
    with staged(rate_limits=True) as stage:
        worker, limit = stage.workers[0], limits.APP_CODES.by_address
        for _ in range(limit.uses - 1):
            worker.run(worker.services.limiter.check(limit, "127.0.0.1"))
        stage.guest().get("/app-requests/BBBB-BBBB", "not_found")
        stage.guest().get("/app-requests/BBBB-BBBB", "rate_limited")


def test_a_connected_app_is_listed_with_its_last_use_and_can_be_revoked(stage, guest):
    def listed():
        return next(one for one in guest.get("/me/tokens")["items"] if one["client_id"])

    app = App(stage, "<b>Bot</b>").connect(guest)
    assert (listed()["client_id"], listed()["last_used_at"]) == ("<b>Bot</b>", None)
    app.get("/me")
    wait_until(lambda: listed()["last_used_at"])
    guest.delete(f"/me/tokens/{listed()['id']}")
    app.get("/me", "unauthorized")


def test_an_approval_is_exported_and_ends_with_its_player(stage, guest):
    app = App(stage)
    approved = guest.post(f"{app.path}/approve")
    assert guest.get("/me/export")["app_requests"] == [approved]
    guest.delete("/me")
    assert app.poll()["error"] == "invalid_grant"
    assert not stage.sql("SELECT FROM app_requests")
