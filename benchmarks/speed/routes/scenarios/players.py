"""A player's own account, and what they see of other players."""

from tests.support.authenticator import Authenticator


def account(world):
    player = world.player()
    yield world.stranger.call("POST /players")
    yield player.call("PATCH /me", name=f"Sam {world.ids.race_code()}")
    token = yield player.call("POST /me/tokens", label="Laptop")
    yield player.call("GET /me/tokens")
    device = world.signed_in(token["token"], player.id)
    link = (yield device.call("POST /me/device-links"))["link"]
    yield world.stranger.call("POST /device-links/check", link=link)
    linked = yield world.stranger.call("POST /device-links/use", link=link)
    yield player.call("DELETE /me/tokens/{token_id}", token_id=token["id"])
    phone = world.signed_in(linked["token"], player.id)
    [own] = [each for each in phone.do("GET /me/tokens")["items"] if each["current"]]
    player.do("DELETE /me/tokens/{token_id}", token_id=own["id"])


def apps(world):
    player, app = world.guest(), {"client_id": "Chat bot"}
    codes = yield world.stranger.post_form("/oauth/device", **app)
    yield player.call("GET /app-requests/{user_code}", user_code=codes["user_code"])
    yield player.call("POST /app-requests/{user_code}/approve", user_code=codes["user_code"])
    app |= {"grant_type": "urn:ietf:params:oauth:grant-type:device_code"}
    yield world.stranger.post_form("/oauth/token", device_code=codes["device_code"], **app)
    codes = world.stranger.post_form("/oauth/device", client_id="Unwanted").make()
    yield player.call("POST /app-requests/{user_code}/deny", user_code=codes["user_code"])
    keyed = player.sending({"Idempotency-Key": world.ids.id()})
    yield keyed.call("POST /games").noted("with an Idempotency-Key")
    yield keyed.call("POST /games").noted("repeated")


def passkeys(world):
    player, stranger = (
        one.sending({"Host": "localhost"}) for one in (world.guest(), world.stranger)
    )
    device = Authenticator(player.id, "http://localhost")
    offer = yield player.call("POST /me/passkeys/challenge")
    passkey = yield player.call("POST /me/passkeys", **device.create(offer))
    yield player.call("GET /me/passkeys")
    offer = yield stranger.call("POST /passkeys/challenge")
    yield stranger.call("POST /passkeys/use", **device.sign(offer))
    yield player.call("DELETE /me/passkeys/{passkey_id}", passkey_id=passkey["id"])
    key = player.do("POST /me/tokens")
    yield player.call("DELETE /me/tokens/{token_id}/family", token_id=key["id"])


def community(world):
    player, rival, guest = world.player(), world.rival(), world.guest()
    yield guest.call("GET /players/{player_id}", player_id=player.id)
    yield player.call("GET /players/{player_id}", player_id=rival.id).noted("of a rival")
    yield player.call("GET /me/friends")
    yield player.call("GET /bots")
    yield player.call("PUT /me/blocks/{player_id}", player_id=guest.id)
    yield player.call("GET /me/blocks")
    yield player.call("DELETE /me/blocks/{player_id}", player_id=guest.id)
    yield guest.call("POST /reports", player_id=player.id, complaint="Too quick")


def farewell(world):
    player = world.player()
    yield player.call("GET /me/games", download="csv").noted("as CSV")
    yield player.call("GET /leaderboards/{passes}", passes=3, download="csv").noted("as CSV")
    yield player.call("GET /me/export")
    yield player.call("DELETE /me")
