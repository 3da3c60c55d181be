"""A player's skill score after each of their ranked games, newest first."""

from dataclasses import dataclass

from sqlalchemy import bindparam, select, tuple_

from pyramid_solitaire import wire
from pyramid_solitaire.infra.postgres.clauses import matches
from pyramid_solitaire.infra.postgres.database import Database, Row
from pyramid_solitaire.infra.postgres.schema import games
from pyramid_solitaire.leaderboards.stats.totals import SKILL_GAMES
from pyramid_solitaire.wire.cursors import Place, next_cursor, older_than

_SCORED = (
    select(*games.c["id", "finished_at", "beaten", "started_at"])
    .where(
        *matches(games.c.player_id, games.c.passes),
        games.c.beaten.is_not(None),
        ~games.c.held,
        ~games.c.voided,
        tuple_(games.c.started_at, games.c.id) < tuple_(bindparam("at"), bindparam("id")),
    )
    .order_by(games.c.started_at.desc(), games.c.id.desc())
    .limit(bindparam("limit"))
)


@dataclass
class SkillHistory:
    database: Database

    async def page(self, player_id: str, query: wire.SkillQuery) -> wire.SkillPage:
        listing = f"skill/{query.passes}"
        start = older_than(listing, query.cursor)
        rows = await self.database.rows(
            _SCORED,
            player_id=player_id,
            passes=query.passes,
            at=start.at,
            id=start.id,
            limit=query.limit + SKILL_GAMES,
        )
        scored = [_scored(row) for row in rows]
        beaten = [game.beaten for game in scored]
        items = [
            wire.SkillStep(
                game.game_id,
                game.finished_at,
                game.beaten,
                skill=sum(beaten[at : at + SKILL_GAMES]),
                dropped=scored[at + SKILL_GAMES] if at + SKILL_GAMES < len(scored) else None,
            )
            for at, game in enumerate(scored[: query.limit])
        ]
        places = [Place(0, started_at, game_id) for game_id, _, _, started_at in rows]
        return wire.SkillPage(query.passes, items, next_cursor(listing, places, query.limit))


def _scored(row: Row) -> wire.ScoredGame:
    game_id, finished_at, beaten, _ = row
    return wire.ScoredGame(game_id, wire.timestamp(finished_at), beaten)
