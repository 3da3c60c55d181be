"""A player as anyone may see them."""

from dataclasses import dataclass

from sqlalchemy import select, text

from pyramid_solitaire import wire
from pyramid_solitaire.infra.ids import is_id
from pyramid_solitaire.infra.postgres.clauses import matches
from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.infra.postgres.schema import players
from pyramid_solitaire.leaderboards.reading import Leaderboards
from pyramid_solitaire.players.roster import no_such_player
from pyramid_solitaire.rules import Passes

_VISIBLE = select(*players.c["name", "bot", "created_at"]).where(
    *matches(players.c.id), ~players.c.hidden, ~players.c.deleted
)
# A race's games are revealed as it finishes.
_HEAD_TO_HEAD = text("""
    SELECT count(*),
        count(*) FILTER (WHERE mine.result < theirs.result),
        count(*) FILTER (WHERE mine.result > theirs.result),
        coalesce((array_agg(race_code ORDER BY mine.started_at DESC))[1 : 10], '{}')
    FROM (
        SELECT race_code FROM seats WHERE player_id = :viewer_id
        INTERSECT SELECT race_code FROM seats WHERE player_id = :player_id
    ) AS shared, LATERAL (
        SELECT ARRAY[-cleared, elapsed_ms, moves] AS result, started_at FROM games
        WHERE race_code = shared.race_code AND player_id = :viewer_id AND revealed LIMIT 1
    ) AS mine, LATERAL (
        SELECT ARRAY[-cleared, elapsed_ms, moves] AS result FROM games
        WHERE race_code = shared.race_code AND player_id = :player_id LIMIT 1
    ) AS theirs
""")


@dataclass
class ProfileReader:
    database: Database
    leaderboards: Leaderboards

    async def read(self, player_id: str, viewer_id: str | None) -> wire.Profile:
        row = is_id(player_id) and await self.database.row(_VISIBLE, id=player_id)
        if not row:
            raise no_such_player()
        entries = await self.leaderboards.entries_of(player_id)
        head_to_head = None
        if viewer_id not in (None, player_id):
            [met] = await self.database.rows(
                _HEAD_TO_HEAD, viewer_id=viewer_id, player_id=player_id
            )
            head_to_head = wire.HeadToHead(*met)
        return wire.Profile(
            wire.Player(player_id, row.name, row.bot),
            wire.timestamp(row.created_at),
            wire.ModeProfiles(*(_mode(entries[passes]) for passes in Passes)),
            head_to_head,
        )


def _mode(entries: list[wire.BoardEntry]) -> wire.ModeProfile:
    rating = next((entry.value for entry in entries if entry.board == "rating"), None)
    return wire.ModeProfile(rating, entries)
