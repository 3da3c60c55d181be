import pytest

from tests.support.authenticator import SITE, Authenticator, add_passkey
from tests.support.guest import Guest
from tests.support.stage import staged


@pytest.fixture
def stage():
    with staged(public_url=SITE) as stage:
        yield stage


def sign_in(stage, device, expect=201):
    signed = device.sign(stage.nobody.post("/passkeys/challenge"))
    answer = stage.nobody.post("/passkeys/use", expect, **signed)
    return Guest(stage, stage.workers[0], answer.get("token"))


def test_a_passkey_signs_its_player_in_on_any_worker(stage, guest):
    device, _ = add_passkey(guest)
    signed = device.sign(stage.nobody.post("/passkeys/challenge"))
    answer = stage.nobody.on(stage.add_worker()).post("/passkeys/use", 201, **signed)
    assert answer["player"] == Guest(stage, guest.worker, answer["token"]).as_others_see()
    assert answer["player"]["id"] == guest.id
    [listed] = guest.get("/me/passkeys")["items"]
    assert listed["last_used_at"]
    assert guest.get("/me/export")["passkeys"] == [listed]


def test_a_challenge_works_once_and_not_for_long(stage, guest):
    device, _ = add_passkey(guest)
    used, late = (device.sign(stage.nobody.post("/passkeys/challenge")) for _ in range(2))
    stage.nobody.post("/passkeys/use", 201, **used)
    stage.nobody.post("/passkeys/use", "invalid_request", **used)
    stage.wait(minutes=10)
    stage.nobody.post("/passkeys/use", "invalid_request", **late)


def test_another_sites_response_another_key_and_nonsense_are_refused(stage, guest):
    device, _ = add_passkey(guest)
    sign_in(stage, Authenticator(1, "https://other.example"), "invalid_request")
    sign_in(stage, Authenticator(2, SITE), "not_found")
    offer = stage.nobody.post("/passkeys/challenge")
    signed = device.sign(offer)
    for name in ("client_data", "authenticator_data", "signature"):
        for wrong in ("", "AAAA", "李", Authenticator(2, SITE).sign(offer)["signature"]):
            stage.nobody.post("/passkeys/use", "invalid_request", **signed | {name: wrong})
    stage.nobody.post("/passkeys/use", 201, **signed)


def test_nobody_can_take_over_another_players_passkey(stage):
    owner, other = stage.guests(2)
    device, made = add_passkey(owner)
    copied = device.create(other.post("/me/passkeys/challenge"))
    other.post("/me/passkeys", "invalid_request", **copied)
    other.delete(f"/me/passkeys/{made['id']}", "not_found")
    assert sign_in(stage, device).get("/me")["id"] == owner.id


def test_a_passkey_ends_with_its_removal_and_with_its_player(stage, guest):
    (first, made), (second, _) = add_passkey(guest, 1), add_passkey(guest, 2)
    guest.delete(f"/me/passkeys/{made['id']}")
    sign_in(stage, first, "not_found")
    guest.delete("/me")
    sign_in(stage, second, "not_found")
    assert not stage.sql("SELECT FROM passkeys")


def test_removing_a_recovery_key_ends_all_that_came_through_it(stage, guest):
    key = guest.post("/me/tokens", 201, label="Recovery key")
    with_key = Guest(stage, guest.worker, key["token"])
    link = with_key.post("/me/device-links", 201)["link"]
    laptop, phone = (
        Guest(stage, guest.worker, made["token"])
        for made in (
            stage.nobody.post("/device-links/use", 201, link=link),
            with_key.post("/me/tokens", 201),
        )
    )
    device, _ = add_passkey(laptop)
    tablet = sign_in(stage, device)
    phone.delete(f"/me/tokens/{key['id']}/family")
    for one in (with_key, laptop, tablet):
        one.get("/me", "unauthorized")
    sign_in(stage, device, "not_found")
    assert phone.get("/me") == guest.get("/me")


def test_a_guest_with_a_passkey_is_kept_though_they_never_play(stage, guest):
    device, _ = add_passkey(guest)
    stage.wait(days=31)
    guest.worker.run(guest.worker.services.eraser.sweep())
    assert sign_in(stage, device).get("/me")["id"] == guest.id


def test_a_site_that_is_reached_by_its_ip_address_has_no_passkeys():
    with staged() as stage:
        stage.guest().post("/me/passkeys/challenge", "not_allowed")
        stage.nobody.post("/passkeys/challenge", "not_allowed")
