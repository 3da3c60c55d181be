"""A player as the tests drive one: plain HTTP and a plain socket, with every status checked."""

import json
from collections import defaultdict
from contextlib import contextmanager
from datetime import datetime, timedelta
from itertools import count, cycle

from websockets.sync.client import connect


class Guest:
    def __init__(self, stage, worker, token=None, player_id=None):
        self.stage, self.worker, self.token, self.id = stage, worker, token, player_id

    def on(self, worker):
        return Guest(self.stage, worker, self.token, self.id)

    def request(self, method, path, headers=None, **options):
        signed = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        return self.worker.http.request(method, path, headers=signed | (headers or {}), **options)

    def get(self, path, expect=200, /, **query):
        return checked(self.request("GET", path, params=query), expect)

    def post(self, path, expect=200, /, **form):
        return checked(self.request("POST", path, json=form), expect)

    def patch(self, path, expect=200, /, **form):
        return checked(self.request("PATCH", path, json=form), expect)

    def put(self, path, expect=204, /):
        return checked(self.request("PUT", path), expect)

    def delete(self, path, expect=204, /):
        return checked(self.request("DELETE", path), expect)

    def as_others_see(self):
        return {name: value for name, value in self.get("/me").items() if name != "invites"}

    def deal(self, **form):
        return self.post("/games", 201, **form)

    def game(self, game):
        return self.get(f"/games/{game['id']}")

    def move(self, game, move, expect=200):
        return self.post(f"/games/{game['id']}/moves", expect, move=move, version=game["version"])

    def play(self, game, moves):
        for move in moves:
            game = self.move(game, move)
        return game

    def win(self, game, seconds=0):
        """Plays a game that has had no move yet. The last move comes `seconds` later."""
        *moves, last = self.stage.solution(game)
        in_process = hasattr(self.worker, "play")
        game = self.worker.play(self.token, game, moves) if in_process else self.play(game, moves)
        if seconds:
            self.stage.wait(seconds)
        game = self.move(game, last)
        assert game["status"] == "won"
        return game

    def clear_some(self, game):
        """Plays a game that has had no move yet until a pyramid card has gone."""
        moves = iter(self.stage.solution(game))
        while not game["cleared"]:
            game = self.move(game, next(moves))
        return game

    def resign(self, game):
        return self.post(f"/games/{game['id']}/resign")

    def race(self, race, action=None, expect=200, **form):
        path = f"/races/{race['code']}"
        return self.post(f"{path}/{action}", expect, **form) if action else self.get(path, expect)

    def change(self, race, expect=200, **form):
        return self.patch(f"/races/{race['code']}", expect, **form)

    def remove(self, race, player, expect=204):
        return self.delete(f"/races/{race['code']}/players/{player.id}", expect)

    def series(self, race):
        return self.get(f"/series/{race['code']}")

    def events(self, **query):
        return self.get("/me/events", **query)["items"]

    def race_game(self, race):
        return self.get(f"/games/{self.race(race)['me']['game_id']}")

    def stats(self, passes="3"):
        return self.get("/me/stats")[passes]

    def board(self, passes="3", expect=200, **query):
        return self.get(f"/leaderboards/{passes}", expect, **query)

    @contextmanager
    def socket(self, hello=True):
        url = f"{self.worker.url.replace('http', 'ws', 1)}/api/v1/ws"
        with connect(url, proxy=None, max_queue=None) as connection:
            socket = Socket(connection)
            if hello:
                assert socket.ask("hello", token=self.token)["type"] == "welcome"
            yield socket


def checked(response, expect):
    """`expect` is a status, or the code of a problem."""
    body = response.json() if response.content else None
    if isinstance(expect, str):
        assert response.headers["content-type"] == "application/problem+json", response.text
        assert (body["code"], body["status"]) == (expect, response.status_code), body
    else:
        assert response.status_code == expect, body
    return body


class Socket:
    def __init__(self, connection):
        self.connection = connection
        self.received = []
        self._unread_pushes = defaultdict(list)
        self._ids = count(1)

    def send(self, kind, /, **fields):
        message_id = f"m{next(self._ids)}"
        self.connection.send(json.dumps({"type": kind, "id": message_id, **fields}))
        return message_id

    def receive(self):
        self.received.append(json.loads(self.connection.recv(timeout=30)))
        return self.received[-1]

    def reply(self, message_id):
        while "reply_to" not in (message := self.receive()):
            self._keep(message)
        assert message["reply_to"] == message_id
        return message

    def ask(self, kind, /, **fields):
        return self.reply(self.send(kind, **fields))

    def move(self, game, move):
        return self.ask("move", game_id=game["id"], move=move, version=game["version"])

    def pushed(self, kind, condition=lambda _: True):
        """The next pushed game, race, event or list of tables that meets the condition."""
        while True:
            while not self._unread_pushes[kind]:
                self._keep(self.receive())
            if condition(snapshot := self._unread_pushes[kind].pop(0)):
                return snapshot

    def _keep(self, push):
        assert "reply_to" not in push
        self._unread_pushes[push["type"]].append(push.get(push["type"], push.get("items", push)))


def running_race(host, *rivals, **form):
    """A `together` race whose countdown has just ended."""
    race = host.post("/races", 201, **form)
    for rival in rivals:
        rival.race(race, "join")
    host.race(race, "start")
    host.stage.wait(3)
    return host.race(race)


def play_out(race, *racers):
    """Ends a running race's games, so that they rank in this order, each with a card cleared."""
    games = []
    for one in racers:
        games.append(one.clear_some(one.race_game(race)))
        one.stage.clock.jump(timedelta(milliseconds=2))
    for one, game in zip(racers, games, strict=True):
        one.resign(game)
    return racers[0].race(race)


def finished_race(host, *rivals, **form):
    """Ranked in the order given."""
    return play_out(running_race(host, *rivals, **form), host, *rivals)


def win_at_pace(player, gaps_s, game=None):
    """Wins a game that has had no move yet, or else a new ranked one."""
    game = game or player.deal(kind="ranked")
    for move, gap_s in zip(player.stage.solution(game), cycle(gaps_s)):
        player.stage.clock.jump(timedelta(seconds=gap_s))
        game = player.move(game, move)
    return game


def seconds_until(stage, moment):
    return round((datetime.fromisoformat(moment) - stage.clock()) / timedelta(seconds=1))


def seated(race):
    return [racer["id"] for racer in race["players"]]
