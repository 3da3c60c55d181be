"""Calls every route and sends every message, with whichever SDK comes first on the path.

Arguments: the host's URL, the rival's URL, a seed, and the moves that win it in three passes.
Prints JSON: where the SDK came from, the requests that it made, and who played.
"""

import asyncio
import json
import sys
from contextlib import contextmanager

import pyramid_client as sdk

PATIENCE_S = 60
requests = set()


def client_of(url, name):
    def note(request):
        requests.add(f"{request.method} {request.url.path}")

    # No resending, which would hide a 503.
    options = {"retries": sdk.Retries(times=0), "verify": False, "trust_env": False}
    client = sdk.Client(url, event_hooks={"request": [note]}, **options)
    client.token = client.players.create(name).token
    return client


def socket_of(client):
    return client.socket(proxy=None)


@contextmanager
def refused(kind, **facts):
    try:
        yield
    except kind as error:
        found = {name: getattr(error, name) for name in facts}
    else:
        raise AssertionError(f"no {kind.__name__}")
    assert found == facts, found


def keep_an_account(url):
    client = client_of(url, "Passing Guest")
    assert client.me.update(name="Renamed", bot=True) == client.me.get()
    spare = client.tokens.create("phone")
    assert {token.label for token in client.tokens.all(limit=1)} == {None, "phone"}
    client.tokens.delete(spare)
    with refused(sdk.InvalidRequestError, field="passes"):
        client.games.create(passes=2)
    client.games.resign(client.games.create("ranked"))
    client.me.delete()
    with refused(sdk.UnauthorizedError):
        client.me.get()


def play_alone(client, seed, moves):
    game = client.games.create(seed=seed, passes=3)
    assert client.deals.get(seed).deck[:28] == game.pyramid
    with refused(sdk.IllegalMoveError, reason="stock_not_empty"):
        client.games.move(game, "recycle")
    for move in moves:
        game = client.games.move(game, move)
    assert client.games.get(game).status == "won"
    assert [entry.move for entry in client.games.replay(game).log] == moves
    assert client.games.review(game).losing_move is None
    assert client.leaderboards.page(3, "deal", seed=seed, around="me").my_entry.game_id == game.id

    helped = client.games.create(seed=seed)
    moved = client.games.move(helped, client.games.hint(helped).move)
    undone = client.games.move(moved, "undo")
    with refused(sdk.StaleVersionError, game=undone):
        client.games.move(moved, "draw")
    assert client.games.resign(helped).assisted

    daily = client.games.resign(client.games.move(client.games.create("daily"), "draw"))
    assert client.deals.daily(3).game_id == daily.id
    with refused(sdk.ForbiddenError, code="not_revealed"):
        client.games.replay(client.games.create("ranked"))
    assert [game.kind for game in client.games.all(status="playing", limit=1)] == ["ranked"]


def play_on_two_devices(client, other_url):
    game = client.games.create(seed="two devices")
    other = sdk.Client(other_url, client.token, verify=False)
    with socket_of(client) as here, socket_of(other) as there:
        assert here.ping() >= game.started_at
        for mover, watcher in ((here, there), (there, here)):
            watcher.watch_game(game)
            game = mover.move(game, "draw")
            while watcher.receive(PATIENCE_S).version < game.version:
                pass
            watcher.unwatch_game(game)
    assert client.games.get(game).version == 2


async def win_awaited(client, race, moves):
    async with sdk.AsyncClient(client.url, client.token, verify=False) as awaited:
        race = await awaited.races.start(race)
        async with socket_of(awaited) as socket:
            game = await socket.watch_game(race.my_game_id)
            for move in moves:
                game = await socket.move(game, move)
    assert game.status == "won"


def race_anytime(host, rival, seed, moves):
    race = host.races.create(seed=seed, start="anytime")
    rival.races.join(race)
    asyncio.run(win_awaited(rival, race, moves))
    host.games.resign(host.races.start(race).my_game_id)
    race = host.races.close(race)
    assert (race.status, race.me.rank, rival.races.get(race).me.rank) == ("finished", 2, 1)


def race_together(host, rival, seed, moves):
    race = host.races.create(seed=seed, time_limit_s=600, max_players=2)
    with socket_of(host) as hosts, socket_of(rival) as rivals:

        def pushed(socket, until):
            return socket.watch_race(race, until=until, timeout_s=PATIENCE_S)

        def dealt(socket):
            game_id = pushed(socket, lambda race: race.status == "running").my_game_id
            return socket.watch_game(
                game_id, until=lambda game: game.status == "playing", timeout_s=PATIENCE_S
            )

        hosts.watch_race(race)
        rival.races.join(race)
        rivals.watch_race(race)
        rival.races.ready(race)
        pushed(hosts, lambda race: [racer.ready for racer in race.players] == [False, True])
        with refused(sdk.ForbiddenError, code="not_host"):
            rival.races.start(race)
        host.races.start(race)
        game, losing = dealt(hosts), dealt(rivals)
        rivals.move(losing, "draw")
        pushed(hosts, lambda race: any(racer.moves == 1 for racer in race.players))
        for move in moves:
            game = hosts.move(game, move)
        pushed(rivals, lambda race: race.players[0].status == "won")
        rival.games.resign(losing)
        assert [pushed(each, lambda race: race.over).me.rank for each in (hosts, rivals)] == [1, 2]

        again = rival.races.rematch(race)
        assert pushed(hosts, lambda race: race.rematch_code).rematch_code == again.code
        hosts.unwatch_race(race)
    assert rival.races.leave(again).status == "cancelled"


def main(host_url, rival_url, seed, *moves):
    moves = list(moves)
    host, rival = client_of(host_url, "Host"), client_of(rival_url, "Rival")
    keep_an_account(host_url)
    play_alone(host, seed, moves)
    play_on_two_devices(host, rival_url)
    race_anytime(host, rival, seed, moves)
    race_together(host, rival, seed, moves)
    assert [race.status for race in host.races.all(limit=1)] == ["finished", "finished"]
    export = host.me.export()
    assert export.stats == host.me.stats()
    assert sum(game.status == "won" for game in export.games) == 2
    report = {
        "sdk": sdk.__file__,
        "requests": sorted(requests),
        "tokens": [host.token, rival.token],
    }
    print(json.dumps(report))


if __name__ == "__main__":
    main(*sys.argv[1:])
