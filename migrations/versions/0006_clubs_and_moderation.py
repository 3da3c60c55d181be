"""Clubs, scoped tokens, reports, and what an operator can do to players and games."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

revision = "0006"
down_revision = "0005"

Key = sa.Text(collation="C")
Moment = sa.DateTime(timezone=True)


def _required(name: str, *definition: Any) -> sa.Column[Any]:
    return sa.Column(name, *definition, nullable=False)


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean(), nullable=False, server_default="false")


def _owned_by(owner: str, table: str, name: str, nullable: bool = False) -> sa.Column[str]:
    key = sa.ForeignKey(f"{owner}.id", name=op.f(f"{table}_{name}_fkey"), ondelete="CASCADE")
    return sa.Column(name, Key, key, nullable=nullable)


def _create(table: str, key: list[str], *columns: sa.schema.SchemaItem) -> None:
    op.create_table(table, *columns, sa.PrimaryKeyConstraint(*key, name=op.f(f"{table}_pkey")))


def upgrade() -> None:
    # Older workers go on serving. Tables are locked in the order in which they lock rows.
    op.execute("LOCK races IN EXCLUSIVE MODE")
    op.add_column("games", _flag("voided"))
    op.add_column("players", _flag("banned"))
    op.add_column("players", _flag("name_locked"))
    op.add_column("tokens", sa.Column("scopes", ARRAY(sa.Text())))
    op.add_column("events", sa.Column("club_id", Key))
    op.add_column("race_details", _flag("title_locked"))
    op.add_column("race_details", sa.Column("club_id", Key))
    op.create_index(
        "race_details_by_club",
        "race_details",
        ["club_id"],
        postgresql_where=sa.text("club_id IS NOT NULL"),
    )
    _clubs()
    _moderation()


def _clubs() -> None:
    _create(
        "clubs",
        ["id"],
        _required("created_at", Moment),
        _required("id", Key),
        _required("invite", Key),
        _required("name", sa.Text()),
        sa.UniqueConstraint("invite", name=op.f("clubs_invite_key")),
    )
    _create(
        "club_members",
        ["club_id", "player_id"],
        _required("joined_at", Moment),
        _owned_by("clubs", "club_members", "club_id"),
        _owned_by("players", "club_members", "player_id"),
        _required("role", Key),
    )
    op.create_index("club_members_by_player", "club_members", ["player_id"])
    _create(
        "club_bars",
        ["club_id", "player_id"],
        _required("at", Moment),
        _owned_by("clubs", "club_bars", "club_id"),
        _owned_by("players", "club_bars", "player_id"),
    )
    op.create_index("club_bars_by_player", "club_bars", ["player_id"])
    _create(
        "club_scores",
        ["game_id"],
        _required("at", Moment),
        _required("points", sa.SmallInteger()),
        _required("game_id", Key),
        _owned_by("clubs", "club_scores", "club_id"),
        _owned_by("players", "club_scores", "player_id"),
        _required("passes", Key),
    )
    op.create_index("club_scores_by_club", "club_scores", ["club_id"])
    op.create_index("club_scores_by_player", "club_scores", ["player_id", "at"])


def _moderation() -> None:
    _create(
        "reports",
        ["id"],
        _required("created_at", Moment),
        _flag("resolved"),
        _required("id", Key),
        _owned_by("players", "reports", "by_id"),
        _owned_by("players", "reports", "player_id"),
        sa.Column("game_id", Key),
        _required("name", sa.Text()),
        _required("complaint", sa.Text()),
    )
    op.create_index("reports_by_reporter", "reports", ["by_id"])
    op.create_index("reports_by_player", "reports", ["player_id"])
    _create(
        "operator_actions",
        ["number"],
        _required("at", Moment),
        _required("number", sa.Integer(), sa.Identity()),
        sa.Column("undoes", sa.Integer()),
        _required("command", Key),
        _required("subject", Key),
        _required("subject_id", Key),
        _owned_by("players", "operator_actions", "player_id", nullable=True),
        _required("before", JSONB()),
        _required("after", JSONB()),
        sa.Column("note", sa.Text()),
    )
    op.create_index("operator_actions_by_player", "operator_actions", ["player_id"])
