"""The console's routes."""

import json

from benchmarks.speed.routes.scenarios.commands import command


def console(world):
    player, guest = world.player(), world.guest()
    game = player.move(player.do("POST /games"), "draw").make()
    player.resign(game).make()
    guest.do("POST /reports", player_id=player.id, complaint="Too quick")
    club_id = world.club_id or guest.do("POST /clubs", name="Lunch")["id"]
    link = json.loads(command(world, "operators grant", "Bench", "--json").make())["url"]
    signed_in = yield world.stranger.call("POST /operator-links/use", link=link)
    operator = world.signed_in(signed_in["token"], None)
    for path in ("status", "me", "reports", "suspects"):
        yield operator.call(f"GET /admin/{path}")
    yield operator.call("GET /admin/games/{game_id}", game_id=game["id"])
    yield operator.call("GET /admin/players", name=guest.do("GET /me")["name"])
    yield operator.call("GET /admin/players/{player_id}", player_id=player.id)
    yield operator.call("GET /admin/clubs")
    yield operator.call("GET /admin/clubs/{club_id}", club_id=club_id)
    void = yield operator.call("POST /admin/actions", command="games void", subject_id=game["id"])
    yield operator.call("GET /admin/actions")
    yield operator.call("POST /admin/actions/{number}/undo", number=void["number"])
    yield operator.call("DELETE /admin/me")
