"""Races, from their lobbies to their pictures."""

from benchmarks.speed.routes.calls import countdown


def race_of_four(world):
    racers = host, *rivals = [world.player(), *(world.guest() for _ in range(3))]
    code = (yield host.call("POST /races"))["code"]
    for rival in rivals:
        yield rival.call("POST /races/{code}/join", code=code)
    yield host.call("POST /races/{code}/start", code=code)
    yield countdown()
    games = [_clear_a_card(racer, code) for racer in racers]
    for racer, game in zip(racers, games, strict=True):
        yield racer.resign(game).noted("ending a race" if racer is rivals[-1] else "in a race")


def lobby(world):
    host, guest = world.player(), world.guest()
    guest.do("PATCH /me", invites="anyone")
    code = host.do("POST /races", listed=True)["code"]
    yield guest.call("GET /races")
    yield host.call("GET /me/races", status="lobby").noted("in their lobbies")
    yield host.call("PATCH /races/{code}", code=code, title="Friday")
    yield host.call("POST /races/{code}/invite", code=code, player_id=guest.id)
    yield guest.call("GET /me/invitations")
    yield guest.call("POST /races/{code}/decline", code=code)
    guest.do("POST /races/{code}/join", code=code)
    yield guest.call("POST /races/{code}/ready", code=code, ready=True)
    yield guest.call("GET /races/{code}", code=code)
    yield host.call("DELETE /races/{code}/players/{player_id}", code=code, player_id=guest.id)
    quick = yield guest.call("POST /races/quick", opponents="people")
    yield guest.call("GET /activity")
    if game_id := guest.do("GET /races/{code}", code=quick["code"])["me"]["game_id"]:
        guest.do("POST /games/{game_id}/resign", game_id=game_id)
    else:
        guest.do("POST /races/{code}/leave", code=quick["code"])
    yield host.call("GET /races/{code}/bars", code=code)
    yield host.call("DELETE /races/{code}/bars/{player_id}", code=code, player_id=guest.id)
    yield host.call("POST /races/{code}/leave", code=code)


def party(world):
    racers = host, guest = world.player(), world.guest()
    code = _start(host, guest, format="party", open_tables=True)
    yield countdown().noted("of a party")
    yield guest.call("GET /races/{code}/tables", code=code)
    yield host.call("POST /races/{code}/close", code=code)
    _resign(racers, code)
    yield guest.call("GET /series/{code}", code=code)
    code = (yield host.call("POST /races/{code}/next", code=code))["code"]
    _resign(racers, code)
    code = (yield host.call("POST /races/{code}/rematch", code=code))["code"]
    yield host.call("POST /series/{code}/close", code=code)
    yield host.call("GET /me/events")


def pictures(world):
    racers = host, guest = world.player(), world.guest()
    code = _start(host, guest)
    countdown().make()
    game = _clear_a_card(host, code)
    _resign(racers, code)
    yield guest.call("GET /pictures/deals/{seed}", seed="1").noted("the first picture")
    yield guest.call("GET /pictures/deals/{seed}", seed="2")
    yield guest.call("GET /pictures/deals/{seed}", seed="2").noted("again")
    yield guest.call("GET /pictures/races/{code}", code=code)
    yield guest.call("GET /pictures/games/{game_id}", game_id=game["id"])


def _start(host, guest, **form):
    code = host.do("POST /races", **form)["code"]
    guest.do("POST /races/{code}/join", code=code)
    host.do("POST /races/{code}/start", code=code)
    return code


def _game_id(racer, code):
    return racer.do("GET /races/{code}", code=code)["me"]["game_id"]


def _resign(racers, code):
    for racer in racers:
        racer.do("POST /games/{game_id}/resign", game_id=_game_id(racer, code))


def _clear_a_card(racer, code):
    game = racer.do("GET /games/{game_id}", game_id=_game_id(racer, code))
    while not game["cleared"] and game["version"] < 10:
        game = racer.move(game).make()
    return game
