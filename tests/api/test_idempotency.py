from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.contract.documents import OPERATIONS
from tests.support.guest import Guest, checked

KEY = "0b9c1f6e-53a7-4d0c-9f5e-7a1d2c3b4e5f"


def create(guest, path, expect=201, key=KEY, /, **form):
    return checked(guest.request("POST", path, {"Idempotency-Key": key}, json=form), expect)


def test_every_create_takes_a_key():
    for operation in OPERATIONS.values():
        names = {each["name"] for each in operation.get("parameters", ())}
        assert ("Idempotency-Key" in names) == ("201" in operation["responses"])


def test_retries_on_two_workers_at_once_make_one_club(stage, guest):
    copies = [guest, guest.on(stage.add_worker())] * 3
    with ThreadPoolExecutor(len(copies)) as pool:
        answers = list(pool.map(lambda one: create(one, "/clubs", name="Ours"), copies))
    assert answers == guest.get("/me/clubs")["items"] * len(copies)


@pytest.mark.parametrize("path", ["/games", "/races", "/me/tokens", "/me/device-links"])
def test_a_key_gives_the_same_thing_for_a_day(stage, guest, path):
    first = create(guest, path)
    stage.wait(hours=23)
    again = guest.request("POST", path, {"Idempotency-Key": f'"{KEY}"'})
    assert (again.json(), again.headers["idempotent-replayed"]) == (first, "true")
    stage.wait(hours=1)
    assert create(guest, path) != first


def test_a_key_is_refused_with_another_body_or_route(guest):
    create(guest, "/clubs", name="Ours")
    create(guest, "/clubs", "idempotency_key_reused", name="Theirs")
    create(guest, "/races", "idempotency_key_reused")
    assert len(guest.get("/me/clubs")["items"]) == 1


def test_each_player_has_keys_of_their_own(stage):
    first, second = (create(one, "/clubs", name="Ours") for one in stage.guests(2))
    assert first["id"] != second["id"]


def test_a_refusal_does_not_use_the_key_up(guest):
    create(guest, "/races", "not_found", club_id="a" * 16)
    create(guest, "/races")


def test_a_new_player_is_made_once_and_their_token_is_not_stored(stage):
    made = create(stage.nobody, "/players", name="Sam")
    assert create(stage.nobody, "/players", name="Sam") == made
    [row] = stage.sql("SELECT * FROM idempotency_keys")
    for secret in (made["token"], KEY):
        assert secret not in repr(dict(row))


def test_a_weaker_token_is_not_replayed_a_stronger_ones_answer(stage, guest):
    app = Guest(stage, guest.worker, guest.post("/me/tokens", 201, scopes=["play"])["token"])
    create(guest, "/me/tokens")
    create(app, "/me/tokens", "forbidden")


def test_a_key_that_is_too_long_or_could_be_guessed_is_refused(stage, guest):
    assert create(guest, "/games", "invalid_request", "k" * 256)["field"] == "Idempotency-Key"
    assert "UUID" in create(stage.nobody, "/players", "invalid_request", "1")["detail"]


def test_keys_are_exported_and_deleted_with_their_player(stage):
    made = create(stage.nobody, "/players")
    guest = Guest(stage, stage.workers[0], made["token"])
    create(guest, "/games")
    assert len(guest.get("/me/export")["idempotency_keys_used_at"]) == 2
    guest.delete("/me")
    assert not stage.sql("SELECT FROM idempotency_keys")
