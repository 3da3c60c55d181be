"""What a race needs to know of a player from outside it: club membership, bans and experience."""

from collections.abc import Collection
from datetime import datetime

from pyramid_solitaire.clubs.members import lock_members, member_ids_seen_by
from pyramid_solitaire.infra.postgres.database import Queries
from pyramid_solitaire.leaderboards.stats.racing import read_experiences
from pyramid_solitaire.players.blocks import blocked_either_way
from pyramid_solitaire.players.store import banned_among
from pyramid_solitaire.players.tokens import Caller
from pyramid_solitaire.races.model.entry import Entry
from pyramid_solitaire.races.model.race import Race
from pyramid_solitaire.races.model.room import Room
from pyramid_solitaire.races.storage import searches
from pyramid_solitaire.wire.errors import ForbiddenError


async def new_entry(queries: Queries, player: Caller, now: datetime) -> Entry:
    experience = (await read_experiences(queries, [player.id]))[player.id]
    return Entry(player.id, player.name, player.bot, now, experience=experience)


async def require_member(queries: Queries, club_id: str | None, player_id: str) -> None:
    """For the caller, whom a ban would have stopped already."""
    if club_id and not await lock_members(queries, club_id, [player_id]):
        raise ForbiddenError("This race is for the members of a club, and you are not one")


async def eligible(queries: Queries, room: Room, player_ids: Collection[str]) -> set[str]:
    """Of players whom somebody else brings in, those who are in the club and not banned."""
    club_id = room.club_id
    members = await lock_members(queries, club_id, player_ids) if club_id else set(player_ids)
    return members - await banned_among(queries, members)


async def is_regular(queries: Queries, player_id: str, previous: Race | None) -> bool:
    """Whether the player had a seat in the round before, or in another of that round's series."""
    if previous is None:
        return False
    if previous.racer(player_id):
        return True
    return await searches.has_had_a_seat(queries, player_id, previous.series.race_codes)


async def club_mates(queries: Queries, club_id: str | None, host_id: str) -> set[str]:
    """The players who are told of a new race in the host's club."""
    if club_id is None:
        return set()
    members = await member_ids_seen_by(queries, club_id, host_id)
    return members - {host_id} - await blocked_either_way(queries, host_id)
