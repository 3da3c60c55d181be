"""Whom a race takes for reasons that lie outside it: a club's membership, and a ban."""

from collections.abc import Collection

from pyramid_solitaire.clubs.members import lock_members, member_ids_seen_by
from pyramid_solitaire.infra.postgres.database import Queries
from pyramid_solitaire.players.blocks import blocked_either_way
from pyramid_solitaire.players.store import banned_among
from pyramid_solitaire.races.race import Race
from pyramid_solitaire.wire.errors import ForbiddenError


async def refuse_outsider(queries: Queries, race: Race, player_id: str) -> None:
    """For the caller, whom a ban would have stopped already."""
    club_id = race.terms.club_id
    if club_id and not await lock_members(queries, club_id, [player_id]):
        raise ForbiddenError("This race is for the members of a club, and you are not one")


async def admitted(queries: Queries, race: Race, player_ids: Collection[str]) -> set[str]:
    """For players whom somebody else brings in."""
    club_id = race.terms.club_id
    members = await lock_members(queries, club_id, player_ids) if club_id else set(player_ids)
    return members - await banned_among(queries, members)


async def club_mates(queries: Queries, club_id: str | None, host_id: str) -> set[str]:
    """Those who are told of a new race in the host's club."""
    if club_id is None:
        return set()
    members = await member_ids_seen_by(queries, club_id, host_id)
    return members - {host_id} - await blocked_either_way(queries, host_id)
