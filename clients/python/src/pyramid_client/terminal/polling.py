"""Stands in for the socket behind a proxy that passes none."""

import datetime as dt
import time
from email.utils import parsedate_to_datetime

import httpx

from pyramid_client import Client, Game, Race, Retries, RetryLaterError, UnreachableError

_RACE_S, _GAME_S, _COUNTDOWN_S = 1.0, 2.0, 0.25


class Polling:
    """What a table needs of `Socket`, over REST. It reads only when asked to `receive`."""

    def __init__(self, client: Client) -> None:
        self._client = client
        # The keys wait while it reads, and the next read is retry enough.
        self._reader = Client(
            client.url,
            client.token,
            timeout_s=3,
            retries=Retries(times=0),
            event_hooks={"response": [self._note_time]},
        )
        self._due: dict[tuple[type[Game | Race], str], float] = {}
        self._server_time = dt.datetime.now(dt.UTC)
        self._just_read = False
        self.connected = True

    def close(self) -> None:
        self._reader.close()

    def ping(self) -> dt.datetime:
        """To the second, which is all that a `Date` header gives."""
        self._reader.me.get()
        return self._server_time

    def move(self, game: Game, move: str) -> Game:
        return self._client.games.move(game, move)

    def watch_game(self, game: Game | str) -> Game:
        game = self._client.games.get(game)
        self._due[Game, game.id] = time.monotonic() + _pause_s(game)
        return game

    def watch_race(self, race: Race) -> Race:
        self._due[Race, race.code] = time.monotonic() + _pause_s(race)
        return race

    def unwatch_game(self, game: Game) -> None:
        del self._due[Game, game.id]

    def unwatch_race(self, race: Race) -> None:
        self._due.pop((Race, race.code), None)

    def receive(self, timeout_s: float) -> Game | Race:
        """Reads one thing that falls due within that time."""
        # Never two in a row: on a slow link one is always due, and the keys would get no turn.
        if self._just_read:
            self._just_read = False
            raise TimeoutError
        for (kind, key), due in sorted(self._due.items(), key=lambda entry: entry[1]):
            if due > time.monotonic() + timeout_s:
                continue
            try:
                snapshot = (self._reader.games if kind is Game else self._reader.races).get(key)
            except (UnreachableError, RetryLaterError) as error:
                asked_s = error.retry_after_s if isinstance(error, RetryLaterError) else None
                self._due = dict.fromkeys(self._due, time.monotonic() + (asked_s or _GAME_S))
                self.connected = False
                break
            self._due[kind, key] = time.monotonic() + _pause_s(snapshot)
            self.connected = self._just_read = True
            return snapshot
        raise TimeoutError

    def _note_time(self, response: httpx.Response) -> None:
        if date := response.headers.get("Date"):
            self._server_time = parsedate_to_datetime(date)


def _pause_s(snapshot: Game | Race) -> float:
    if snapshot.status == "waiting":
        return _COUNTDOWN_S
    return _RACE_S if isinstance(snapshot, Race) else _GAME_S
