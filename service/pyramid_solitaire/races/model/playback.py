"""A race with its recordings in their seats, as they stand at one moment.

All other rules go by a race's real entries, which is why a recording touches no rating, board or
wait.
"""

from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from pyramid_solitaire.games.game import Game
from pyramid_solitaire.races.model.entry import Entry, Progress
from pyramid_solitaire.races.model.race import Race


class Playback(NamedTuple):
    race: Race
    games: dict[str, Game]
    """The recordings' games, by racer id."""
    next_change: datetime | None


def play_back(race: Race, now: datetime) -> Playback:
    """Once the race has finished, each recording is at its end."""
    if not race.recordings:
        return Playback(race, {}, None)
    games, changes = {}, []
    # An `anytime` race runs from its creation, and so do its recordings.
    if dealt_at := race.created_at if race.start == "anytime" else race.starts_at:
        dealt = race.new_game("", "", dealt_at)
        for each in race.recordings:
            games[each.id] = each.game_at(dealt, dealt.expires_at if race.finished_at else now)
            changes.append(each.next_change(games[each.id]))
    entries = [
        Entry(
            each.id,
            each.name,
            bot=True,
            joined_at=race.created_at,
            ready=True,
            progress=Progress.of(games[each.id]) if games else None,
            recording=each,
        )
        for each in race.recordings
    ]
    seated = replace(race, entries=(*race.entries, *entries))
    return Playback(seated, games, min(filter(None, changes), default=None))
