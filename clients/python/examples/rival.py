"""A bot that anyone can challenge: `python rival.py URL [SECONDS_PER_MOVE]`."""

import random
import sys
import time
from contextlib import suppress

from pyramid_client import ApiError, Client, GameOverError, Race

pace_s = float(sys.argv[2]) if sys.argv[2:] else 1.5


def play(client: Client, race: Race) -> None:
    if not race.my_game_id:
        return
    with client.socket() as socket, suppress(GameOverError):
        game = socket.watch_game(race.my_game_id, until=lambda game: game.status != "waiting")
        while not game.over:
            time.sleep(random.uniform(0.5, 1.5) * pace_s)
            game = socket.move(game, game.legal_moves[0])


with Client(sys.argv[1]) as client:
    client.token = client.players.create("Patient Heron", bot=True).token
    client.me.update(invites="anyone")
    with client.feed() as feed:
        print("Waiting for a challenge", flush=True)
        for event in feed:
            code = event.race_code or ""
            try:
                if event.type in ("invited", "next_round"):
                    race = client.races.ready(client.races.join(code))
                    if race.start == "anytime":
                        play(client, client.races.start(race))
                elif event.type == "race_started":
                    play(client, client.races.get(code))
            except ApiError as error:
                print(f"Not in {code}: {error.detail}", flush=True)
