"""A greedy bot: `python bot.py URL [RACE_CODE]`. Without a code it races alone."""

import sys

from pyramid_client import Client, Game, GameOverError


def choose(game: Game) -> str:
    """The move that takes the most pyramid cards. Try to do better."""
    return max(game.legal_moves, key=lambda move: sum(c in game.pyramid for c in move.split("+")))


with Client(sys.argv[1]) as client:
    client.token = client.players.create("Greedy Scarab", bot=True).token
    race = client.races.join(sys.argv[2]) if sys.argv[2:] else client.races.create()
    print(f"Racing at {race.url}", flush=True)
    client.races.ready(race)
    if race.can_start:
        client.races.start(race)
    with client.socket() as socket:
        race = socket.watch_race(race, until=lambda race: race.my_game_id or race.over)
        if not race.my_game_id:
            sys.exit("The race was cancelled")
        game = socket.watch_game(race.my_game_id, until=lambda game: game.status != "waiting")
        while not game.over:
            try:
                game = socket.move(game, choose(game))
            except GameOverError as error:
                game = error.game
    print(f"{game.status}: {game.cleared} of 28 cards in {game.moves} moves")
