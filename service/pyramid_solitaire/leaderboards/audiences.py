"""Among whom a board is read: the values of a query's `players`."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from pyramid_solitaire.infra.postgres.database import Queries
from pyramid_solitaire.leaderboards.entries import Division
from pyramid_solitaire.players.blocks import blocked_by
from pyramid_solitaire.players.friends import rivals_of


class Audience(NamedTuple):
    divisions: list[Division]
    members: Callable[[Queries, str], Awaitable[set[str]]] | None = None
    """Narrows it to the players around a viewer, who must be few enough to read whole."""


async def _friends(queries: Queries, viewer_id: str) -> set[str]:
    rivals = await rivals_of(queries, viewer_id)
    return {viewer_id} | rivals - await blocked_by(queries, viewer_id)


AUDIENCES = {
    "people": Audience([Division.PEOPLE]),
    "bots": Audience([Division.BOTS]),
    "all": Audience([Division.PEOPLE, Division.BOTS]),
    "friends": Audience([Division.PEOPLE, Division.BOTS], _friends),
}
