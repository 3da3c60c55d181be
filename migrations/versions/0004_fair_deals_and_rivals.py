"""The difficulty of deals, recordings that race, and quick races."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import ARRAY

revision = "0004"
down_revision = "0003"

Key = sa.Text(collation="C")


def _required(name: str, *definition: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, *definition, nullable=False, **options)


def _flag(name: str) -> sa.Column[Any]:
    return _required(name, sa.Boolean(), server_default="false")


def _partial_index(name: str, table: str, column: str, where: str) -> None:
    op.create_index(name, table, [column], postgresql_where=sa.text(where))


def upgrade() -> None:
    # Older workers go on serving. Tables are locked in the order in which they lock rows.
    op.execute("LOCK races IN EXCLUSIVE MODE")
    for table in ("games", "dailies", "deal_stock", "race_details"):
        op.add_column(table, sa.Column("difficulty", Key))
    op.add_column("deal_stock", _flag("reserved"))
    op.add_column("seats", _flag("wants_people"))
    op.add_column("race_details", sa.Column("asked_difficulty", Key))
    op.add_column("race_details", _required("rivals", ARRAY(sa.SmallInteger), server_default="{}"))
    op.add_column("race_details", _flag("recorded"))
    op.add_column("race_details", _flag("gathering"))
    _partial_index("race_details_gathering", "race_details", "race_code", "gathering")

    race = sa.ForeignKey("races.code", name=op.f("recordings_race_code_fkey"), ondelete="CASCADE")
    player = sa.ForeignKey("players.id", name=op.f("recordings_ghost_of_fkey"))
    op.create_table(
        "recordings",
        _required("end_ms", sa.BigInteger()),
        _required("place", sa.SmallInteger()),
        sa.Column("level", sa.SmallInteger()),
        _required("reserve", sa.Boolean()),
        _required("race_code", Key, race),
        _required("id", Key),
        _required("game_id", Key),
        sa.Column("ghost_of", Key, player),
        sa.Column("name", sa.Text()),
        _required("end_reason", Key),
        _required("log", sa.LargeBinary()),
        sa.PrimaryKeyConstraint("race_code", "place", name=op.f("recordings_pkey")),
    )
    _partial_index("recordings_by_game", "recordings", "game_id", "ghost_of IS NULL")
    _partial_index("recordings_by_player", "recordings", "ghost_of", "ghost_of IS NOT NULL")
