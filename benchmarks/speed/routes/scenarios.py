"""What is measured. A script yields each call to be metered, and is sent back its answer."""

from collections.abc import Callable
from typing import NamedTuple

from benchmarks.speed.routes.calls import countdown


class Scenario(NamedTuple):
    script: Callable
    share: float = 1
    """Of the usual number of copies."""
    total: str = ""
    """What the sum of its lines is called, if that is of interest."""


def race(world):
    racers = host, *rivals = [world.guest() for _ in range(4)]
    code = (yield host.call("POST /races"))["code"]
    for rival in rivals:
        yield rival.call("POST /races/{code}/join", code=code)
    yield host.call("POST /races/{code}/start", code=code)
    yield countdown()
    games = [_clear_a_card(racer, code) for racer in racers]
    for racer, game in zip(racers, games, strict=True):
        yield racer.resign(game).noted("ending a race" if racer is rivals[-1] else "in a race")


def _clear_a_card(racer, code):
    game_id = racer.do("GET /races/{code}", code=code)["me"]["game_id"]
    game = racer.do("GET /games/{game_id}", game_id=game_id)
    while not game["cleared"] and game["version"] < 10:
        game = racer.move(game).make()
    return game


def mix(world):
    player = world.guest()
    game = yield player.call("POST /games")
    yield player.resign(player.move(game, "draw").make())
    yield player.call("GET /me")
    yield player.call("GET /me/stats")
    yield player.call("GET /me/games")
    yield player.call("GET /me/races")
    yield player.call("GET /leaderboards/{passes}", passes=3)


def move(world):
    player = world.guest()
    yield world.stranger.call("GET /healthz")
    game = player.do("POST /games", seed=world.ids.short_seed())
    for _ in range(2):
        game = yield player.move(game, "draw")


SCENARIOS = {
    "race": Scenario(race, share=0.4, total="A race of four"),
    "mix": Scenario(mix, total="The mix"),
    "move": Scenario(move),
}
