"""A race with its recordings in their seats, as they stand at one moment. No I/O here.

All else goes by a race's real seats, which is why a recording touches no rating, board or wait.
"""

from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from pyramid_solitaire.games.game import Game
from pyramid_solitaire.races.race import Progress, Race, Seat


class Playback(NamedTuple):
    race: Race
    games: dict[str, Game]
    """The recordings', by racer."""
    next_change: datetime | None


def play_back(race: Race, now: datetime) -> Playback:
    """Once the race has finished, each recording is at its end."""
    if not race.recordings:
        return Playback(race, {}, None)
    games, changes = {}, []
    if dealt := _dealt(race):
        for one in race.recordings:
            games[one.id] = one.game_at(dealt, dealt.expires_at if race.finished_at else now)
            changes.append(one.next_change(games[one.id]))
    seats = [
        Seat(
            one.id,
            one.name,
            bot=True,
            joined_at=race.created_at,
            ready=True,
            progress=Progress.of(games[one.id]) if games else None,
            recording=one,
        )
        for one in race.recordings
    ]
    seated = replace(race, seats=(*race.seats, *seats))
    return Playback(seated, games, min(filter(None, changes), default=None))


def _dealt(race: Race) -> Game | None:
    """An `anytime` race runs from its creation, and so do its recordings."""
    at = race.created_at if race.start == "anytime" else race.starts_at
    return race.deal_game("", "", at) if at else None
