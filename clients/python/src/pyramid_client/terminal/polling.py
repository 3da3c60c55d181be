"""Polls over REST in place of the socket, behind a proxy that blocks WebSockets."""

import datetime as dt
import time
from email.utils import parsedate_to_datetime

import httpx

from pyramid_client import Client, Game, Race, Retries, RetryLaterError, UnreachableError

_RACE_INTERVAL_S, _GAME_INTERVAL_S, _COUNTDOWN_INTERVAL_S = 1.0, 2.0, 0.25


class Polling:
    """The part of `Socket` that a table uses. Polls only while `receive` is being called."""

    def __init__(self, client: Client) -> None:
        self._client = client
        # No retries: a poll blocks the keyboard, and the next poll comes soon.
        self._poller = Client(
            client.url,
            client.token,
            timeout_s=3,
            retries=Retries(times=0),
            event_hooks={"response": [self._store_server_time]},
        )
        self._due: dict[tuple[type[Game | Race], str], float] = {}
        self._server_time = dt.datetime.now(dt.UTC)
        self._just_polled = False
        self.connected = True
        self.deal = client.games.create

    def close(self) -> None:
        self._poller.close()

    def ping(self) -> dt.datetime:
        """The server's time, from the `Date` header and so only to the second."""
        self._poller.me.get()
        return self._server_time

    def move(self, game: Game, move: str) -> Game:
        return self._client.games.move(game, move)

    def watch_game(self, game: Game | str) -> Game:
        game = self._client.games.get(game)
        self._due[Game, game.id] = time.monotonic() + _interval_s(game)
        return game

    def watch_race(self, race: Race) -> Race:
        self._due[Race, race.code] = time.monotonic() + _interval_s(race)
        return race

    def unwatch_game(self, game: Game) -> None:
        del self._due[Game, game.id]

    def unwatch_race(self, race: Race) -> None:
        self._due.pop((Race, race.code), None)

    def receive(self, timeout_s: float) -> Game | Race:
        """Polls one game or race that is due within `timeout_s`."""
        # Never twice in a row: on a slow link a poll is always due, and no key would be read.
        if self._just_polled:
            self._just_polled = False
            raise TimeoutError
        for (kind, key), due in sorted(self._due.items(), key=lambda entry: entry[1]):
            if due > time.monotonic() + timeout_s:
                continue
            try:
                snapshot = (self._poller.games if kind is Game else self._poller.races).get(key)
            except (UnreachableError, RetryLaterError) as error:
                retry_after_s = error.retry_after_s if isinstance(error, RetryLaterError) else None
                self._due = dict.fromkeys(
                    self._due, time.monotonic() + (retry_after_s or _GAME_INTERVAL_S)
                )
                self.connected = False
                break
            self._due[kind, key] = time.monotonic() + _interval_s(snapshot)
            self.connected = self._just_polled = True
            return snapshot
        raise TimeoutError

    def _store_server_time(self, response: httpx.Response) -> None:
        if date := response.headers.get("Date"):
            self._server_time = parsedate_to_datetime(date)


def _interval_s(snapshot: Game | Race) -> float:
    if snapshot.status == "waiting":
        return _COUNTDOWN_INTERVAL_S
    return _RACE_INTERVAL_S if isinstance(snapshot, Race) else _GAME_INTERVAL_S
