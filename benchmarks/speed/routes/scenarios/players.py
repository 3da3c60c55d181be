"""A player's own account, and what they see of other players."""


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
