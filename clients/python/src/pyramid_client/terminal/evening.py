"""A race and the rounds that follow it, as one player sees them."""

from contextlib import suppress

from pyramid_client import Client, Race, Series, Socket, UnreachableError
from pyramid_client.terminal.polling import Polling

_MOST_HOPS = 40


def current_round(client: Client, code: str) -> Race:
    """Where the group is now, whichever of its links this is."""
    race = client.races.get(code)
    seen = {race.code}
    while len(seen) < _MOST_HOPS:
        onward = [one for one in (race.series.latest_code, race.rematch_code) if one not in seen]
        if not (found := next(filter(None, onward), None)):
            break
        seen.add(found)
        following = client.races.get(found)
        if following.status == "cancelled" and not following.rematch_code:
            break
        race = following
    return race


class Evening:
    def __init__(self, client: Client, socket: Socket | Polling, race: Race) -> None:
        self._client, self._socket = client, socket
        self._scored: tuple[str, int] | None = None
        self.race = socket.watch_race(race)
        self.following: Race | None = None
        self.series: Series | None = None
        """Only where it says more than the race does."""

    def hear(self, race: Race) -> None:
        if race.code == self.race.code:
            self.race = race
        elif self.following and race.code == self.following.code:
            self.following = race

    def catch_up(self) -> Race | None:
        """The next round, once the player belongs there: a racer reads the result until seated."""
        race = self.race
        if race.rematch_code and race.rematch_code != (self.following and self.following.code):
            self.following = self._socket.watch_race(self._client.races.get(race.rematch_code))
        stamp = race.code, race.version if race.over else 0
        if stamp != self._scored and (race.series.round > 1 or (race.rounds or 0) > 1):
            self.series, self._scored = self._client.series.get(race), stamp
        following = self.following
        if not following or following.status == "cancelled":
            return None
        return following if following.me or following.starts_at or not race.me else None

    def close(self, keeping: Race | None) -> None:
        for race in filter(None, (self.race, self.following)):
            if not (keeping and keeping.code == race.code):
                with suppress(UnreachableError):  # The socket drops the watch all the same.
                    self._socket.unwatch_race(race)
