"""The one check of whether a player may reach another: by an event, an invitation or a seat."""

from collections.abc import Collection

from sqlalchemy import text

from pyramid_solitaire.infra.postgres.database import Queries


def may_reach(sender: str, recipient: str) -> str:
    """An SQL condition, given SQL for the two players' ids."""
    return f"""(
        NOT EXISTS (
            SELECT FROM blocks
            WHERE blocks.player_id = {recipient} AND blocks.blocked_id = {sender} OFFSET 0
        ) AND NOT EXISTS (
            SELECT FROM players AS sender
            WHERE sender.id = {sender} AND (sender.banned OR sender.deleted) OFFSET 0
        )
    )"""


_ONE_WAY = text(f"SELECT {may_reach(':sender_id', ':recipient_id')}")
_MUTUAL = text(f"""
    SELECT other FROM unnest(CAST(:ids AS text[])) AS other
    WHERE {may_reach(":player_id", "other")} AND {may_reach("other", ":player_id")}
""")


async def reaches(queries: Queries, sender_id: str, recipient_id: str) -> bool:
    return bool(await queries.value(_ONE_WAY, sender_id=sender_id, recipient_id=recipient_id))


async def mutually_reachable(
    queries: Queries, player_id: str, other_ids: Collection[str]
) -> set[str]:
    """Those of the others whom the player may reach, and who may reach the player."""
    rows = (
        await queries.rows(_MUTUAL, player_id=player_id, ids=list(other_ids)) if other_ids else ()
    )
    return {row.other for row in rows}
