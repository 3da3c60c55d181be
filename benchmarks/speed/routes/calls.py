"""The calls that a scenario can make. Each is built first and made later, so it can be metered."""

import json
import re
import time
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import urlencode


class RefusedError(Exception):
    pass


class Call(NamedTuple):
    line: str
    make: Callable

    def noted(self, note):
        """On a line of its own, apart from other calls of the same route."""
        return self._replace(line=f"{self.line}, {note}")


class Player:
    def __init__(self, http, token=None, player_id=None, headers=None):
        self._http, self.token, self.id = http, token, player_id
        self._headers = ({"Authorization": f"Bearer {token}"} if token else {}) | (headers or {})

    def sending(self, headers):
        return Player(self._http, self.token, self.id, headers)

    def call(self, route, /, **fields):
        """`route` is as in "POST /races/{code}/join". Other fields go in the query or the body."""
        method, template = route.split()
        path = re.sub(r"{(\w+)}", lambda name: str(fields.pop(name[1])), template)
        path, body = path if path == "/healthz" else f"/api/v1{path}", None
        if method != "GET":
            body = json.dumps(fields).encode()
        elif fields:
            path += f"?{urlencode(fields)}"
        return Call(route, lambda: self._request(method, path, body))

    def post_form(self, path, **fields):
        return Call(f"POST {path}", lambda: self._request("POST", path, urlencode(fields).encode()))

    def do(self, route, /, **fields):
        """At once, and unmetered."""
        return self.call(route, **fields).make()

    def move(self, game, move=None):
        """By default the first legal move, which is a removal if there is one."""
        form = {"move": move or game["legal_moves"][0], "version": game["version"]}
        return self.call("POST /games/{game_id}/moves", game_id=game["id"], **form)

    def resign(self, game):
        return self.call("POST /games/{game_id}/resign", game_id=game["id"])

    def _request(self, method, path, body):
        self._http.request(method, path, body, self._headers)
        response = self._http.getresponse()
        answer = response.read()
        if response.status >= 300:
            raise RefusedError(f"{method} {path}: {response.status} {answer}")
        return json.loads(answer) if answer.startswith(b"{") else answer


def countdown():
    """Call just after a race's start."""
    over_at = time.monotonic() + 3
    return Call("(the countdown)", lambda: time.sleep(max(0, over_at - time.monotonic())))
