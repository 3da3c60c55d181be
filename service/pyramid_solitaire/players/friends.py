"""Friends are those who have raced each other in private. Nobody has to ask or accept."""

from dataclasses import dataclass

from sqlalchemy import select, text

from pyramid_solitaire import wire
from pyramid_solitaire.infra.postgres.clauses import among
from pyramid_solitaire.infra.postgres.database import Database, Queries
from pyramid_solitaire.infra.postgres.schema import players
from pyramid_solitaire.players.pages import newest_first, player_page
from pyramid_solitaire.players.presence import Presence
from pyramid_solitaire.players.reach import mutually_reachable

_RACES_REMEMBERED = 500
_MAX_FRIENDS = 1000

_RIVALS = text(f"""
    WITH met AS (
        SELECT rival.player_id AS id, max(greatest(rival.started_at, own.started_at)) AS at
        FROM (
            SELECT race_code FROM entries WHERE player_id = :id
            ORDER BY joined_at DESC LIMIT {_RACES_REMEMBERED}
        ) AS mine, LATERAL (
            SELECT started_at FROM games WHERE race_code = mine.race_code AND player_id = :id
                AND NOT EXISTS (
                    SELECT FROM races WHERE code = mine.race_code AND (listed OR among_strangers)
                    OFFSET 0
                )
            LIMIT 1
        ) AS own, LATERAL (
            SELECT player_id, started_at FROM games
            WHERE race_code = mine.race_code AND player_id <> :id OFFSET 0
        ) AS rival
        GROUP BY rival.player_id ORDER BY at DESC LIMIT {_MAX_FRIENDS}
    )
    SELECT met.id, name, bot, at
    FROM met, LATERAL (SELECT name, bot FROM players WHERE id = met.id AND NOT deleted LIMIT 1) AS p
""")
_ALL_RIVALS = text("""
    SELECT DISTINCT unnest(racer_ids) AS player_id FROM entries AS mine, LATERAL (
        SELECT array_agg(player_id) AS racer_ids FROM games WHERE race_code = mine.race_code
    ) AS field
    WHERE mine.player_id = :player_id AND :player_id = ANY(racer_ids)
""")
_OPEN_BOTS = select(*players.c["id", "name", "bot"], players.c.created_at.label("at")).where(
    among(players.c.id, "ids"), players.c.invites == "anyone", ~players.c.hidden, ~players.c.private
)


async def rivals_of(queries: Queries, player_id: str) -> set[str]:
    """Everyone who has had a game in a race in which this player had one, the player included."""
    return {row.player_id for row in await queries.rows(_ALL_RIVALS, player_id=player_id)}


async def takes_invitation(queries: Queries, guest: wire.Player, inviter_id: str) -> bool:
    if guest.invites == "nobody" or not await mutually_reachable(queries, inviter_id, [guest.id]):
        return False
    if guest.invites == "anyone":
        return True
    return any(row.id == guest.id for row in await queries.rows(_RIVALS, id=inviter_id))


@dataclass
class Friends:
    database: Database
    presence: Presence

    async def page(self, player_id: str, query: wire.FriendQuery) -> wire.FriendPage:
        rivals = await self.database.rows(_RIVALS, id=player_id)
        reachable = await mutually_reachable(self.database, player_id, [row.id for row in rivals])
        online = await self.presence.online_among([row.id for row in rivals])
        wanted = (
            row
            for row in rivals
            if row.id in reachable and query.online in (None, row.id in online)
        )
        shown, cursor = newest_first("friends", wanted, query)
        friends = [
            wire.Friend(wire.Player(id, name, bot), id in online, wire.timestamp(at))
            for id, name, bot, at in shown
        ]
        return wire.FriendPage(friends, cursor)

    async def bots(self, viewer_id: str | None, query: wire.PageQuery) -> wire.PlayerPage:
        ids = await self.presence.online_bots()
        if viewer_id and ids:
            ids = await mutually_reachable(self.database, viewer_id, ids)
        return player_page("bots", await self.database.rows(_OPEN_BOTS, ids=list(ids)), query)
