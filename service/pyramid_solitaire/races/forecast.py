"""Tells racers before the start that they have been rated against these rivals enough today."""

from datetime import datetime

from msgspec.structs import replace

from pyramid_solitaire.infra.postgres.database import Queries
from pyramid_solitaire.leaderboards.meetings import MAX_MEETINGS_A_DAY, pairs_met_enough
from pyramid_solitaire.races.model import scoring
from pyramid_solitaire.races.model.entry import Entry
from pyramid_solitaire.races.model.race import Race

_MAX_LOBBY_CHECKED = 8
"""A larger lobby is checked only as it starts, since the cost grows with the square of its size."""


async def with_rating_forecast(queries: Queries, before: Race, race: Race, now: datetime) -> Race:
    is_starting = race.starts_at and not before.starts_at
    same_field = [e.player_id for e in before.entries] == [e.player_id for e in race.entries]
    if race.over or not scoring.is_rated(race) or (same_field and not is_starting):
        return race
    checked = race.entries if is_starting or len(race.entries) <= _MAX_LOBBY_CHECKED else ()
    regulars = [each.player_id for each in checked if each.experience.races >= MAX_MEETINGS_A_DAY]
    pairs = await queries.read(pairs_met_enough(regulars, now)) if regulars else ()
    if not (pairs or any(entry.unrated_reason for entry in race.entries)):
        return race

    def reason(entry: Entry) -> str | None:
        rivals = [each for each in checked if each is not entry and each.counts_for(entry)]
        met_all = all((entry.player_id, each.player_id) in pairs for each in rivals)
        return "met_enough" if rivals and met_all else None

    entries = tuple(replace(entry, unrated_reason=reason(entry)) for entry in race.entries)
    return replace(race, entries=entries)
