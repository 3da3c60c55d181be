"""A chat bot that hosts an event: `python host.py URL RACERS ROUNDS`. It posts with `print`."""

import sys

from pyramid_client import Client

url, racers, rounds = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])


def say(text: str) -> None:
    print(text, flush=True)


with Client(url) as client:
    client.token = client.players.create("Quizmaster", bot=True).token
    race = client.races.create(format="event", seated=False, rounds=rounds, time_limit_s=180)
    say(f"Join at {race.url}")
    with client.socket() as socket:
        socket.watch_race(race, until=lambda race: len(race.players) >= racers)
    with client.feed() as feed:
        client.races.start(race)
        for event in feed:
            if event.type != "race_finished" or not event.race_code:
                continue
            race, series = client.races.get(event.race_code), client.series.get(event.race_code)
            winner = {racer.id: racer.name for racer in race.players}.get(race.winner_id or "")
            say(f"Round {race.series.round} goes to {winner or 'nobody'}")
            if series.finished:
                break
            client.races.next(race)
    for standing in series.standings[:3]:
        say(f"{standing.rank}. {standing.player.name}, {standing.points} points")
