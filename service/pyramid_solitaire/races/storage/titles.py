"""Erases the titles that a deleted player wrote."""

from sqlalchemy import text

from pyramid_solitaire.infra.postgres.database import Database

_ERASE_IN_ROOMS = text("""
    UPDATE rooms SET title = NULL, title_author_id = NULL WHERE title_author_id = :player_id
""")
_ERASE_IN_PAST_RACES = text("""
    UPDATE races SET past_room = past_room || '{"title": null, "title_author_id": null}'
    WHERE past_room ->> 'title_author_id' = :player_id
""")


async def erase_titles(database: Database, player_id: str) -> None:
    """They are already withheld from every viewer, so no race changes for anyone."""
    for statement in (_ERASE_IN_ROOMS, _ERASE_IN_PAST_RACES):
        await database.execute(statement, {"player_id": player_id})
