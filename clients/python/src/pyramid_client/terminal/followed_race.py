"""Follows a race, its series and its next round, for one player."""

from contextlib import suppress

from pyramid_client import Client, Race, Series, Socket, UnreachableError
from pyramid_client.terminal.polling import Polling


def current_round(client: Client, code: str) -> Race:
    """The newest race that has followed from the race with this code."""
    race = client.races.get(code)
    return race if race.current_code == race.code else client.races.get(race.current_code)


class FollowedRace:
    def __init__(self, client: Client, socket: Socket | Polling, race: Race) -> None:
        self._client, self._socket = client, socket
        self._series_read_at: tuple[str, int, int] | None = None
        self.race = socket.watch_race(race)
        self.next_race: Race | None = None
        self.series: Series | None = None
        """Set only for a series of more than one round."""

    def update(self, race: Race) -> None:
        if race.code == self.race.code:
            self.race = race
        elif self.next_race and race.code == self.next_race.code:
            self.next_race = race

    def refresh(self) -> Race | None:
        """Returns the next round when it is time to switch. A racer sees the result until then."""
        race = self.race
        if race.rematch_code and race.rematch_code != (self.next_race and self.next_race.code):
            self.next_race = self._socket.watch_race(self._client.races.get(race.rematch_code))
        state = race.code, race.version if race.over else 0, race.removed_count
        if state != self._series_read_at and (race.series.round > 1 or (race.rounds or 0) > 1):
            self.series, self._series_read_at = self._client.series.get(race), state
        next_race = self.next_race
        if not next_race or next_race.status == "cancelled":
            return None
        return next_race if next_race.me or next_race.starts_at or not race.me else None

    def close(self, keep: Race | None) -> None:
        for race in filter(None, (self.race, self.next_race)):
            if not (keep and keep.code == race.code):
                with suppress(UnreachableError):  # The socket forgets the watch anyway.
                    self._socket.unwatch_race(race)
