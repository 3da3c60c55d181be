"""Connects a player, opens a race for them and prints its result: `python connect.py URL`."""

import sys

from pyramid_client import AppCode, Client, NotApprovedError


def show(code: AppCode) -> None:
    print(f"Open {code.verification_uri_complete} and check the code {code.user_code}", flush=True)


with Client(sys.argv[1]) as client:
    try:
        player = client.connect("Race opener", show, scope="play")
    except NotApprovedError as error:
        sys.exit(error.detail)
    # Store client.token to act for them again. It works until they revoke it in Settings.

    race = client.races.create(rivals=[1])
    print(f"{player.name}, your race against the computer is at {race.url}", flush=True)
    with client.socket() as socket:
        race = socket.watch_race(race, until=lambda race: race.over)

    if race.status == "cancelled":
        sys.exit("The race was cancelled")
    for racer in race.players:
        print(f"{racer.rank}. {racer.name}: {racer.cleared} cards in {racer.moves} moves")
