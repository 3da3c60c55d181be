"""Games played alone, and the pages that a player reads between them."""


def mix(world):
    player = world.player()
    game = yield player.call("POST /games")
    yield player.resign(player.move(game, "draw").make())
    yield player.call("GET /me")
    yield player.call("GET /me/stats")
    yield player.call("GET /me/games")
    yield player.call("GET /me/races")
    yield player.call("GET /leaderboards/{passes}", passes=3)


def move(world):
    player = world.player()
    yield world.stranger.call("GET /healthz")
    game = player.do("POST /games", seed=world.ids.short_seed())
    for _ in range(2):
        game = yield player.move(game, "draw")


def solo(world):
    player, guest, seed = world.player(), world.guest(), world.ids.short_seed()
    game = yield player.call("POST /games", seed=seed).noted("on a seed")
    yield player.call("GET /games/{game_id}", game_id=game["id"])
    player.resign(player.move(game, "draw").make()).make()
    yield player.call("GET /games/{game_id}/replay", game_id=game["id"])
    for kind in ("ranked", "daily"):
        game = yield guest.call("POST /games", kind=kind).noted(kind)
        guest.resign(game).make()
    offline = {"seed": seed, "passes": 3, "started_at": "2025-01-01T00:00:00Z"}
    log = [{"move": "draw", "at_ms": 1000 * turn} for turn in range(1, 25)]
    yield player.call("POST /games/imports", key=seed, log=log, **offline)
    yield player.call("GET /fair-deals", passes=3)
    yield player.call("GET /daily/{passes}", passes=3)
    yield player.call("GET /me/skill", passes=3)
    yield player.call("GET /leaderboards/{passes}", passes=3, board="skill").noted("skill")
    yield player.call("GET /me/dailies", passes=3, month=world.month)
    yield player.call("GET /me/games", status="playing").noted("playing")
    yield player.call("GET /leaderboards/{passes}", passes=3, around="me").noted("around me")
    yield player.call("GET /leaderboards/{passes}", passes=3, players="friends").noted("friends")


def solver(world):
    player, seed = world.player(), world.ids.short_seed()
    yield player.call("GET /deals/{seed}", seed=seed)
    game = player.do("POST /games", seed=seed)
    for _ in range(10):
        game = player.move(game).make()
    yield player.call("POST /games/{game_id}/hint", game_id=game["id"])
    player.resign(game).make()
    yield player.call("GET /games/{game_id}/review", game_id=game["id"])
    yield player.call("GET /games/{game_id}/analysis", game_id=game["id"])
    yield player.call("GET /me/slips")
